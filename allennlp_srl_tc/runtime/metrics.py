"""Means that are right across batches of any size, and across distributed workers."""

from collections.abc import Mapping

from allennlp.nn.util import dist_reduce_sum
from allennlp.training.metrics import Metric
from overrides import overrides


class Means(Metric):
    """The mean of each of some named quantities. One that was never observed is left out."""

    def __init__(self, *names: str) -> None:
        self._names = names
        self.reset()

    @overrides(check_signature=False)
    def __call__(self, observed: Mapping[str, tuple[float, float]]) -> None:
        """Takes a sum and a count for any of the names. Every worker must call it equally often."""
        for name in self._names:
            total, count = observed.get(name, (0, 0))
            self._totals[name] += dist_reduce_sum(float(total))
            self._counts[name] += dist_reduce_sum(float(count))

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
