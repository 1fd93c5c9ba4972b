"""From one batch of sentences to frames, whatever runs the network's stages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from allennlp_srl_tc.labeling.decoding import Decoded, TagSet
from allennlp_srl_tc.labeling.frames import AUXILIARY, KINDS, PREDICATE_ROLE, Frame
from allennlp_srl_tc.labeling.lexicon import Candidate, Lexicon, lemma_of
from allennlp_srl_tc.labeling.wordpieces import EncoderInput, pad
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

    def encode(self, sentences: Sequence[Sequence[str]], inputs: EncoderInput) -> Sequence[Array]:
        """Runs the `words` stage on these sentences, whose pieces are `inputs`."""
        return self.words(*inputs, pad([self.lexicon.hints(words) for words in sentences])[0])

    def score_senses(
        self,
        states: Array,
        rows: numpy.ndarray,
        predicates: numpy.ndarray,
        candidates: Sequence[Sequence[Candidate]],
    ) -> Sequence[Array]:
        """Runs the `senses` stage, which gives scores, and the slots for the `roles` stage."""
        senses, mask = pad([[candidate.sense for candidate in own] for own in candidates])
        fits, _ = pad([[candidate.fit for candidate in own] for own in candidates])
        return self.senses(states, rows, predicates, senses, fits, mask)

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
            (row, predicate, KINDS[kind])
            for row, predicate, kind in numpy.stack([rows, predicates, kinds], axis=1).tolist()
        ]
        candidates = [self.lexicon.candidates(queries[r].words, p, kind) for r, p, kind in found]
        sense_scores, slots = self.score_senses(states, rows, predicates, candidates)

        # Auxiliaries take no arguments, and skipping them saves much of the role stage.
        full = numpy.flatnonzero(kinds != KINDS.index(AUXILIARY))
        decoded = []
        if len(full):
            rows, predicates = rows[full], predicates[full]
            scores = as_numpy(self.roles(states, word_mask, rows, predicates, slots[full])[0])
            decoded = self.tag_set.decode(scores, word_mask[rows], predicates)

        remaining = iter(decoded)
        entries = zip(found, candidates, as_numpy(sense_scores).tolist(), strict=True)
        for (row, predicate, kind), options, option_scores in entries:
            if kind == AUXILIARY:
                spans, confidences = Decoded(((PREDICATE_ROLE, predicate, predicate + 1),), (1.0,))
            else:
                spans, confidences = next(remaining)
            scored = list(zip(options, option_scores, strict=False))
            sense = self.lexicon.choose(queries[row].words, Frame(predicate, spans, kind), scored)
            frames[row].append(Frame(predicate, spans, kind, lemma_of(sense), sense, confidences))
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
