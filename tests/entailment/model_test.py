import json
import shutil
import subprocess
import sys

import pytest
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.testing import ModelTestCase
from allennlp.models import Model, load_archive
from allennlp.predictors import Predictor
from allennlp.training.callbacks import TrainerCallback

from srl_tc.files.paths import DEFAULT_LABELER, READY_MODELS
from srl_tc.labeler import loading
from tests import CONFIGS, ESIM, FIXTURES, load_predictor, read_json_lines, train

PAIRS = read_json_lines(FIXTURES / "snli" / "new_pairs.jsonl")
LOCAL_DATA = {
    "train_data_path": str(FIXTURES / "snli" / "train.jsonl"),
    "validation_data_path": str(FIXTURES / "snli" / "dev.jsonl"),
    "trainer.num_epochs": 1,
}
VECTORS = "model.text_field_embedder.token_embedders.tokens.pretrained_file"


def predict(archive, **options):
    return Predictor.from_path(archive, import_plugins=False, **options).predict_batch_json(PAIRS)


class TestSrlEsim(ModelTestCase):
    def setup_method(self):
        super().setup_method()
        self.set_up_model(ESIM, FIXTURES / "snli" / "dev.jsonl")

    def test_it_trains_saves_and_loads(self):
        overrides = json.dumps({"trainer.num_epochs": 1, "data_loader": {"batch_size": 8}})
        self.ensure_model_can_train_save_and_load(self.param_file, overrides=overrides)

    def test_padding_changes_no_prediction(self):
        self.ensure_batch_predictions_are_consistent(keys_to_ignore=["probabilities"])


def test_it_learns_and_its_predictor_names_labels_and_tags(tmp_path):
    answers = predict(train(ESIM, tmp_path))
    assert json.loads((tmp_path / "metrics.json").read_text())["training_accuracy"] > 0.9
    for answer in answers:
        named = answer["probabilities"]
        assert set(named) == {"entailment", "contradiction", "neutral"}
        assert answer["label"] == max(named, key=named.get)
    assert answers[1]["premise_tokens"][answers[1]["premise_tags"].index("B-V")] == "carrying"


def test_without_roles_it_is_the_stock_esim(tmp_path):
    config = CONFIGS / "snli" / "esim_small_baseline.jsonnet"
    ours = load_archive(train(config, tmp_path, LOCAL_DATA | {VECTORS: None}))
    stock_config = json.dumps(ours.config["model"].as_dict(quiet=True))
    stock_config = stock_config.replace("srl_esim", "esim").replace("padded_lstm", "lstm")
    logits = {"input_dim": 100, "hidden_dims": 3, "num_layers": 1, "activations": "linear"}
    stock_params = Params(json.loads(stock_config) | {"output_logit": logits})
    stock = Model.from_params(stock_params, vocab=ours.model.vocab)
    stock.load_state_dict(ours.model.state_dict())
    instances = list(ours.dataset_reader.read(LOCAL_DATA["validation_data_path"]))
    found, expected = (
        [output["label_logits"] for output in model.eval().forward_on_instances(instances)]
        for model in (ours.model, stock)
    )
    torch.testing.assert_close(found, expected)


def test_an_archive_stands_alone(tmp_path, tiny_labeler, monkeypatch):
    home = tmp_path / "home"
    home.mkdir()
    (home / "vectors.txt").write_text("baker" + " 0.5" * 16 + "\n")
    own = shutil.copytree(tiny_labeler.parent, home / "labeler")
    overrides = {"dataset_reader.labeler": str(own), VECTORS: str(home / "vectors.txt")}
    archive = train(ESIM, home / "run", LOCAL_DATA | overrides)
    expected = predict(archive)
    assert predict(archive, overrides={"dataset_reader.labeler": None}) != expected

    moved = shutil.move(archive, tmp_path)
    shutil.rmtree(home)
    loading._loaded.clear()
    monkeypatch.setenv("SRL_TC_CACHE", str(tmp_path / "empty"))
    monkeypatch.chdir(tmp_path)
    assert predict(moved) == expected
    loaded = load_archive(moved)
    readers = (loaded.dataset_reader, loaded.validation_dataset_reader)
    assert len({id(reader._tagger._labeler.engine) for reader in readers}) == 1


