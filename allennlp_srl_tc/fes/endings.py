"""Scores for the endings of a story. The highest wins."""

from collections.abc import Sequence

import torch
from allennlp.common import Registrable
from overrides import overrides
from torch import Tensor

from allennlp_srl_tc.events.event import NEUTRAL
from allennlp_srl_tc.fes.indexing import (
    COMBINATIONS,
    UNKNOWN_FRAME,
    Indexed,
    Sequences,
)
from allennlp_srl_tc.fes.network import EventNetwork

# Sums that differ by less are equal but for rounding.
_TIE = 1e-4
_NO_EVENT = Indexed(UNKNOWN_FRAME, COMBINATIONS.index((None, None, (NEUTRAL, NEUTRAL))))


class EndingScorer(Registrable):
    default_implementation = "likelihood_ratio"

    def __call__(self, network: EventNetwork, stories: Sequence[Sequences]) -> list[Tensor]:
        """A score for each ending of each story."""
        raise NotImplementedError


@EndingScorer.register("likelihood_ratio")
class LikelihoodRatio(EndingScorer):
    """How much likelier the story makes all of an ending's events. With no event, it scores zero.

    # Parameters

    word_weight : The weight of the same ratio for the events' words, if the model has words.
    """

    def __init__(self, word_weight: float = 0.5) -> None:
        self._word_weight = word_weight

    @overrides
    def __call__(self, network: EventNetwork, stories: Sequence[Sequences]) -> list[Tensor]:
        pairs = [(story.events, ending) for story in stories for ending in story.endings]
        sizes = [len(ending) for _, ending in pairs]
        ratios = torch.zeros(0)
        if any(sizes):
            events, words = network.log_ratios(network.encode_endings(pairs))
            ratios = (events + self._word_weight * words).cpu()
        scores = [own.sum() for own in ratios.split(sizes)]
        return list(torch.stack(scores).split([len(story.endings) for story in stories]))


class _PaperScorer(EndingScorer):
    """Starts from log p(an ending's first frame | the last t events), for t up to `longest`.

    Without `biases` it leaves out the terms that say how common that event is in any context. They
    differ more between two endings than the context's term does, and so hide it.
    """

    def __init__(self, longest: int = 12, biases: bool = True) -> None:
        self._longest, self._biases = longest, biases

    def decide(self, features: Tensor) -> Tensor:
        """From (values of t, endings) to a score for each ending."""
        raise NotImplementedError

    @overrides
    def __call__(self, network: EventNetwork, stories: Sequence[Sequences]) -> list[Tensor]:
        is_marker = network.space.marks
        pairs, sizes = [], []
        for story in stories:
            firsts = [
                next((event for event in ending if not is_marker[event.frame]), _NO_EVENT)
                for ending in story.endings
            ]
            lengths = range(1, max(min(len(story.events), self._longest), 1) + 1)
            pairs += [(story.events[-t:], [event]) for t in lengths for event in firsts]
            sizes.append(len(lengths) * len(firsts))
        encoded = network.encode_endings(pairs)
        features = network.log_probabilities(encoded)
        if not self._biases:
            features = features - network.softmax.biases(encoded.frames, encoded.combinations)
        return [
            self.decide(own.view(-1, len(story.endings)))
            for own, story in zip(features.cpu().split(sizes), stories, strict=True)
        ]


@EndingScorer.register("most_informative")
class MostInformative(_PaperScorer):
    """The paper's "S.": the context length at which the best ending leads by most."""

    @overrides
    def decide(self, features: Tensor) -> Tensor:
        best = features.topk(min(2, features.size(1))).values
        return features[(best[:, 0] - best[:, -1]).argmax()]


@EndingScorer.register("majority_vote")
class MajorityVote(_PaperScorer):
    """The paper's "M.V.": each context length has a vote, which ties split."""

    @overrides
    def decide(self, features: Tensor) -> Tensor:
        return credit(features).sum(dim=0)


def credit(scores: Tensor) -> Tensor:
    """One for the highest score of the last dimension, shared equally among ties."""
    winners = scores >= scores.amax(dim=-1, keepdim=True) - _TIE
    return winners / winners.sum(dim=-1, keepdim=True)
