"""From one batch of sentences to frames, whatever runs the network's stages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from allennlp_srl_tc.labeling.decoding import TagSet
from allennlp_srl_tc.labeling.frames import AUXILIARY, KINDS, PREDICATE_ROLE, PREDICATE_ROLES, Frame
from allennlp_srl_tc.labeling.lexicon import Lexicon, lemma_of
from allennlp_srl_tc.labeling.wordpieces import pad
from allennlp_srl_tc.runtime.runners import Array, Runner, as_numpy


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

    def frames(
        self, queries: Sequence[Query], word_mask: numpy.ndarray, encoded: Sequence[Array]
    ) -> list[list[Frame]]:
        """Takes the output of the `words` stage for these queries."""
        states, kind_scores = encoded[0], as_numpy(encoded[1])
        frames: list[list[Frame]] = [[] for _ in queries]
        rows, predicates = _find_predicates(queries, word_mask, kind_scores)
        if not len(rows):
            return frames
        kinds = kind_scores[rows, predicates, 1:].argmax(axis=1)
        found = [
            (row, predicate, queries[row].words[predicate], KINDS[kind])
            for row, predicate, kind in numpy.stack([rows, predicates, kinds], axis=1).tolist()
        ]
        candidates, _ = pad([self.lexicon.candidates(word, kind) for _, _, word, kind in found])
        sense_scores = as_numpy(self.senses(states, rows, predicates, candidates)[0]).tolist()

        # Auxiliaries take no arguments, and skipping them saves much of the role stage.
        full = kinds != KINDS.index(AUXILIARY)
        decoded = []
        if full.any():
            scores = as_numpy(self.roles(states, word_mask, rows[full], predicates[full])[0])
            decoded = self.tag_set.decode(scores, word_mask[rows[full]], predicates[full])

        remaining = iter(decoded)
        for (row, predicate, word, kind), candidate_scores in zip(found, sense_scores, strict=True):
            alone = ((PREDICATE_ROLE, predicate, predicate + 1),)
            spans = alone if kind == AUXILIARY else next(remaining)
            particles = [
                particle
                for role, start, end in spans
                if role in PREDICATE_ROLES
                for particle in queries[row].words[start + (start == predicate) : end]
            ]
            sense = self.lexicon.choose(word, kind, candidate_scores, particles)
            frames[row].append(Frame(predicate, spans, kind, lemma_of(sense), sense))
        return frames


def _find_predicates(
    queries: Sequence[Query], word_mask: numpy.ndarray, kind_scores: numpy.ndarray
) -> tuple[numpy.ndarray, ...]:
    any_kind = numpy.logaddexp.reduce(kind_scores[:, :, 1:], axis=2)
    is_predicate = (any_kind > kind_scores[:, :, 0]) & word_mask
    for row, query in enumerate(queries):
        if query.predicates is not None:
            is_predicate[row] = False
            is_predicate[row, list(query.predicates)] = True
    return tuple(numpy.ascontiguousarray(axis) for axis in is_predicate.nonzero())
