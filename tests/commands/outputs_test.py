"""No command loses a file or a record."""

import json
import os
import shutil
import subprocess
import sys
import threading
import zipfile

import pytest

from allennlp_srl_tc import InputError
from srl_tc.files.lines import read_lines
from srl_tc.files.outputs import open_output
from tests import CONFIGS, CONLL, ESIM, FIXTURES, read_json_lines, train, write_json_lines

PAIR = {"premise": "Ida sang.", "hypothesis": "Leo ran.", "label": "neutral"}
REFUSED = (SystemExit, InputError)


@pytest.fixture(scope="module")
def esim(tmp_path_factory):
    return train(ESIM, tmp_path_factory.mktemp("esim"), {"trainer.num_epochs": 1})


@pytest.fixture(scope="module")
def classifier(tmp_path_factory):
    config = FIXTURES / "classification" / "basic_classifier.jsonnet"
    return train(config, tmp_path_factory.mktemp("classifier"), {"trainer.num_epochs": 1})


@pytest.mark.parametrize(
    "command",
    [
        "srl-label - --output-file s.txt",
        "srl-view - --output-file s.txt",
        "fes-annotate - --output-file s.txt",
        "srl-label d.zip!s.txt --output-file d.zip",
        "srl-label s.txt --labeler m.tar.gz --output-file m.tar.gz",
        "fes-annotate d.zip --mpqa-lexicon s.txt --output-file s.txt",
        "predict m.tar.gz p.jsonl --output-file m.tar.gz",
        "predict run p.jsonl --output-file run/best.th",
        "predict m.tar.gz p.jsonl --weights-file s.txt --output-file s.txt",
        "predict c.tar.gz p.jsonl --output-file p.jsonl",
        "evaluate m.tar.gz p.jsonl --output-file p.jsonl",
        "evaluate m.tar.gz s.txt,p.jsonl --predictions-output-file new,p.jsonl",
        "evaluate m.tar.gz p.jsonl --predictions-output-file m.tar.gz",
    ],
)
def test_no_output_is_a_file_that_the_command_reads(
    run, tmp_path, monkeypatch, esim, classifier, command
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(esim, "m.tar.gz")
    shutil.copy(classifier, "c.tar.gz")
    (tmp_path / "run").mkdir()
    for name in ("config.json", "best.th"):
        shutil.copy(esim.with_name(name), "run")
    (tmp_path / "s.txt").write_text("Ida sang.\n")
    write_json_lines(tmp_path / "p.jsonl", [PAIR | {"sentence": "Ida sang."}])
    with zipfile.ZipFile("d.zip", "w") as packed:
        packed.write("s.txt")

    def contents():
        return {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}

    before = contents()
    with open("s.txt") as stdin, pytest.raises(REFUSED, match="would overwrite the input"):
        monkeypatch.setattr(sys, "stdin", stdin)
        run(*command.split())
    assert contents() == before


@pytest.mark.parametrize("command", ["srl-label", "srl-view", "predict", "evaluate"])
def test_an_input_that_fails_at_once_leaves_an_earlier_output(run, tmp_path, esim, command):
    (tmp_path / "in.jsonl").write_text("{oops\n")
    (tmp_path / "out").write_text("earlier\n")
    model = [] if command.startswith("srl") else [esim]
    with pytest.raises(REFUSED, match="line 1"):
        run(command, *model, tmp_path / "in.jsonl", "--output-file", tmp_path / "out")
    assert list(read_lines(tmp_path / "out")) == [(1, "earlier")]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.jsonl", "out"]


def test_a_stopped_predict_is_marked_and_the_earlier_output_kept_until_one_is_whole(
    run, tmp_path, classifier
):
    source, output = tmp_path / "in.jsonl", tmp_path / "out"
    source.write_text('{"sentence": "Ida sang."}\n{oops\n')
    output.write_text("earlier\n")
    output.chmod(0o600)
    with pytest.raises(json.JSONDecodeError):
        run("predict", classifier, source, "--output-file", output)
    with pytest.raises(InputError, match="unfinished"):
        list(read_lines(output))
    assert (tmp_path / "out.unfinished.earlier").read_text() == "earlier\n"
    source.write_text('{"sentence": "Ida sang."}\n')
    run("predict", classifier, source, "--output-file", output)
    assert len(read_json_lines(output)) == 1 and output.stat().st_mode & 0o777 == 0o600
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in.jsonl", "out"]


def test_an_open_descriptor_of_a_filled_file_gets_the_output(tmp_path):
    (tmp_path / "out").write_text("earlier\n")
    with (
        (tmp_path / "out").open("a") as held,
        open_output(f"/dev/fd/{held.fileno()}", []) as output,
    ):
        output.write_lines(["new\n"])
    assert (tmp_path / "out").read_text() == "new\n"


def test_a_second_job_on_one_output_is_refused(run, tmp_path):
    (tmp_path / "in.txt").write_text("Ida sang.\n")
    with open_output(tmp_path / "out", []) as first:
        first.write_lines(["first\n"])
        with pytest.raises(SystemExit, match="another job is writing"):
            run("srl-label", tmp_path / "in.txt", "--output-file", tmp_path / "out")
    assert (tmp_path / "out").read_text() == "first\n"


@pytest.mark.parametrize("is_table", [False, True])
def test_predict_answers_every_record_of_a_pipe_with_its_id(run, tmp_path, esim, is_table):
    lines = [json.dumps(PAIR | {"pairID": str(n)}) for n in range(300)]
    if is_table:
        lines = ["pairID\tsentence1\tsentence2", *(f"{n}\tIda sang.\tLeo ran." for n in range(300))]
    reading, writing = os.pipe()

    def feed():
        with open(writing, "w") as pipe:
            pipe.write("\n".join(lines))

    threading.Thread(target=feed).start()
    run("predict", esim, f"/dev/fd/{reading}", "--output-file", tmp_path / "out", "--silent")
    assert [a["pairID"] for a in read_json_lines(tmp_path / "out")] == [*map(str, range(300))]


@pytest.mark.parametrize("model", ["labeler", "fes", "discourse"])
def test_evaluate_writes_predictions_and_is_unmoved_by_extend_vocab(run, tmp_path, fes_lm, model):
    if model == "labeler":
        archive, data, key = "ready://fast", CONLL, "frames"
    elif model == "fes":
        archive, data, key = fes_lm, tmp_path / "new.txt", "log_probabilities"
        data.write_text("Ida repaired a kettle. Then she juggled plums.\n" * 30)
    else:
        rels = str(FIXTURES / "discourse" / "invented.rels")
        paths = {"train_data_path": rels, "validation_data_path": rels}
        archive, key = (
            train(CONFIGS / "discourse" / "senses.jsonnet", tmp_path / "run", paths),
            "label",
        )
        relation = {"arg1": "Plums fell", "arg2": "Ida juggled", "label": "unheard of"}
        data = write_json_lines(tmp_path / "new.jsonl", [relation])
    outputs = ["--output-file", tmp_path / "metrics", "--predictions-output-file", tmp_path / "out"]
    metrics = []
    for options in ([], ["--extend-vocab"]):
        run("evaluate", archive, data, *outputs, *options)
        metrics.append(json.loads((tmp_path / "metrics").read_text()))
        assert any(read_json_lines(tmp_path / "out")[0][key])
    assert metrics[1] == pytest.approx(metrics[0], abs=1e-4)


@pytest.mark.slow
def test_srl_tc_checks_every_archive_and_connects_to_nothing(tmp_path, esim):
    """One process tries several commands, since each start takes seconds."""
    config = json.loads(esim.with_name("config.json").read_text())
    for name, changes in {
        "reader": {"dataset_reader": {"type": "os.mkdir", "path": str(tmp_path / "called")}},
        "loader": {"data_loader": {"type": "os.mkdir", "path": str(tmp_path / "called")}},
    }.items():
        shutil.copytree(esim.parent, tmp_path / name)
        (tmp_path / name / "config.json").write_text(json.dumps(config | changes))
    write_json_lines(tmp_path / "in.jsonl", [PAIR])
    script = """if True:
        import sys
        def refuse(event, arguments):
            if event in ("socket.connect", "socket.getaddrinfo"):
                print("connected")
                raise OSError
        sys.addaudithook(refuse)
        from allennlp_srl_tc.__main__ import main
        for command in "predict reader", "evaluate loader", "predict absent.tar.gz":
            sys.argv[1:] = [*command.split(), "in.jsonl"]
            try:
                main()
            except SystemExit as error:
                print(error)
    """
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True
    )
    reader, loader, absent = done.stdout.splitlines()
    assert "would call os.mkdir" in reader and "would call os.mkdir" in loader
    assert absent == "srl-tc: absent.tar.gz: no such file or folder"
    assert not (tmp_path / "called").exists()
