import json
import subprocess
import sys

import pytest

from tests import BIDAF, CONFIGS, FES, FIXTURES

RELS = str(FIXTURES / "discourse" / "invented.rels")
SENSES = CONFIGS / "discourse" / "senses.jsonnet"
LABELER = CONFIGS / "srl" / "teacher.jsonnet"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("config", "metric", "changes"),
    [
        (BIDAF, "f1", {}),
        (FES, "perplexity", {}),
        (SENSES, "implicit_accuracy", {"train_data_path": RELS, "validation_data_path": RELS}),
        (LABELER, "span_f1", {}),
    ],
    ids=["bidaf", "fes_lm", "senses", "labeler"],
)
def test_two_processes_train_and_sum_their_metrics_as_one_would(
    run, tmp_path, tmp_path_factory, tiny_labeler_overrides, config, metric, changes
):
    if config == LABELER:  # Half trained, so that the workers' shares score differently.
        changes = tiny_labeler_overrides | {"data_loader.batches_per_epoch": 40}
        changes["trainer.no_grad"] = ["word_embeddings"]
    changes = changes | {"distributed": {"cuda_devices": [-1, -1]}, "trainer.num_epochs": 2}
    command = ["train", config, "-s", tmp_path, "-o", json.dumps(changes)]
    elsewhere = tmp_path_factory.mktemp("no_plugins_file")
    (elsewhere / "fixtures").symlink_to(FIXTURES)
    program = [sys.executable, "-m", "srl_tc"]
    subprocess.run([*program, *command], check=True, timeout=300, cwd=elsewhere)
    data = json.loads((tmp_path / "config.json").read_text())["validation_data_path"]
    run("evaluate", tmp_path / "model.tar.gz", data, "--output-file", tmp_path / "alone.json")
    alone, together = (
        json.loads((tmp_path / n).read_text()) for n in ("alone.json", "metrics.json")
    )
    assert together[f"best_validation_{metric}"] == pytest.approx(alone[metric], rel=1e-4)
    assert alone[metric] > 0
