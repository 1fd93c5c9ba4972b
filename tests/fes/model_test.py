import json
import math
import re
import shutil

import pytest
import torch
from allennlp.common.checks import ConfigurationError

from allennlp_srl_tc import InputError
from allennlp_srl_tc.events.event import meaning_of
from tests import (
    CONFIGS,
    CONLL,
    FES,
    FIXTURES,
    load_predictor,
    metrics_of,
    read_json_lines,
    train,
    write_config,
    write_json_lines,
)

CLOZE = FIXTURES / "fes" / "cloze.csv"
STORY = "Pia drove to work. She hit a tree. Then she called the police. The car was ruined."


def test_it_learns_its_stories_and_predicts_their_end(fes_lm):
    assert metrics_of(fes_lm)["validation_accuracy"] == 1
    answer = load_predictor(fes_lm).predict(
        STORY, ["She was very happy.", "She was very sad.", "Oh!"]
    )
    assert answer["events"][3]["event"].startswith("PER[old]-call.")
    assert answer["next"][0]["event"] == answer["ending_events"][1][0]
    assert answer["answer"] == 1 and answer["scores"][2] == 0


def test_a_continuation_is_drawn_by_its_seed(fes_lm):
    predictor = load_predictor(fes_lm)
    drawn = [predictor.predict("", sample=4, seed=seed)["continuation"] for seed in (0, 0, 1, 2, 3)]
    assert drawn[0] == drawn[1] and any(other != drawn[0] for other in drawn) and len(drawn[0]) == 4
    with pytest.raises(InputError, match="'sample' to be from 0"):
        predictor.predict(STORY, sample=-1)


def test_texts_with_no_events_or_unseen_ones_have_defined_results(fes_lm):
    for text in ("", "Hello!", "Zebras juggled angrily although nobody applauded."):
        answer = load_predictor(fes_lm).predict(text, ["", "Moles tunnel."])
        assert all(map(math.isfinite, answer["scores"]))
        assert all(0 < entry["probability"] < 1 for entry in answer["next"])


def test_the_commands_evaluate_and_predict(run, fes_lm, tmp_path):
    run("evaluate", fes_lm, CONLL, "--output-file", tmp_path / "gold.json")
    metrics = json.loads((tmp_path / "gold.json").read_text())
    assert math.isfinite(metrics["perplexity"]) and "bigram_recall_at_30" in metrics
    tie = [{"text": STORY, "endings": ["Oh!", "Ah!"], "answer": 0}]
    reader = json.dumps({"dataset_reader.type": "story_cloze"})
    file = write_json_lines(tmp_path / "tie.jsonl", tie)
    run("evaluate", fes_lm, file, "--output-file", tmp_path / "tie.json", "-o", reader)
    assert json.loads((tmp_path / "tie.json").read_text())["accuracy"] == 0.5
    run("predict", fes_lm, CLOZE, "--output-file", tmp_path / "answers", "--silent")
    assert [line["answer"] for line in read_json_lines(tmp_path / "answers")] == [1, 0] * 3


def test_labeled_endings_are_never_trained_on(tmp_path):
    with pytest.raises(ConfigurationError, match="only evaluate"):
        train(FES, tmp_path, {"train_data_path": str(CLOZE)})


def test_a_second_corpus_extends_the_vocabulary_and_keeps_what_was_learned(fes_lm, tmp_path):
    first = shutil.copy(fes_lm, tmp_path)
    more = write_json_lines(
        tmp_path / "more.jsonl", [{"text": "The zebra is juggling some plates."}] * 30
    )
    changes = {"train_data_path": str(more), "trainer.optimizer": {"type": "sgd", "lr": 0}}
    config = write_config(tmp_path, FES, f"{{ pretrained:: {json.dumps(first)} }}")
    second = train(config, tmp_path / "run", changes)
    (tmp_path / "model.tar.gz").unlink()
    old, new = load_predictor(fes_lm), load_predictor(second)
    assert "juggle.01" in set(new._model.network.space.names) - set(old._model.network.space.names)
    assert new.predict(STORY)["next"][0]["event"] == old.predict(STORY)["next"][0]["event"]
    old_bias, new_bias = (p._model.network.softmax.pair_bias for p in (old, new))
    assert torch.equal(new_bias[:-1], old_bias) and old_bias.any()


@pytest.mark.parametrize(
    "config", sorted((CONFIGS / "fes").glob("*.jsonnet")), ids=lambda p: p.stem
)
def test_each_config_trains(tmp_path, config):
    data = {
        "train_data_path": str(CLOZE.with_name("stories.csv")),
        "validation_data_path": str(CLOZE),
    }
    if config.stem == "stories_glove":
        (tmp_path / "glove.txt").write_text("happy" + " 1" * 25 + " 0" * 25 + "\n")
        data["model.word_vectors.pretrained_file"] = str(tmp_path / "glove.txt")
    archive = train(
        config, tmp_path / "run", data | {"trainer.num_epochs": 1, "vocabulary.min_count": {}}
    )
    assert len(load_predictor(archive).predict(STORY)["next"]) == 5


def test_next_frames_sum_their_events_and_say_what_they_mean(fes_lm):
    answer = load_predictor(fes_lm).predict(STORY, top=10_000)
    best = answer["next_frames"][0]
    own = re.compile(rf"(\w+\[\w+\]-)?{re.escape(best['frame'])}(-[A-Z]+\[\w+\])?\([A-Z/]+\)")
    total = sum(entry["probability"] for entry in answer["next"] if own.fullmatch(entry["event"]))
    assert best["probability"] == pytest.approx(total, abs=1e-3) and best["meaning"]
    assert not any(entry["frame"].startswith("dis:") for entry in answer["next_frames"])
    meanings = {"want.01": ("desire", {}), "give_up.08": ("abandon", {})}
    assert meaning_of("(not)want.01-give.08[up]", meanings) == "not desire + abandon"
    assert meaning_of("Commerce_sell", meanings) is None


def test_pretrained_vectors_of_words_travel_in_the_archive(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("happy 1 0\nsad -1 0\nvery 1 0\n")
    changes = {"model.word_vectors": {"pretrained_file": str(vectors), "embedding_dim": 2}}
    archive = train(FES, tmp_path / "run", changes | {"dataset_reader.words": "all"})
    vectors.unlink()
    predictor = load_predictor(archive)
    known, numbers = predictor._model.network.known_words, predictor._model.vocab
    happy, very, sad = (
        known.vectors[numbers.get_token_index(word, "fes_words")]
        for word in ("happy", "very", "sad")
    )
    assert torch.equal(happy, very) and not torch.equal(happy, sad)
    assert predictor.predict(STORY, ["She was very happy.", "She was very sad."])["answer"] == 1
    [event] = predictor.predict("Pia never wanted to buy a car.")["events"]
    assert event["words"] == ["never", "car", "want", "buy", "not"]
