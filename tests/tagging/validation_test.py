import json

import pytest
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.models import load_archive

from tests import (
    BIDAF,
    ESIM,
    FIXTURES,
    load_predictor,
    metrics_of,
    train,
    write_config,
    write_json_lines,
)

DEV = str(FIXTURES / "snli" / "dev.jsonl")


def test_generated_pairs_reach_training_alone(tmp_path):
    changes = "{ dataset_reader+: { swapped_pairs: 50 }, trainer+: { num_epochs: 1 } }"
    archive = train(write_config(tmp_path, ESIM, changes), tmp_path / "run")
    loaded = load_archive(archive)
    readers = loaded.dataset_reader, loaded.validation_dataset_reader
    assert [len(list(reader.read(DEV))) for reader in readers] == [62, 12]
    real = evaluate_from_archive(archive, DEV, cmd_overrides={"dataset_reader.swapped_pairs": 0})
    assert evaluate_from_archive(archive, DEV)["accuracy"] == real["accuracy"]
    assert metrics_of(archive)["best_validation_accuracy"] == real["accuracy"]


@pytest.mark.parametrize("second_reader", [False, True])
def test_an_override_of_the_reader_reaches_the_predictor(tmp_path, second_reader):
    changes = "{ excerpt_words:: 5, trainer+: { num_epochs: 1 } }"
    folder = train(write_config(tmp_path, BIDAF, changes), tmp_path / "run").parent
    if second_reader:  # As the archives of release 0.4.0 have.
        config = json.loads((folder / "config.json").read_text())
        config["validation_dataset_reader"] = config["dataset_reader"] | {
            "training_excerpt_words": None
        }
        (folder / "config.json").write_text(json.dumps(config))
    reader = load_predictor(folder, overrides={"dataset_reader.shuffle_tags": True})._dataset_reader
    assert reader._shuffle_tags and reader._excerpt_words is None


@pytest.mark.parametrize("labels", [["yes", "no"], ["a", "b", "c", "d"]])
def test_a_model_has_exactly_the_readers_labels(tmp_path, labels):
    pairs = [{"premise": "Ida sang.", "hypothesis": "Hi", "label": label} for label in labels[:3]]
    data = str(write_json_lines(tmp_path / "pairs.jsonl", pairs))
    overrides = {"train_data_path": data, "validation_data_path": data, "trainer.num_epochs": 1}
    archive = train(ESIM, tmp_path / "run", overrides | {"dataset_reader.labels": labels})
    assert sorted(load_predictor(archive).predict("a", "b")["probabilities"]) == sorted(labels)
