"""A text tends to repeat its own frames, more than a vector of its context can say."""

import torch
from allennlp.common.checks import ConfigurationError
from torch import Tensor

from allennlp_srl_tc.fes.indexing import UNKNOWN_FRAME

_WINDOW = 200
# With this many frames behind it, the cache gets half of its share.
_HALF_TRUST = 3


class RepeatedFrames:
    """A cache (Kuhn and De Mori, 1990), which gives up to `share` of the frames' probability to
    those among the last 200 events. Markers keep their own."""

    def __init__(self, share: float) -> None:
        if not 0 <= share < 1:
            raise ConfigurationError(f"Expected repeat_share of at least 0 and under 1: {share}.")
        self.share = share

    def recent(self, frames: Tensor, is_marker: Tensor, positions: Tensor) -> Tensor:
        """For each event, the known frames before it in its own sequence, padded with zeros."""
        backs = torch.arange(1, _WINDOW + 1 if self.share else 1, device=frames.device)
        known = frames.masked_fill(is_marker | (frames == UNKNOWN_FRAME), 0)
        places = torch.arange(len(frames), device=frames.device)[:, None] - backs
        return known[places.clamp_min(0)] * (backs <= positions[:, None])

    def factors(self, probabilities: Tensor, recent: Tensor) -> Tensor:
        """What the cache multiplies each frame's probability by, as (contexts, frames)."""
        counted = (recent > 0).float()
        weights = self.share * counted / (counted.sum(1, keepdim=True) + _HALF_TRUST)
        cached = torch.zeros_like(probabilities).scatter_add_(1, recent, weights)
        return cached / probabilities.clamp_min(1e-30) + (1 - weights.sum(1, keepdim=True))
