import json
import time
from pathlib import Path

from allennlp.commands.train import train_model_from_file
from allennlp.predictors import Predictor

import allennlp_srl_tc  # noqa: F401

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
CONFIGS = ROOT / "training_configs"
CONLL = FIXTURES / "propbank" / "yard.gold_conll"
ESIM = FIXTURES / "snli" / "esim_tiny.jsonnet"
BIDAF = FIXTURES / "squad" / "bidaf_tiny.jsonnet"
FES = FIXTURES / "fes" / "stories_tiny.jsonnet"


def train(config, folder, overrides=None, **options):
    """Trains as `allennlp train` does, and returns the archive."""
    train_model_from_file(config, str(folder), overrides or {}, **options)
    return folder / "model.tar.gz"


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_config(folder, config, changes):
    """A config that adds a jsonnet object to another."""
    file = folder / "changed.jsonnet"
    file.write_text(f"(import {json.dumps(str(config))}) + {changes}")
    return file


def write_texts(path, count):
    """Distinct lines of about 30 characters."""
    path.write_text("".join(f"Ida sold {number} hats on Monday.\n" for number in range(count)))
    return path


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def metrics_of(archive):
    return json.loads(archive.with_name("metrics.json").read_text())


def load_predictor(archive, name=None, **options):
    return Predictor.from_path(archive, name, import_plugins=False, **options)
