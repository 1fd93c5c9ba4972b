import os
import pickle
import signal
import subprocess
import sys

import numpy
import pytest
import torch
from allennlp.common import Params
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from allennlp.nn import util
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

from allennlp_srl_tc.compatibility.versions import OLD_TORCH
from tests import ESIM


def test_reduce_on_plateau_lowers_the_rate():
    optimizer = torch.optim.SGD([torch.nn.Parameter(torch.zeros(1))], lr=1.0)
    options = {"type": "reduce_on_plateau", "mode": "max", "factor": 0.5, "patience": 0}
    scheduler = LearningRateScheduler.from_params(
        Params({**options, "verbose": True}), optimizer=optimizer
    )
    for metric in (0.8, 0.7):
        scheduler.step(metric)
    assert optimizer.param_groups[0]["lr"] == 0.5


@pytest.mark.skipif(OLD_TORCH, reason="its torch.load has no safe mode")
def test_checkpoints_may_hold_numpy_scalars_but_still_no_code(tmp_path):
    torch.save({"best": numpy.float64(0.5), "step": numpy.int64(3)}, tmp_path / "state")
    assert torch.load(tmp_path / "state") == {"best": 0.5, "step": 3}
    torch.save({"call": os.getcwd}, tmp_path / "code")
    with pytest.raises(pickle.UnpicklingError):
        torch.load(tmp_path / "code")


@pytest.mark.parametrize(
    "special, expected", [(True, ["[CLS]", "paint", "##ed", "[SEP]"]), (False, ["paint", "##ed"])]
)
def test_the_transformer_tokenizer_works(tiny_bert, special, expected):
    tokenizer = PretrainedTransformerTokenizer(str(tiny_bert), add_special_tokens=special)
    assert [token.text for token in tokenizer.tokenize("Painted")] == expected


def test_masked_softmax_takes_bfloat16():
    scores = torch.zeros(1, 3, dtype=torch.bfloat16)
    assert util.masked_softmax(scores, torch.tensor([[True, True, False]])).tolist() == [
        [0.5, 0.5, 0.0]
    ]


@pytest.mark.slow
def test_training_exits_while_streaming_workers_still_have_batches(tmp_path):
    loader = (
        '{"data_loader": {"batch_size": 2, "num_workers": 1, "max_instances_in_memory": 2, '
        '"batches_per_epoch": 2}, "trainer.num_epochs": 1}'
    )
    command = [sys.executable, "-m", "allennlp_srl_tc", "train", ESIM, "-s", tmp_path, "-o", loader]
    process = subprocess.Popen(command, start_new_session=True)
    try:
        assert process.wait(timeout=120) == 0
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise
