"""After `--recover`, the archive would get weights that were not averaged."""

from typing import Any

from allennlp.training.moving_average import MovingAverage


def _load_averages(self: MovingAverage, state_dict: dict[str, Any]) -> None:
    """The stock method swaps the model's weights for stored copies, and then averages those."""
    for name, average in self._shadows.items():
        average.copy_(state_dict["shadows"][name])


MovingAverage.load_state_dict = _load_averages  # type: ignore[method-assign]
