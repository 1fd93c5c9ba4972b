"""An exact softmax over every event, at a small part of the cost of listing them."""

from typing import Any

import torch
from torch import Tensor, nn

from allennlp_srl_tc.fes.space import EventSpace, EventVectors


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

    def log_total(self, contexts: Tensor) -> Tensor:
        """The log of the denominator, for each context."""
        return _LogTotal.apply(self, *self._marginal_scores(contexts), self.pair_bias)

    def frame_probabilities(self, contexts: Tensor) -> Tensor:
        """p(frame | u, the event is no marker), of shape (contexts, frames)."""
        with torch.no_grad():
            *_, weights = self._weights(*self._marginal_scores(contexts), self.pair_bias.expm1())
        weights.index_fill_(0, self.space.markers, 0)
        return (weights / weights.sum(0)).T

    def table(self, context: Tensor) -> Tensor:
        """log p of every event for one context, as (frames, combinations). Markers use column 0."""
        frame_scores, combination_scores = self._marginal_scores(context[None])
        frame_scores = frame_scores - self.log_total(context[None])
        scores = frame_scores + combination_scores.T
        scores.view(-1)[self.space.pairs] += self.pair_bias
        markers = self.space.markers
        scores[markers] = -torch.inf
        scores[markers, 0] = frame_scores[markers, 0]
        return scores

    def _marginal_scores(self, contexts: Tensor) -> tuple[Tensor, Tensor]:
        """a, as (frames, contexts), and g, as (combinations, contexts)."""
        aspects = self.targets.aspects @ contexts.T
        return (
            torch.addmm(self.frame_bias[:, None], self.targets.frames, contexts.T),
            torch.addmm(self.combination_bias[:, None], self.space.features, aspects),
        )

    def _weights(self, a: Tensor, g: Tensor, excess: Tensor) -> tuple[Tensor, ...]:
        """The log of a scale for each context and, divided by it: exp(a), exp(g), and the summed
        weight of each frame's events. It overwrites a and g, since fresh memory is slow to get."""
        frame_top, combination_top = a.amax(0), g.amax(0)
        frames, combinations = a.sub_(frame_top).exp_(), g.sub_(combination_top).exp_()
        weights = self._by_frame(excess, combinations).add_(combinations.sum(0))
        weights[self.space.markers] = (-combination_top).exp()
        return frame_top + combination_top, frames, combinations, weights.mul_(frames)


class _LogTotal(torch.autograd.Function):
    """Its gradients are marginal probabilities, which take half the time that autograd would."""

    @staticmethod
    def forward(saved: Any, softmax: EventSoftmax, a: Tensor, g: Tensor, b: Tensor) -> Tensor:
        log_scale, frames, combinations, weights = softmax._weights(
            a.detach(), g.detach(), b.expm1()
        )
        total = weights.sum(0)
        saved.softmax = softmax
        saved.save_for_backward(frames, combinations, weights, total, b)
        return log_scale + total.log()

    @staticmethod
    def backward(saved: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        frames, combinations, weights, total, b = saved.saved_tensors
        softmax, share = saved.softmax, gradients[0] / total
        scaled = combinations * share
        with torch.enable_grad():
            excess = b.detach().expm1().requires_grad_()
            # PyTorch 1.12 fails unless both inputs could have a gradient.
            product = softmax._by_combination(excess, frames.detach().requires_grad_())
        [pairs] = torch.autograd.grad(product, excess, scaled)
        plain = (~softmax.space.is_marker).to(frames.dtype) @ frames
        return None, weights.mul_(share), product.detach().add_(plain).mul_(scaled), pairs * b.exp()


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
