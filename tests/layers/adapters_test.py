import json
import shutil

import pytest
import torch
from allennlp.models import load_archive

from allennlp_srl_tc import InputError, Labeler
from allennlp_srl_tc.compatibility.versions import OLD_TORCH, OLD_TRANSFORMERS
from allennlp_srl_tc.layers import adapters
from allennlp_srl_tc.layers.published_encoder import ENCODER_FILES
from srl_tc.files.storage import digest
from tests import ESIM, load_predictor, train
from tests.labeling.tiny import adapted_config

pytestmark = pytest.mark.skipif(OLD_TORCH or OLD_TRANSFORMERS, reason="needs int8 and safetensors")
WORDS, TAGS = ["Leo", "picked", "it", "up", "."], ["B-ARG0", "B-V", "B-ARG1", "B-C-V", "O"]


def test_int8_and_merged_maps_agree_with_the_plain_one_despite_an_outlier(monkeypatch):
    monkeypatch.setattr(adapters, "_fused", lambda function: function)  # Compiling is slow.
    torch.manual_seed(0)
    frozen = torch.nn.Linear(64, 32).requires_grad_(False)
    frozen.weight[:, 0] /= 30
    layer = adapters.AdaptedLinear(frozen, rank=4, int8=True)
    torch.nn.init.normal_(layer.up, std=0.01)
    inputs, weights = torch.randn(2, 20, 64), torch.randn(2, 20, 32)
    inputs[..., 0] *= 60
    inputs.requires_grad_()
    expected = frozen(inputs) + inputs @ layer.down.T @ layer.up.T
    found = layer(inputs)
    undamped = adapters.AdaptedLinear(frozen, rank=0, int8=True)
    undamped.damping.fill_(1)
    error = (found - expected).norm()
    assert error < 0.03 * expected.norm() and error < (undamped(inputs) - frozen(inputs)).norm() / 2
    learned = (inputs, layer.down, layer.up)
    gradients = [torch.autograd.grad(out, learned, weights) for out in (found, expected)]
    for ours, exact in zip(*gradients, strict=True):
        assert (ours - exact).norm() < 0.02 * exact.norm()
    assert torch.allclose(layer.merged()(inputs), expected, atol=1e-4)


@pytest.fixture(scope="module")
def published(tmp_path_factory, tiny_bert):
    """An archive that names its encoder."""
    folder, checksum = (
        tmp_path_factory.mktemp("named"),
        digest(tiny_bert / n for n in ENCODER_FILES),
    )
    backbone = "published: " + json.dumps(
        {"name": f"someone/{tiny_bert.name}", "checksum": checksum}
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SRL_TC_ENCODERS", str(tiny_bert.parent))
        return train(adapted_config(folder, tiny_bert, backbone=backbone), folder / "run")


def test_an_archive_holds_only_what_it_learned_and_refuses_another_encoder(
    published, tiny_bert, tmp_path, monkeypatch
):
    names = " ".join(torch.load(published.with_name("best.th")))
    assert (
        "query.down" in names
        and "self.query.weight" not in names
        and "word_embeddings" not in names
    )
    monkeypatch.setenv("SRL_TC_ENCODERS", str(tmp_path))
    with pytest.raises(InputError, match="found no config.json"):
        load_archive(published)
    copy = shutil.copytree(tiny_bert, tmp_path / tiny_bert.name)
    assert Labeler.load(published, "cpu").label([WORDS])[0]["tags"] == TAGS
    with (copy / "model.safetensors").open("ab") as weights:
        weights.write(b"\0")
    with pytest.raises(InputError, match="checksum"):
        load_archive(published)


def test_a_model_trained_with_such_a_labeler_holds_its_encoder(
    published, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.setenv("SRL_TC_ENCODERS", str(tiny_bert.parent))
    config = f"(import {json.dumps(str(ESIM))}) {{ dataset_reader+: {{ labeler: '{published}' }} }}"
    (tmp_path / "esim.jsonnet").write_text(config)
    archive = train(tmp_path / "esim.jsonnet", tmp_path / "run", {"trainer.num_epochs": 1})
    monkeypatch.setenv("SRL_TC_ENCODERS", str(tmp_path / "nothing"))
    # Another spelling of the device, so that the labeler is loaded anew.
    predictor = load_predictor(archive, overrides={"dataset_reader": load_reader(archive)})
    assert predictor.predict("Leo picked it up.", "Hi")["premise_tags"] == TAGS


def load_reader(archive):
    return json.loads(archive.with_name("config.json").read_text())["dataset_reader"] | {
        "device": "Cpu"
    }
