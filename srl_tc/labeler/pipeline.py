"""From one batch of sentences to frames, whatever runs the network's stages."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy

from srl_tc.frames.frame import AUXILIARY, KINDS, PREDICATE_ROLE, Frame
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.lexicon import Candidate, Lexicon, lemma_of
from srl_tc.labeler.wordpieces import EncoderInput, pad

# A numpy array, or a PyTorch tensor that stays on its device until it is needed.
Array = Any
Runner = Callable[..., Sequence[Array]]
STAGES = ("words", "roles", "senses")


def as_numpy(array: Array) -> numpy.ndarray:
    return array if isinstance(array, numpy.ndarray) else array.detach().cpu().numpy()


class Query(NamedTuple):
    """Words to label, with the positions of their predicates, or `None` to have those found."""

    words: tuple[str, ...]
    predicates: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Pipeline:
    """The network's three stages, with the tags and the lexicon that give their scores meaning."""

    words: Runner
    roles: Runner
    senses: Runner
    tag_set: TagSet
    lexicon: Lexicon

    def encode(self, sentences: Sequence[Sequence[str]], inputs: EncoderInput) -> Sequence[Array]:
        """Runs the `words` stage on these sentences, whose pieces are `inputs`."""
        return self.words(*inputs, pad([self.lexicon.hints(words) for words in sentences])[0])

    def frames(
        self, queries: Sequence[Query], word_mask: numpy.ndarray, encoded: Sequence[Array]
    ) -> list[list[Frame]]:
        """Takes the output of the `words` stage for these queries."""
        states, kind_scores = encoded[0], as_numpy(encoded[1])
        frames: list[list[Frame]] = [[] for _ in queries]
        chances = _predicate_chances(queries, word_mask, kind_scores)
        rows, predicates = map(numpy.ascontiguousarray, (chances > 0.5).nonzero())
        if not len(rows):
            return frames
        kinds = kind_scores[rows, predicates, 1:].argmax(axis=1)
        found = [
            *zip(
                rows.tolist(),
                predicates.tolist(),
                map(KINDS.__getitem__, kinds.tolist()),
                strict=True,
            )
        ]
        candidates = [self.lexicon.candidates(queries[r].words, p, kind) for r, p, kind in found]
        sense_scores, slots = self.senses(states, rows, predicates, *candidate_arrays(candidates))
        own_chances = chances[rows, predicates]

        # Auxiliaries take no arguments, and skipping them saves much of the role stage.
        full = numpy.flatnonzero(kinds != KINDS.index(AUXILIARY))
        decoded = []
        if len(full):
            rows, predicates = rows[full], predicates[full]
            scores, *summary = map(
                as_numpy, self.roles(states, word_mask, rows, predicates, slots[full])
            )
            decoded = self.tag_set.decode(scores, word_mask[rows], predicates, summary)

        remaining = iter(decoded)
        arguments = [
            (((PREDICATE_ROLE, at, at + 1),), (1.0,)) if kind == AUXILIARY else next(remaining)
            for _, at, kind in found
        ]
        sense_scores = as_numpy(sense_scores)
        senses, choices = [], sense_scores.argmax(axis=1).tolist()
        for number, (row, predicate, kind) in enumerate(found):
            options, spans = candidates[number], arguments[number][0]
            if options and self.lexicon.is_unopposed(options[choices[number]], spans, kind):
                senses.append(self.lexicon.senses[options[choices[number]].sense])
                continue
            scored = list(zip(options, sense_scores[number].tolist(), strict=False))
            sense = self.lexicon.choose(queries[row].words, Frame(predicate, spans, kind), scored)
            senses.append(sense)
            if options:
                choices[number] = [self.lexicon.senses[own.sense] for own in options].index(sense)

        odds = numpy.exp(sense_scores - sense_scores.max(axis=1, keepdims=True)).astype(float)
        # A guessed sense has no rivals, so only the predicate is in doubt.
        odds[[not options for options in candidates], 1:] = 0
        sure = (odds[numpy.arange(len(odds)), choices] / odds.sum(axis=1) * own_chances).round(2)
        for (row, predicate, kind), (spans, confidences), sense, chance in zip(
            found, arguments, senses, sure.tolist(), strict=True
        ):
            frames[row].append(
                Frame(predicate, spans, kind, lemma_of(sense), sense, confidences, chance)
            )
        return frames


def candidate_arrays(candidates: Sequence[Sequence[Candidate]]) -> tuple[numpy.ndarray, ...]:
    """The senses, fits and mask that the `senses` stage takes, each (predicates, candidates)."""
    sizes = numpy.fromiter(map(len, candidates), numpy.int64)
    mask = numpy.arange(max(sizes.max(), 1)) < sizes[:, None]
    flat = itertools.chain.from_iterable(itertools.chain.from_iterable(candidates))
    senses, fits = numpy.zeros((2, *mask.shape), numpy.int64)
    senses[mask], fits[mask] = numpy.fromiter(flat, numpy.int64).reshape(-1, 2).T
    return senses, fits, mask


def _predicate_chances(
    queries: Sequence[Query], word_mask: numpy.ndarray, kind_scores: numpy.ndarray
) -> numpy.ndarray:
    """For each word, the probability that it is a predicate. It is 0 or 1 where those are named."""
    odds = numpy.exp(kind_scores - kind_scores.max(axis=2, keepdims=True))
    chances = (1 - odds[:, :, 0] / odds.sum(axis=2)) * word_mask
    for row, query in enumerate(queries):
        if query.predicates is not None:
            chances[row] = 0
            chances[row, list(query.predicates)] = 1
    return chances