def test_an_archive_keeps_its_labeler_when_the_bundled_one_changes(
    tmp_path, tiny_labeler, monkeypatch
):
    archive = train(ESIM, tmp_path, LOCAL_DATA)
    expected = predict(archive)
    monkeypatch.setitem(READY_MODELS, DEFAULT_LABELER, tiny_labeler)
    assert predict(archive) == expected


@TrainerCallback.register("ctrl_c_once")
class CtrlCOnce(TrainerCallback):
    pressed = False

    def on_batch(self, trainer, inputs, outputs, metrics, epoch, *args, **kwargs):
        if epoch == 1 and not CtrlCOnce.pressed:
            CtrlCOnce.pressed = True
            raise KeyboardInterrupt


def test_ctrl_c_leaves_a_whole_archive_and_the_run_recovers(tmp_path):
    params = Params.from_file(ESIM, {"trainer.num_epochs": 3})
    params["trainer"]["callbacks"] = [{"type": "ctrl_c_once"}]
    with pytest.raises(KeyboardInterrupt):
        train_model(params.duplicate(), str(tmp_path))
    assert "B-V" in predict(tmp_path / "model.tar.gz")[0]["premise_tags"]
    train_model(params.duplicate(), str(tmp_path), recover=True)
    assert json.loads((tmp_path / "metrics.json").read_text())["epoch"] == 2


@pytest.mark.slow
def test_two_distributed_processes_read_each_pair_once(tmp_path):
    overrides = {"distributed": {"cuda_devices": [-1, -1]}, "trainer.num_epochs": 1}
    overrides["data_loader"] = {"batch_size": 1}
    command = ["train", ESIM, "-s", tmp_path, "-o", json.dumps(overrides)]
    subprocess.run([sys.executable, "-m", "allennlp_srl_tc", *command], check=True, timeout=300)
    state = torch.load(next(tmp_path.glob("training_state_e1_*")))
    assert state["optimizer"]["state"][0]["step"] == 60 // 2
    assert "B-V" in predict(tmp_path / "model.tar.gz")[0]["premise_tags"]


def test_padding_does_not_swamp_very_low_attention_scores(tmp_path):
    predictor = Predictor.from_path(train(ESIM, tmp_path, LOCAL_DATA), import_plugins=False)
    attention = predictor._model._matrix_attention
    attention.forward = lambda one, other: -500 * (one @ other.mT).abs()
    longer = {"premise": "A dog runs far. " * 5, "hypothesis": "It sleeps now. " * 5}
    [alone], [padded, _] = (
        predictor.predict_batch_json([PAIRS[0], *more]) for more in ([], [longer])
    )
    assert padded["label_logits"] == pytest.approx(alone["label_logits"], abs=1e-5)


@pytest.mark.parametrize("special", [True, False])
def test_pairs_feed_a_transformer_classifier(tmp_path, tiny_bert, special):
    named = {"type": "pretrained_transformer", "model_name": str(tiny_bert)}
    config = {
        "dataset_reader": {
            "type": "srl_snli",
            "tokenizer": named | {"add_special_tokens": special},
            "token_indexers": {"tokens": named, "srl": {"type": "srl_tags"}},
        },
        "train_data_path": str(FIXTURES / "snli" / "dev.jsonl"),
        "model": {
            "type": "basic_classifier",
            "namespace": "tags",
            "text_field_embedder": {
                "token_embedders": {"tokens": named, "srl": {"type": "srl_embedding"}}
            },
            "seq2vec_encoder": {"type": "bag_of_embeddings", "embedding_dim": 32 + 5},
        },
        "data_loader": {"batch_size": 4},
        "trainer": {"num_epochs": 1, "optimizer": "adam"},
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    archive = train(tmp_path / "config.json", tmp_path / "run")
    answer = load_predictor(archive, "srl_esim").predict("Ida sang", "Leo painted it")
    assert answer["tokens_tokens"] == "[CLS] ida sang [SEP] leo paint ##ed it [SEP]".split()
    assert answer["tokens_tags"] == "O B-ARG0 B-V O B-ARG0 B-V I-V B-ARG1 O".split()
