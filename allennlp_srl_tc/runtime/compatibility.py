"""The mends that AllenNLP 2.10.1 needs on current PyTorch and transformers.

Importing this module applies them. The installed package stays as it is.
"""

import functools
import os
import re
import signal
from typing import Any

import numpy
import torch
from allennlp.common import cached_transformers
from allennlp.common.util import _handle_sigterm
from allennlp.nn import util
from allennlp.training import GradientDescentTrainer
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
    ReduceOnPlateauLearningRateScheduler,
)
from allennlp.training.optimizers import Optimizer

from allennlp_srl_tc.runtime.stacks import OLD_TORCH

_stock_get_tokenizer = cached_transformers.get_tokenizer
_stock_build_trainer = vars(GradientDescentTrainer)["from_partial_objects"].__func__
_stock_tiny_value = util.tiny_value_of_dtype


@LearningRateScheduler.register("reduce_on_plateau", exist_ok=True)
class ReduceOnPlateau(ReduceOnPlateauLearningRateScheduler):
    """Takes the stock options, but keeps `verbose` from PyTorch, which dropped it."""

    def __init__(self, optimizer: Optimizer, verbose: bool = False, **kwargs: Any) -> None:
        self.lr_scheduler: Any = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **kwargs)


def _get_tokenizer(model_name: str, **kwargs: Any) -> Any:
    # transformers refuses this constructor argument; AllenNLP repeats it on every call anyway.
    kwargs.pop("add_special_tokens", None)
    return _stock_get_tokenizer(model_name, **kwargs)


def _tiny_value_of_dtype(dtype: torch.dtype) -> float:
    # bfloat16 has the exponent range of float32.
    return _stock_tiny_value(torch.float32 if dtype == torch.bfloat16 else dtype)


@functools.wraps(_stock_build_trainer)
def _build_trainer(cls: type, model: torch.nn.Module, *args: Any, **kwargs: Any) -> Any:
    """AllenNLP freezes `no_grad` weights only once DDP is set to wait for their gradients."""
    for name, weight in model.named_parameters():
        if any(re.search(pattern, name) for pattern in kwargs.get("no_grad") or ()):
            weight.requires_grad_(False)
    return _stock_build_trainer(cls, model, *args, **kwargs)


def _allow_numpy_scalars_in_checkpoints() -> None:
    """Trainer states hold metrics as numpy scalars, which `torch.load` refuses by default."""
    rebuild_scalar: Any = numpy.float64().__reduce__()[0]
    dtypes = [type(numpy.dtype(name)) for name in ("float32", "float64", "int32", "int64", "bool")]
    torch.serialization.add_safe_globals([rebuild_scalar, numpy.dtype, *dtypes])


def _let_workers_be_terminated() -> None:
    """A loader's worker swallows AllenNLP's SIGTERM exception, and training then never exits."""
    if signal.getsignal(signal.SIGTERM) is _handle_sigterm:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


cached_transformers.get_tokenizer = _get_tokenizer
GradientDescentTrainer.from_partial_objects = classmethod(_build_trainer)  # type: ignore
util.tiny_value_of_dtype = _tiny_value_of_dtype
if not OLD_TORCH:
    _allow_numpy_scalars_in_checkpoints()
if os.name == "posix":
    os.register_at_fork(after_in_child=_let_workers_be_terminated)
