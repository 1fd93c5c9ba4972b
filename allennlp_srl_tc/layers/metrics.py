"""Means that are right across batches of any size, and across distributed workers."""

from collections.abc import Mapping
from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.nn.util import dist_reduce_sum, distributed_device
from allennlp.training.metrics import Metric
from overrides import overrides

# A model's output `accuracy_outcomes` has 1, 0 or None for each example, for McNemar's test.
OUTCOMES = "_outcomes"


class Means(Metric):
    """The mean of each of some named quantities. One that was never observed is left out."""

    def __init__(self, *names: str) -> None:
        self._names = names
        self.reset()

    @overrides(check_signature=False)
    def __call__(self, observed: Mapping[str, tuple[Any, Any]]) -> None:
        """Takes a sum and a count for any of the names. Every worker must call it equally often."""
        values = [value for name in self._names for value in observed.get(name, (0, 0))]
        # A GPU is waited for once, and so are the other workers.
        held = {n: value.double() for n, value in enumerate(values) if torch.is_tensor(value)}
        for number, value in zip(
            held, torch.stack([*held.values()]).tolist() if held else (), strict=True
        ):
            values[number] = value
        sums = torch.tensor(values, dtype=torch.float64)
        if is_distributed():
            sums = dist_reduce_sum(sums.to(distributed_device()))
        for name, (total, count) in zip(self._names, sums.view(-1, 2).tolist(), strict=True):
            self._totals[name] += total
            self._counts[name] += count

    @overrides(check_signature=False)
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        means = {name: self._totals[name] / count for name, count in self._counts.items() if count}
        if reset:
            self.reset()
        return means

    @overrides
    def reset(self) -> None:
        self._totals = dict.fromkeys(self._names, 0.0)
        self._counts = dict.fromkeys(self._names, 0.0)
