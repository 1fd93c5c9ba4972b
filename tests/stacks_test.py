"""Archives cross between current libraries and AllenNLP's pins. `make test-all` runs this."""

import json
import os
import pathlib
import subprocess

import pytest
import transformers
from tokenizers import ByteLevelBPETokenizer

from tests import BIDAF, CONFIGS, ESIM, FES, FIXTURES, load_predictor, train

OTHER_PYTHON = os.environ.get("OTHER_PYTHON")
TEXT = "Ida painted the fence yesterday."
RELS = str(FIXTURES / "discourse" / "invented.rels")
SENSES = {"train_data_path": RELS, "validation_data_path": RELS}
SCRIPT = """
import json, sys, allennlp_srl_tc
from tests.stacks_test import answers, train_each
train_each(*json.loads(sys.argv[1]))
print(json.dumps([answers(folder) for folder in sys.argv[2:]]))
"""


def train_each(folder, labeler_overrides):
    for name, config, overrides in [
        ("labeler", CONFIGS / "srl" / "teacher.jsonnet", labeler_overrides),
        ("esim", ESIM, {}),
        ("bidaf", BIDAF, {}),
        ("fes", FES, {}),
        ("senses", CONFIGS / "discourse" / "senses.jsonnet", SENSES),
    ]:
        train(config, pathlib.Path(folder, name), overrides)


def answers(folder):
    def ask(name, *arguments):
        return load_predictor(f"{folder}/{name}/model.tar.gz").predict(*arguments)

    return ask("labeler", TEXT)["tags"], [
        *ask("esim", TEXT, "Ida painted.")["label_probs"],
        *ask("bidaf", "Who painted it?", TEXT)["span_start_probs"],
        *ask("fes", TEXT, ["She was happy.", "She lost the key."])["scores"],
        *ask("senses", TEXT, "It was old.", "because")["probabilities"].values(),
    ]


@pytest.mark.skipif(not OTHER_PYTHON, reason="needs both stacks")
def test_archives_of_either_stack_predict_the_same_on_both(tmp_path, tiny_labeler_overrides):
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [TEXT] * 2, special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    )
    files = pieces.save_model(str(tmp_path))
    transformers.RobertaTokenizerFast(*files).save_pretrained(tmp_path)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.RobertaConfig(vocab_size=400, num_hidden_layers=1, **sizes)
    transformers.RobertaModel(config).save_pretrained(tmp_path)
    overrides = tiny_labeler_overrides | {"model.backbone.pretrained_file": str(tmp_path)}

    folders = [str(tmp_path / "ours"), str(tmp_path / "theirs")]
    train_each(folders[0], overrides)
    command = [OTHER_PYTHON, "-c", SCRIPT, json.dumps([folders[1], overrides]), *folders]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    for folder, (tags, numbers) in zip(folders, json.loads(output.splitlines()[-1]), strict=True):
        assert answers(folder) == (tags, pytest.approx(numbers, abs=1e-3)) and "B-V" in tags
