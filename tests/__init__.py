import json
from pathlib import Path

from allennlp.commands.train import train_model_from_file

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "fixtures"
CONFIGS = ROOT / "training_configs"
CONLL = FIXTURES / "propbank" / "yard.gold_conll"
ESIM = FIXTURES / "snli" / "esim_tiny.jsonnet"


def train(config, folder, overrides=None, **options):
    """Trains as `allennlp train` does, and returns the archive."""
    train_model_from_file(config, str(folder), overrides or {}, **options)
    return folder / "model.tar.gz"


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_json_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
