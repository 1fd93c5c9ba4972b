"""What the default labeler must get right, in sentences of our own, and how it is named."""

import json
import tarfile

import pytest

from allennlp_srl_tc import InputError, Labeler
from benchmarks import labeler_accuracy
from srl_tc.files.paths import READY_MODELS
from tests import CONLL, load_predictor


def frame_of(labeler, text, verb):
    [record] = labeler.label([text])
    [frame] = [frame for frame in record["verbs"] if frame["verb"] == verb]
    return frame, {argument["role"]: argument["text"] for argument in frame["arguments"]}


@pytest.mark.parametrize(
    "text, verb, sense",
    [
        ("Her aunt founded a school.", "founded", "found.04"),
        ("Leo fried two eggs.", "fried", "fry.01"),
        ("The rain washed out the path.", "washed", "wash.01"),
        ("The club re-elected her.", "re-elected", "reelect.01"),
        ("Ida fine-tuned the piano.", "fine-tuned", "finetune.01"),
    ],
)
def test_senses_and_hyphenated_predicates(labeler, text, verb, sense):
    frame, roles = frame_of(labeler, text, verb)
    assert frame["sense"] == sense and "ARG1" in roles


def test_amounts_are_kept(labeler):
    _, roles = frame_of(labeler, "Profits fell 12% to $80 million.", "fell")
    assert roles == {"ARG1": "Profits", "ARG2": "12%", "ARG4": "to $80 million"}


def test_the_floor_drops_exactly_the_arguments_under_it():
    text = "Later, in a mood that nobody shared, the council voted it through as planned for May."
    low, high = (Labeler.load(device="cpu", min_confidence=floor) for floor in (0, 0.805))
    everything, sure = (
        [argument for verb in own.label([text])[0]["verbs"] for argument in verb["arguments"]]
        for own in (low, high)
    )
    assert (
        sure == [argument for argument in everything if argument["confidence"] > 0.8] != everything
    )
    assert low.identity != high.identity


def test_ready_names_work_in_allennlps_own_loader(labeler, tmp_path, monkeypatch):
    monkeypatch.setattr("allennlp.common.file_utils.CACHE_DIRECTORY", str(tmp_path))
    found = load_predictor("ready://fast").predict_tokenized(["Ida", "sang"])
    assert found["verbs"] == labeler.label([["Ida", "sang"]])[0]["verbs"]
    with pytest.raises(InputError, match="there are ready://fast, ready://accurate"):
        Labeler.load("ready://quick")


def test_the_accurate_labeler_names_its_encoder_and_says_where_to_put_it(tmp_path, monkeypatch):
    with tarfile.open(READY_MODELS["ready://accurate"]) as archive:
        assert json.load(archive.extractfile("config.json"))["model"]["calibration"]
    monkeypatch.setenv("SRL_TC_ENCODERS", str(tmp_path))
    with pytest.raises(InputError, match="roberta-large: expected FacebookAI/roberta-large"):
        Labeler.load("ready://accurate")


def test_one_command_scores_a_labeler(tiny_labeler, capsys):
    labeler_accuracy.main([str(CONLL), "--labeler", str(tiny_labeler), "--device", "cpu"])
    assert (
        "| Span F1 of verbs, nouns, adjectives | 100.0, 100.0, 100.0 |" in capsys.readouterr().out
    )
