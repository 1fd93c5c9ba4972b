"""Ways of turning the events so far into a context vector."""

import torch
from allennlp.common import Registrable
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from torch import Tensor, nn

from allennlp_srl_tc.layers.recurrent import PaddedLstm


class ContextEncoder(nn.Module, Registrable):
    """Maps (sequences, length, width) to the same shape, never looking ahead.

    Its input at a position is the vector of the event before, or zero at the start. An event is
    predicted by the mean of the distributions of the last `experts` outputs.
    """

    default_implementation = "log_bilinear"
    experts = 1


def _check(window: int) -> int:
    if window < 1:
        raise ConfigurationError(f"Expected a window of at least 1, got {window}.")
    return window


def _weighted_history(inputs: Tensor, weights: Tensor) -> Tensor:
    """The sum over k of `weights[k]` times the input k steps back."""
    history = inputs * weights[0]
    for back in range(1, min(len(weights), inputs.size(1))):
        history = history + nn.functional.pad(inputs[:, :-back] * weights[back], (0, 0, back, 0))
    return history


@ContextEncoder.register("log_bilinear")
class LogBilinear(ContextEncoder):
    """The paper's model: the sum of the last events, each times a vector for its distance."""

    def __init__(self, width: int, window: int = 5) -> None:
        super().__init__()
        self.distances = nn.Parameter(torch.full((_check(window), width), 1 / window))

    @overrides(check_signature=False)
    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return _weighted_history(inputs, self.distances)


@ContextEncoder.register("cbow")
class BagOfEvents(ContextEncoder):
    """The mean of the last events."""

    def __init__(self, window: int = 5) -> None:
        super().__init__()
        self._window = _check(window)

    @overrides(check_signature=False)
    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        counts = torch.arange(inputs.size(1), device=inputs.device).clamp(1, self._window)
        return _weighted_history(inputs, inputs.new_ones(self._window)) / counts[:, None]


@ContextEncoder.register("skip_gram")
class SkipGram(ContextEncoder):
    """Each of the last events is trained to predict the next on its own."""

    def __init__(self, window: int = 10) -> None:
        super().__init__()
        self.experts = _check(window)

    @overrides(check_signature=False)
    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return inputs


@ContextEncoder.register("recurrent")
class Recurrent(ContextEncoder):
    """An LSTM over all events so far, beside the log-bilinear sum, which lets words recur."""

    def __init__(self, width: int, hidden_size: int = 200, window: int = 12) -> None:
        super().__init__()
        self.recent = LogBilinear(width, window)
        self.lstm = PaddedLstm(width, hidden_size)
        self.projection = nn.Linear(hidden_size, width)

    @overrides(check_signature=False)
    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        return self.projection(self.lstm(inputs, mask)) + self.recent(inputs, mask)
