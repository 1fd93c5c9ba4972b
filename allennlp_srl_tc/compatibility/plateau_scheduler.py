"""`reduce_on_plateau` passes an argument that PyTorch no longer takes."""

from typing import Any

import torch
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
    ReduceOnPlateauLearningRateScheduler,
)
from allennlp.training.optimizers import Optimizer


@LearningRateScheduler.register("reduce_on_plateau", exist_ok=True)
class ReduceOnPlateau(ReduceOnPlateauLearningRateScheduler):
    """Takes the stock options, but keeps `verbose` from PyTorch, which dropped it."""

    def __init__(self, optimizer: Optimizer, verbose: bool = False, **kwargs: Any) -> None:
        self.lr_scheduler: Any = torch.optim.lr_scheduler.ReduceLROnPlateau(optimizer, **kwargs)
