"""A softmax over every event, at a small part of the cost of listing them."""

import math

import torch
from torch import Tensor, nn

from allennlp_srl_tc.fes.space import EventSpace, EventVectors
from allennlp_srl_tc.layers.precision import bfloat16_if


class EventSoftmax(nn.Module):
    """p(event | u), where an event with frame f and combination c scores a_f + g_c + b_fc.

    Here a and g are linear in the context vector u. The denominator is therefore
    exp(a)ᵀ exp(B) exp(g). B is zero but for the pairs in the vocabulary, so exp(B) is a matrix of
    ones plus a sparse one.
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
        shifts = contexts.new_full((len(self.frame_bias),), -torch.inf).index_fill(0, needed, 0)
        [rest] = shifts.nonzero().T
        drawn = rest[torch.randperm(len(rest), device=rest.device)[:count]]
        shifts[drawn] = math.log(max(len(rest) / count, 1))
        [frames] = shifts.isfinite().nonzero().T
        return self._log_total(contexts, frames, (self.frame_bias + shifts)[frames])

    @torch.no_grad()
    def frame_probabilities(self, contexts: Tensor) -> Tensor:
        """p(frame | u, the event is no marker), of shape (contexts, frames)."""
        frames = torch.arange(len(self.frame_bias), device=contexts.device)
        _, weights = self._weights(contexts, frames, self.frame_bias)
        weights.index_fill_(0, self.space.markers, 0)
        return (weights / weights.sum(0)).T.contiguous()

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
        return log_scale + weights.sum(0).log()

    def _weights(self, contexts: Tensor, frames: Tensor, biases: Tensor) -> tuple[Tensor, Tensor]:
        """The log of a scale for each context and, divided by it, the summed weight of each frame's
        events, as (frames, contexts). The frames must be in order."""
        space, vectors = self.space, self.targets.frames.index_select(0, frames)
        # Rounding errors in this product average out over a denominator's terms.
        with bfloat16_if(self.training, contexts.device):
            a = vectors @ contexts.T
        a = a.float().add_(biases[:, None])
        aspects = self.targets.aspects @ contexts.T
        g = torch.addmm(self.combination_bias[:, None], space.features, aspects)
        a_top, g_top = a.detach().amax(0), g.detach().amax(0)
        a, g = a.sub_(a_top).exp_(), g.sub_(g_top).exp_()

        pair_frames, combinations = space.pairs // len(g), space.pairs % len(g)
        is_wanted = torch.zeros_like(space.is_marker).index_fill_(0, frames, True)
        [pairs] = is_wanted[pair_frames].nonzero().T
        sparse_part = nn.functional.embedding_bag(
            combinations[pairs],
            g,
            torch.searchsorted(pair_frames[pairs], frames),
            mode="sum",
            per_sample_weights=self.pair_bias.index_select(0, pairs).expm1(),
        )
        # A marker has no combination.
        kinds = nn.functional.one_hot(space.is_marker[frames].long(), 2).float()
        sums = sparse_part.addmm(kinds, torch.stack([g.sum(0), (-g_top).exp()]))
        return a_top + g_top, a * sums
