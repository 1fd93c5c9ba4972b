"""The ready models that are no labelers. Those over an encoder are run by `make demo`."""

import json
import tarfile

import huggingface_hub
import pytest

from scripts import demo
from srl_tc.files.paths import DEFAULT_LABELER, READY_MODELS
from tests import CONFIGS, FIXTURES, load_predictor, read_json_lines, train, write_json_lines


@pytest.mark.parametrize("name", ["entailment", "reading", "events"])
def test_each_has_a_card_and_holds_no_labeler_or_path(name):
    file = READY_MODELS[f"ready://{name}"]
    assert f"ready://{name}" in file.with_name("MODEL_CARD.md").read_text("utf-8")
    with tarfile.open(file) as archive:
        assert not any("labeler" in member for member in archive.getnames())
        assert '"/' not in json.dumps(json.load(archive.extractfile("config.json")))


def test_a_text_makes_its_own_kind_of_event_likelier(run, tmp_path):
    texts = [demo.STORY, "Ida peeled the onions. She chopped them, and heated some oil."]
    file = write_json_lines(tmp_path / "in.jsonl", [{"text": t, "top": 500} for t in texts])
    run("predict", "ready://events", file, "--output-file", tmp_path / "out.jsonl", "--silent")
    crime, kitchen = (
        {entry["frame"]: entry["probability"] for entry in answer["next_frames"]}
        for answer in read_json_lines(tmp_path / "out.jsonl")
    )
    assert crime["arrest.01"] > 3 * kitchen.get("arrest.01", 0)
    assert kitchen["eat.01"] > crime.get("eat.01", 0)


def test_without_a_network_the_demo_says_what_it_left_out(monkeypatch, capsys):
    def unreachable(*_):
        raise OSError

    monkeypatch.delenv("SRL_TC_ENCODERS", raising=False)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    demo.main()
    printed = capsys.readouterr().out
    assert printed.count("Left out.") == 2 and printed.count("next: ") == 8


def test_a_model_trained_over_a_ready_one_keeps_its_labeler(tmp_path, monkeypatch, tiny_labeler):
    data = str(FIXTURES / "discourse" / "invented.rels")
    overrides = {"train_data_path": data, "validation_data_path": data, "trainer.num_epochs": 1}
    overrides["dataset_reader.fes_lm"] = "ready://events"
    archive = train(CONFIGS / "discourse" / "senses.jsonnet", tmp_path, overrides)
    texts = "The bridge was closed by the police.", "Drivers took another road."
    before = load_predictor(archive).predict(*texts)["probabilities"]
    monkeypatch.setitem(READY_MODELS, DEFAULT_LABELER, tiny_labeler)
    monkeypatch.setitem(READY_MODELS, "ready://events", tmp_path / "gone")
    assert load_predictor(archive).predict(*texts)["probabilities"] == before
