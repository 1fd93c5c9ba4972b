import gzip
import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest

from allennlp_srl_tc import InputError
from allennlp_srl_tc.entailment.model import SrlEsim
from allennlp_srl_tc.entailment.reader import SrlSnliReader
from tests import ESIM, FIXTURES, ROOT, read_json_lines, train, write_json_lines


@pytest.fixture(scope="module")
def esim(tmp_path_factory):
    return train(ESIM, tmp_path_factory.mktemp("esim"), {"trainer.num_epochs": 1})


def test_srl_label_reads_a_text_on_each_filled_line(run, tmp_path, labeler):
    (tmp_path / "in.txt").write_bytes("\ufeffIda sang.\r\n\r\n  \r\n Zoë\u2028ran home.".encode())
    run("srl-label", tmp_path / "in.txt", "--output-file", tmp_path / "out", "--device", "cpu")
    assert read_json_lines(tmp_path / "out") == labeler.label(["Ida sang.", " Zoë\u2028ran home."])


def test_srl_label_passes_keys_through_and_takes_another_labeler(run, tmp_path, tiny_labeler):
    records = [
        {"id": "\ud83d\u2028", "sentence": ""},
        {"tokens": ["Leo", "picked", "it", "up", "."], "predicates": [1]},
    ]
    source = write_json_lines(tmp_path / "in.JSONL", records)
    run("srl-label", source, "--output-file", tmp_path / "out", "--labeler", tiny_labeler)
    empty, named = read_json_lines(tmp_path / "out")
    assert empty == records[0] | {"words": [], "offsets": [], "tags": [], "verbs": []}
    assert named["tags"] == ["B-ARG0", "B-V", "B-ARG1", "B-C-V", "O"]


def test_srl_label_keeps_what_came_before_a_bad_line(run, tmp_path):
    line = '{"sentence": "Ida sang."}\n'
    (tmp_path / "in.jsonl").write_text(line * 12_000 + "\n{oops\n" + line)
    with pytest.raises(SystemExit, match="in.jsonl, line 12002: expected one JSON object"):
        run("srl-label", tmp_path / "in.jsonl", "--output-file", tmp_path / "out")
    assert len(read_json_lines(tmp_path / "out")) == 12_000


@pytest.mark.parametrize("name, line", [("a.txt", '{"sentence": "Hi"}'), ("a.csv", "id,body")])
def test_srl_label_does_not_take_other_formats_for_text(run, tmp_path, name, line):
    (tmp_path / name).write_text(line)
    with pytest.raises(SystemExit, match=f"{name}, line 1: .*--format"):
        run("srl-label", tmp_path / name)
    run("srl-label", tmp_path / name, "--format", "text", "--output-file", tmp_path / "out")
    assert "".join(read_json_lines(tmp_path / "out")[0]["words"]) == line.replace(" ", "")


def test_srl_label_refuses_a_compressed_table_too(run, tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"id,body"))
    with pytest.raises(SystemExit, match="a.csv.gz, line 1: .*--format text"):
        run("srl-label", tmp_path / "a.csv.gz")


def test_no_command_destroys_a_file_by_mistake(run, tmp_path, esim):
    kept = write_json_lines(tmp_path / "kept.jsonl", [{"sentence": "Ida sang."}])
    (tmp_path / "link").symlink_to(kept)
    with pytest.raises(SystemExit, match="would overwrite the input"):
        run("srl-label", kept, "--output-file", tmp_path / "link")
    with pytest.raises(SystemExit, match="absent.txt: no such file"):
        run("srl-label", tmp_path / "absent.txt", "--output-file", kept)
    with pytest.raises(InputError, match="would overwrite the input"):
        run("predict", esim, kept, "--output-file", kept)
    assert read_json_lines(kept) == [{"sentence": "Ida sang."}]


def test_predict_takes_tables_and_names_a_bad_line(run, tmp_path, esim):
    (tmp_path / "in.csv").write_text("premise,hypothesis\nIda sang.,A b c d.\nHi,Yo\n\nLeo ran.\n")
    with pytest.raises(InputError, match="in.csv, line 5: missing field 'hypothesis'"):
        run("predict", esim, tmp_path / "in.csv", "--output-file", tmp_path / "out", "--silent")
    answers = read_json_lines(tmp_path / "out")
    assert [answer["premise_tokens"] for answer in answers] == [["Ida", "sang", "."], ["Hi"]]


def test_predict_gives_the_same_answers_through_the_reader_and_in_pairs(run, tmp_path, esim):
    results = []
    for options in ([], ["--batch-size", 2], ["--use-dataset-reader"]):
        output = ["--output-file", tmp_path / "out", "--silent"]
        run("predict", esim, FIXTURES / "snli" / "dev.jsonl", *output, *options)
        results.append([p for a in read_json_lines(tmp_path / "out") for p in a["label_probs"]])
    assert len(results[0]) == 3 * 12
    assert results[1:] == [pytest.approx(results[0], abs=1e-5)] * 2


def test_a_batch_size_limits_the_model_and_not_the_labeling(run, tmp_path, esim):
    options = ["--output-file", tmp_path / "out", "--silent", "--batch-size", 5]
    with (
        patch.object(SrlEsim, "forward", autospec=True, side_effect=SrlEsim.forward) as forward,
        patch.object(SrlSnliReader, "tag", autospec=True, side_effect=SrlSnliReader.tag) as tag,
    ):
        run("predict", esim, FIXTURES / "snli" / "dev.jsonl", *options)
    rows = [len(call.kwargs["premise"]["tokens"]["tokens"]) for call in forward.call_args_list]
    assert (max(rows), sum(rows), tag.call_count) == (5, 12, 1)


@pytest.mark.slow
@pytest.mark.parametrize("program", ["allennlp", "srl-tc"])
def test_the_installed_commands_write_nothing_but_records_to_stdout(tmp_path, program):
    command = [Path(sys.executable).with_name(program), "srl-label", "-"]
    folder = ROOT if program == "allennlp" else tmp_path
    done = subprocess.run(
        command, input=b"Ida sang.\n", capture_output=True, cwd=folder, check=True
    )
    assert json.loads(done.stdout)["verbs"][0]["sense"] == "sing.01"


@pytest.mark.slow
def test_a_silent_predict_is_silent(tmp_path, esim):
    # On Python 3.10, a client of cloud storage warns that it is old.
    python = [sys.executable, "-Wignore::FutureWarning"]
    command = [*python, "-m", "srl_tc", "predict", esim, FIXTURES / "snli" / "dev.jsonl"]
    done = subprocess.run(
        [*command, "--silent", "--output-file", tmp_path / "out"], capture_output=True
    )
    assert (done.stdout, done.stderr) == (b"", b"") and len(read_json_lines(tmp_path / "out")) == 12
