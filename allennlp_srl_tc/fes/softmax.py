"""An exact softmax over every event, at a small part of the cost of listing them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from allennlp_srl_tc.fes.space import EventSpace, EventVectors


class Normalizer(NamedTuple):
    """The log of the denominator for each of N contexts, and the parts that it was summed from.

    Up to a factor for each context, the events of frame f weigh `frames[f] * (plain + excess[f])`.
    """

    log_total: Tensor
    frames: Tensor
    plain: Tensor
    excess: Tensor


class EventSoftmax(nn.Module):
    """p(event | u), where an event with frame f and combination c scores a_f + g_c + b_fc.

    Here a and g are linear in the context vector u. The denominator is therefore
    exp(a)ᵀ exp(B) exp(g). B is zero but for the pairs in the vocabulary, so exp(B) is a matrix of
    ones, which gives a product of two sums, plus the sparse matrix expm1(B).
    """

    def __init__(self, space: EventSpace, width: int) -> None:
        super().__init__()
        self.space = space
        self.targets = EventVectors(space, width)
        combinations = len(space.features)
        # At first a marker is as likely as a frame with all of its combinations.
        self.frame_bias = nn.Parameter(space.is_marker * torch.tensor(float(combinations)).log())
        self.combination_bias = nn.Parameter(torch.zeros(combinations))
        self.pair_bias = nn.Parameter(torch.zeros(len(space.pairs)))

        frames, columns = space.pairs // combinations, space.pairs % combinations
        self._by_frame = _SparseMatrix(frames, columns, len(space.names))
        self._by_combination = _SparseMatrix(columns, frames, combinations)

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

    def normalizer(self, contexts: Tensor) -> Normalizer:
        frame_scores, combination_scores = self._marginal_scores(contexts)
        frame_top, combination_top = (
            frame_scores.detach().amax(0),
            combination_scores.detach().amax(0),
        )
        frames = frame_scores.sub_(frame_top).exp_()
        combinations = combination_scores.sub_(combination_top).exp_()

        # The sparse product's own backward pass is slow. Its transpose gives the gradient of the
        # combinations instead, in a term whose value is zero.
        excess = self.pair_bias.expm1()
        sparse = self._by_frame(excess, combinations.detach())
        paired = torch.linalg.vecdot(frames, sparse, dim=0)
        if combinations.requires_grad:
            mirrored = self._by_combination(excess.detach(), frames.detach())
            mirrored = torch.linalg.vecdot(combinations, mirrored, dim=0)
            paired = paired + (mirrored - mirrored.detach())

        is_marker = self.space.is_marker
        markers, others = torch.stack([is_marker, ~is_marker]).to(frames.dtype) @ frames
        plain = combinations.sum(0)
        tiny = torch.finfo(frames.dtype).tiny
        log_total = frame_top + torch.logaddexp(
            combination_top + (others * plain + paired).clamp_min(tiny).log(),
            markers.clamp_min(tiny).log(),
        )
        return Normalizer(log_total, frames, plain, sparse)

    def frame_probabilities(self, contexts: Tensor) -> Tensor:
        """p(frame | u, the event is no marker), of shape (contexts, frames)."""
        _, frames, plain, excess = self.normalizer(contexts)
        weights = frames * (plain + excess) * ~self.space.is_marker[:, None]
        return (weights / weights.sum(0)).T

    def table(self, context: Tensor) -> Tensor:
        """log p of every event for one context, as (frames, combinations). Markers use column 0."""
        frame_scores, combination_scores = self._marginal_scores(context[None])
        scores = frame_scores + combination_scores.T
        scores.view(-1)[self.space.pairs] += self.pair_bias
        scores[self.space.is_marker] = -torch.inf
        scores[self.space.is_marker, 0] = frame_scores[self.space.is_marker, 0]
        return scores - self.normalizer(context[None]).log_total

    def _marginal_scores(self, contexts: Tensor) -> tuple[Tensor, Tensor]:
        """a, as (frames, contexts), and g, as (combinations, contexts)."""
        aspects = self.targets.aspects @ contexts.T
        return (
            torch.addmm(self.frame_bias[:, None], self.targets.frames, contexts.T),
            torch.addmm(self.combination_bias[:, None], self.space.features, aspects),
        )


class _SparseMatrix(nn.Module):
    """Multiplies by a matrix whose entries stand at fixed rows and columns."""

    _order: Tensor
    _columns: Tensor
    _starts: Tensor

    def __init__(self, rows: Tensor, columns: Tensor, height: int) -> None:
        super().__init__()
        sorted_rows, order = rows.sort(stable=True)
        self.register_buffer("_order", order, persistent=False)
        self.register_buffer("_columns", columns[order], persistent=False)
        starts = torch.searchsorted(sorted_rows, torch.arange(height))
        self.register_buffer("_starts", starts, persistent=False)

    def forward(self, values: Tensor, dense: Tensor) -> Tensor:
        return nn.functional.embedding_bag(
            self._columns, dense, self._starts, mode="sum", per_sample_weights=values[self._order]
        )
