"""Distributed training fails if the trainer has `no_grad`."""

import functools
import re
from typing import Any

import torch
from allennlp.training import GradientDescentTrainer

_stock_build_trainer = vars(GradientDescentTrainer)["from_partial_objects"].__func__


@functools.wraps(_stock_build_trainer)
def _build_trainer(cls: type, model: torch.nn.Module, *args: Any, **kwargs: Any) -> Any:
    """AllenNLP freezes `no_grad` weights only once DDP is set to wait for their gradients."""
    for name, weight in model.named_parameters():
        if any(re.search(pattern, name) for pattern in kwargs.get("no_grad") or ()):
            weight.requires_grad_(False)
    return _stock_build_trainer(cls, model, *args, **kwargs)


GradientDescentTrainer.from_partial_objects = classmethod(_build_trainer)  # type: ignore
