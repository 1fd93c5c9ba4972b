"""Jobs that are killed or run out of room, and then go on."""

import json
import random
import resource
import time
import zipfile

import pytest
import torch

from allennlp_srl_tc import InputError, Labeler, RecoveringCheckpointer
from srl_tc.files.lines import read_lines
from srl_tc.labeler.frame_cache import FrameCache
from srl_tc.labeler.pipeline import Query
from tests import ESIM, load_predictor, metrics_of, train, wait_until, write_texts

pytestmark = pytest.mark.slow
AVERAGED = {"trainer.moving_average": {"type": "exponential", "decay": 0.9}}


def room_for(size):
    """Writing a file past this size fails, as on a full disk."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


@pytest.mark.parametrize("command", ["srl-label", "fes-annotate"])
def test_output_is_refused_until_it_is_whole_and_then_equals_that_of_one_run(
    run, start, tmp_path, monkeypatch, labeled_sentences, command
):
    for module in ("srl_tc.labeler.labeler", "allennlp_srl_tc.events.parsing"):
        monkeypatch.setattr(f"{module}._WORDS_PER_CHUNK", 100)
    whole, output = tmp_path / "whole", tmp_path / "out"
    words = [command, write_texts(tmp_path / "in.txt", 400), "--quiet", "--output-file"]
    run(*words, whole)
    sizes = sorted(random.Random(0).sample(range(10_000, whole.stat().st_size * 2 // 3), 3))
    for size, fault in zip(sizes, ("kill", "full", "kill"), strict=True):
        if fault == "full":
            process = start(*words, output, prepare=room_for(size))
        else:
            process = start(*words, output)
            wait_until(lambda size=size: output.exists() and output.stat().st_size > size)
            process.kill()
        process.join()
        assert process.exitcode
        with pytest.raises(InputError, match="unfinished"):
            list(read_lines(output))
    labeled_sentences.clear()
    run(*words, output)
    assert list(read_lines(output)) == list(read_lines(whole))
    assert 0 < len(labeled_sentences) < 400


def test_srl_label_starts_anew_when_its_input_has_changed(run, tmp_path):
    source, output = tmp_path / "in.jsonl", tmp_path / "out"
    source.write_text('{"sentence": "Ida sang."}\n{oops\n')
    with pytest.raises(SystemExit, match="line 2"):
        run("srl-label", source, "--output-file", output)
    source.write_text('{"sentence": "Leo ran."}\n')
    run("srl-label", source, "--output-file", output)
    assert [json.loads(line)["sentence"] for _, line in read_lines(output)] == ["Leo ran."]


def test_the_mark_stands_beside_the_file_that_a_link_leads_to(run, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"sentence": "Ida sang."}\n{oops')
    (tmp_path / "link").symlink_to(tmp_path / "out")
    with pytest.raises(SystemExit, match="line 2"):
        run("srl-label", tmp_path / "in.jsonl", "--output-file", tmp_path / "link")
    assert [mark.name for mark in tmp_path.glob("*.unfinished")] == ["out.unfinished"]


def test_a_full_disk_leaves_the_cache_and_the_tags_right(start, tmp_path):
    sentences = [("Ida", "sold", str(number), "hats") for number in range(500)]
    own = Labeler.load(device="cpu")
    expected = own.frames([Query(words) for words in sentences])

    def label_without_room():
        room_for(20_000)()
        assert FrameCache(own, tmp_path).frames(sentences) == expected

    process = start("--version", prepare=label_without_room)
    process.join()
    assert process.exitcode == 0 and FrameCache(own, tmp_path).frames(sentences) == expected


def test_training_killed_at_random_points_finishes(start, tmp_path):
    draw = random.Random(0)
    folder = tmp_path / "run"
    for epoch in sorted(draw.sample(range(1, 12), 3)):
        process = start("train", ESIM, "-s", folder, *["--recover"] * folder.exists())
        wait_until((folder / f"metrics_epoch_{epoch}.json").exists)
        time.sleep(draw.random() / 50)
        process.kill()
        process.join()
    archive = train(ESIM, folder, recover=True)
    assert metrics_of(archive)["epoch"] == 14
    assert load_predictor(archive).predict("Ida sang.", "Ida sang.")["label"]


def test_a_checkpoint_in_pytorchs_older_format_is_loaded_and_left_alone(tmp_path):
    for name in ("model_state_e1_b0.th", "training_state_e1_b0.th"):
        torch.save({"step": 1}, tmp_path / name, _use_new_zipfile_serialization=False)
    assert tuple(RecoveringCheckpointer(tmp_path).load_checkpoint()) == ({"step": 1}, {"step": 1})
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("torn", ["model_state_e4_b0.th", "training_state_e4_b0.th", "best.th"])
def test_recovery_passes_over_a_torn_file_and_keeps_the_averaged_weights(tmp_path, torn):
    changes = AVERAGED | {"trainer.num_epochs": 4, "trainer.validation_metric": "-loss"}
    changes |= {"trainer.checkpointer.keep_most_recent_by_count": 2}
    changes |= {"validation_data_path": "fixtures/snli/train.jsonl"}
    train(ESIM, tmp_path, changes)
    (tmp_path / torn).write_bytes((tmp_path / torn).read_bytes()[:1000])
    assert metrics_of(train(ESIM, tmp_path, changes, recover=True))["best_epoch"] == 3
    assert zipfile.is_zipfile(tmp_path / torn)
    earlier, last = (torch.load(tmp_path / f"training_state_e{n}_b0.th") for n in (3, 4))
    name = "_output_logit._linear_layers.0.weight"
    averages = [state["moving_average"]["shadows"][name] for state in (earlier, last)]
    assert not torch.equal(*averages)
    assert torch.equal(torch.load(tmp_path / "best.th")[name], averages[1])
