import math

import pytest
import torch
from allennlp.data import DatasetReader
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.predictors import Predictor

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.layers.precision import bfloat16_if, keep_float32
from srl_tc.files.paths import DEFAULT_LABELER, local_path
from srl_tc.frames.stored import from_record
from tests import (
    BIDAF,
    CONFIGS,
    ESIM,
    FES,
    FIXTURES,
    load_predictor,
    metrics_of,
    train,
    write_config,
)
from tests.labeling.tiny import adapted_config

pytestmark = [
    pytest.mark.cuda,
    pytest.mark.skipif(not torch.cuda.device_count(), reason="needs a GPU"),
]

TEXTS = ["Ida sent her brother a postcard.", "The bridge was closed by the police.", "", "Hello!"]


def test_the_labeler_picks_the_gpu_and_agrees_with_the_cpu():
    labeler = Labeler.load()
    assert labeler.engine.device.startswith("cuda")
    expected = [*map(from_record, Labeler.load(device="cpu").label(TEXTS))]
    assert [*map(from_record, labeler.label(TEXTS))] == expected
    predictor = Predictor.from_path(
        local_path(DEFAULT_LABELER), cuda_device=0, import_plugins=False
    )
    assert from_record(predictor.predict(TEXTS[0])) == expected[0]


def test_esim_trained_on_the_gpu_predicts_the_same_on_the_cpu(tmp_path):
    archive = train(ESIM, tmp_path)
    gpu, cpu = (
        Predictor.from_path(archive, cuda_device=device, import_plugins=False).predict(*TEXTS[:2])
        for device in (0, -1)
    )
    assert gpu["probabilities"] == pytest.approx(cpu["probabilities"], abs=1e-2)
    assert next(iter(torch.load(tmp_path / "best.th").values())).is_cuda


def test_forked_workers_still_label_once_the_gpu_is_in_use():
    torch.zeros(1, device="cuda")
    reader = DatasetReader.by_name("srl_snli")(cache=False)
    path = FIXTURES / "snli" / "dev.jsonl"
    loader = MultiProcessDataLoader(reader, path, batch_size=4, num_workers=2)
    tags = [[token.srl_tag for token in pair["premise"]] for pair in loader.iter_instances()]
    assert len(tags) == 12 and all("B-V" in row for row in tags)


@pytest.mark.parametrize(
    ("config", "arguments", "key"),
    [
        (BIDAF, ("Who sent it?", TEXTS[0]), "span_start_probs"),
        (FES, (TEXTS[0], [TEXTS[1], "She was very happy."]), "scores"),
    ],
)
def test_other_models_predict_the_same_on_both_devices(tmp_path, config, arguments, key):
    archive = train(config, tmp_path)
    gpu, cpu = (load_predictor(archive, cuda_device=n).predict(*arguments) for n in (0, -1))
    assert gpu[key] == pytest.approx(cpu[key], abs=5e-2)


def test_a_labeler_trains_on_the_gpu(tiny_labeler):
    [record] = Labeler.load(tiny_labeler).label([["Leo", "picked", "it", "up", "."]])
    assert record["tags"] == ["B-ARG0", "B-V", "B-ARG1", "B-C-V", "O"]
    assert next(iter(torch.load(tiny_labeler.with_name("best.th")).values())).is_cuda


@pytest.mark.parametrize(
    "config, changes",
    [
        (config, f"{{ {changes}, trainer+: {{ num_epochs: 1, use_amp: {amp} }} }}")
        for config, changes, amps in [
            (ESIM, "model+: { mixed_precision: true }", ("true", "false")),
            (
                BIDAF,
                "characters:: true, dropout:: 0.2, model+: { mixed_precision: true }",
                ("true", "false"),
            ),
            (BIDAF, "characters:: true, dropout:: 0.2", ("true",)),
            (FES, "context:: 'recurrent'", ("true",)),
        ]
        for amp in amps
    ],
)
def test_mixed_precision_gives_a_finite_loss(tmp_path, config, changes):
    archive = train(write_config(tmp_path, config, changes), tmp_path / "run")
    assert math.isfinite(metrics_of(archive)["training_loss"])


def test_an_rnn_that_is_asked_for_bfloat16_does_not_run_in_float16():
    rnn = torch.nn.LSTM(4, 4).cuda()
    keep_float32(rnn)
    with bfloat16_if(True, torch.device("cuda")):
        assert rnn(torch.ones(2, 1, 4, device="cuda"))[0].dtype == torch.float32


@pytest.mark.parametrize("amp", [False, True])
def test_adapters_train_and_label_on_the_gpu(tmp_path, tiny_bert, amp):
    archive = train(adapted_config(tmp_path, tiny_bert), tmp_path / "run", {"trainer.use_amp": amp})
    [record] = Labeler.load(archive, "cuda").label([["Leo", "picked", "it", "up", "."]])
    assert record["tags"] == ["B-ARG0", "B-V", "B-ARG1", "B-C-V", "O"]


def test_discourse_senses_with_fes_features_are_the_same_on_both_devices(tmp_path, fes_lm):
    data = str(FIXTURES / "discourse" / "invented.rels")
    overrides = {"train_data_path": data, "validation_data_path": data}
    overrides["dataset_reader.fes_lm"] = str(fes_lm)
    archive = train(CONFIGS / "discourse" / "senses.jsonnet", tmp_path, overrides)
    gpu, cpu = (load_predictor(archive, cuda_device=n).predict(*TEXTS[:2]) for n in (0, -1))
    assert gpu["probabilities"] == pytest.approx(cpu["probabilities"], abs=5e-2)
