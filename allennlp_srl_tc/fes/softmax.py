"""A softmax over every event, at a small part of the cost of listing them."""

import math

import torch
from torch import Tensor, nn

from allennlp_srl_tc.fes.space import EventSpace, EventVectors
from allennlp_srl_tc.layers.precision import bfloat16_if


class EventSoftmax(nn.Module):
    """p(event | u), where an event with frame f and combination c scores a_f + g_c + b_fc.

    Here a and g are linear in the context vector u. The denominator is therefore
    exp(a)ᵀ exp(B) exp(g). B is zero but for the pairs in the vocabulary, so the combinations that
    are in no such pair can share one column.
    """

    _columns: Tensor
    _pair_frames: Tensor
    _pair_columns: Tensor

    def __init__(self, space: EventSpace, width: int) -> None:
        super().__init__()
        self.space = space
        self.targets = EventVectors(space, width)
        combinations = len(space.features)
        # At first a marker is as likely as a frame with all of its combinations.
        self.frame_bias = nn.Parameter(space.is_marker * torch.tensor(float(combinations)).log())
        self.combination_bias = nn.Parameter(torch.zeros(combinations))
        self.pair_bias = nn.Parameter(torch.zeros(len(space.pairs)))

        paired, pair_columns = (space.pairs % combinations).unique(return_inverse=True)
        self._paired = len(paired)
        for name, table in {
            "_columns": torch.cat([paired, _all_but(paired, combinations)]),
            "_pair_frames": space.pairs // combinations,
            "_pair_columns": pair_columns,
        }.items():
            self.register_buffer(name, table, persistent=False)

    def scores(self, contexts: Tensor, frames: Tensor, combinations: Tensor) -> Tensor:
        """One event's score for each context, before the denominator."""
        vectors = self.targets(self.space, frames, combinations)
        return (contexts * vectors).sum(dim=1) + self.biases(frames, combinations)

    def biases(self, frames: Tensor, combinations: Tensor) -> Tensor:
        keys, pairs = self.space.keys(frames, combinations), self.space.pairs
        places = torch.searchsorted(pairs, keys)
        is_listed = nn.functional.pad(pairs, (0, 1), value=-1)[places] == keys
        joint = nn.functional.pad(self.pair_bias, (0, 1))[places] * is_listed
        own = (self.combination_bias[combinations] + joint) * ~self.space.is_marker[frames]
        return self.frame_bias[frames] + own

    def log_total(self, contexts: Tensor) -> Tensor:
        """The log of the denominator, for each context."""
        frames = torch.arange(len(self.frame_bias), device=contexts.device)
        return self._log_total(contexts, frames, self.frame_bias)

    def sampled_log_total(self, contexts: Tensor, needed: Tensor, count: int) -> Tensor:
        """The same from the `needed` frames, and `count` others that stand in for the rest."""
        needed = needed.unique()
        rest = _all_but(needed, len(self.frame_bias))
        drawn = rest[torch.randperm(len(rest), device=rest.device)[:count]]
        frames = torch.cat([needed, drawn])
        log_weight = math.log(max(len(rest) / count, 1))
        shifts = nn.functional.pad(
            contexts.new_zeros(len(needed)), (0, len(drawn)), value=log_weight
        )
        return self._log_total(contexts, frames, self.frame_bias[frames] + shifts)

    @torch.no_grad()
    def frame_probabilities(self, contexts: Tensor) -> Tensor:
        """p(frame | u, the event is no marker), of shape (contexts, frames)."""
        frames = torch.arange(len(self.frame_bias), device=contexts.device)
        _, weights = self._weights(contexts, frames, self.frame_bias)
        weights.index_fill_(1, self.space.markers, 0)
        return weights / weights.sum(1, keepdim=True)

    def table(self, context: Tensor) -> Tensor:
        """log p of every event for one context, as (frames, combinations). Markers use column 0."""
        frame_scores = (
            self.targets.frames @ context + self.frame_bias - self.log_total(context[None])
        )
        aspect_scores = self.space.features @ (self.targets.aspects @ context)
        scores = frame_scores[:, None] + (aspect_scores + self.combination_bias)
        scores.view(-1)[self.space.pairs] += self.pair_bias
        markers = self.space.markers
        scores[markers] = -torch.inf
        scores[markers, 0] = frame_scores[markers]
        return scores

    def _log_total(self, contexts: Tensor, frames: Tensor, biases: Tensor) -> Tensor:
        log_scale, weights = self._weights(contexts, frames, biases)
        return log_scale + weights.sum(1).log()

    def _weights(self, contexts: Tensor, frames: Tensor, biases: Tensor) -> tuple[Tensor, Tensor]:
        """The log of a scale for each context and, divided by it, the summed weight of each frame's
        events, as (contexts, frames)."""
        a = self._product(contexts, self.targets.frames.index_select(0, frames)) + biases
        features, own = self.space.features[self._columns], self.combination_bias[self._columns]
        g = torch.addmm(own, contexts @ self.targets.aspects.T, features.T)
        a_top, g_top = a.detach().amax(1, keepdim=True), g.detach().amax(1, keepdim=True)
        paired, unpaired = (g - g_top).exp().tensor_split([self._paired], dim=1)
        # The last column is for markers, which have no combination.
        sums = torch.cat([paired, unpaired.sum(1, keepdim=True), (-g_top).exp()], dim=1)
        weights = (a - a_top).exp() * self._product(sums, self._factors(frames))
        return (a_top + g_top)[:, 0], weights

    def _factors(self, frames: Tensor) -> Tensor:
        """The rows of exp(B) for these frames, with the columns of `_weights`."""
        rows = frames.new_full((len(self.frame_bias),), -1)
        rows[frames] = torch.arange(len(frames), device=frames.device)
        [pairs] = (rows[self._pair_frames] >= 0).nonzero().T
        is_marker = self.space.is_marker[frames, None]
        plain = torch.cat([(~is_marker).expand(-1, self._paired + 1), is_marker], dim=1)
        places = rows[self._pair_frames[pairs]], self._pair_columns[pairs]
        return plain.float().index_put(places, self.pair_bias.index_select(0, pairs).exp())

    def _product(self, left: Tensor, right: Tensor) -> Tensor:
        """Rounding errors in these two products average out over a denominator's terms."""
        with bfloat16_if(self.training, left.device):
            return nn.functional.linear(left, right).float()


def _all_but(numbers: Tensor, count: int) -> Tensor:
    return numbers.new_ones(count).index_fill(0, numbers, 0).nonzero()[:, 0]
