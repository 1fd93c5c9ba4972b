"""From tag scores to spans: Viterbi over words, for a whole batch of predicates at once."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy

from srl_tc.frames.frame import CORE_ROLES, PREDICATE_ROLE, Span, bio_tags

_NEARLY_SURE = 1 - 1e-4


class Decoded(NamedTuple):
    """One frame's spans, and the chance that each is right."""

    spans: tuple[Span, ...]
    confidences: tuple[float, ...]


class TagSet:
    """Numbers the tags as `bio_tags` orders them: 0 is `O`, then the `B-` and the `I-` block.

    Decoding drops an argument whose confidence is under `min_confidence`. That is the probability
    of its weakest tag or of its end, or else a logistic function of `span_evidence`, whose weights
    are `calibration`.
    """

    confidence_digits = 2

    def __init__(
        self,
        roles: Sequence[str],
        min_confidence: float = 0.0,
        calibration: Sequence[float] | None = None,
    ) -> None:
        self.min_confidence, self.calibration = min_confidence, calibration
        self.roles = sorted({*roles, PREDICATE_ROLE})
        self.tags = bio_tags(self.roles)
        self._begin = {role: number for number, role in enumerate(self.roles, start=1)}
        core = [number for role, number in self._begin.items() if role in CORE_ROLES]
        self._core_begins = numpy.array(core, numpy.int64)

    def encode(self, frames: Sequence[Sequence[Span]], length: int) -> numpy.ndarray:
        """Tag numbers of shape (frames, length). A role outside the set is left as `O`."""
        numbers = numpy.zeros((len(frames), length), numpy.int64)
        for row, spans in zip(numbers, frames, strict=True):
            for role, start, end in spans:
                if begin := self._begin.get(role):
                    row[start:end] = begin + len(self.roles)
                    row[start] = begin
        return numbers

    def decode(
        self,
        scores: numpy.ndarray,
        mask: numpy.ndarray,
        predicates: numpy.ndarray,
        summary: Sequence[numpy.ndarray] = (),
    ) -> list[Decoded]:
        """Valid spans in which `V` starts at the predicate alone and no core role starts twice.

        `scores` is (frames, words, tags) and gets overwritten, `mask` is (frames, words), and
        `predicates` is (frames,). `summary` is each word's best tag and the log of its softmax's
        denominator, both without `B-V`, if the network has worked them out.
        """
        rows = numpy.arange(len(scores))
        begin_predicate = self._begin[PREDICATE_ROLE]
        scores[:, :, begin_predicate] = -numpy.inf
        likeliest, log_totals = summary or (scores.argmax(2), numpy.logaddexp.reduce(scores, 2))
        scores[rows, predicates] = -numpy.inf
        scores[rows, predicates, begin_predicate] = 0
        scores[~mask, 1:] = -numpy.inf
        likeliest[rows, predicates], log_totals[rows, predicates] = begin_predicate, 0
        likeliest[~mask], log_totals[~mask] = 0, scores[~mask, 0]
        paths = self._paths_without_repeats(scores, best_paths(scores, likeliest))
        return self._spans(paths, scores, log_totals.ravel())

    def _paths_without_repeats(self, scores: numpy.ndarray, paths: numpy.ndarray) -> numpy.ndarray:
        """Where a core role starts twice, bans the start that costs less to lose, and goes on."""
        rows = numpy.arange(len(paths))
        while True:
            starts = paths[rows, None, :] == self._core_begins[:, None]
            repeated = starts.sum(axis=2) > 1
            faulty = numpy.flatnonzero(repeated.any(axis=1))
            if not len(faulty):
                return paths
            rows, roles, each = (
                rows[faulty],
                repeated[faulty].argmax(axis=1),
                numpy.arange(len(faulty)),
            )
            so_far = starts[faulty, roles].cumsum(axis=1)
            options = numpy.stack([scores[rows]] * 2)
            for option, nth in zip(options, (1, 2), strict=True):
                option[each, (so_far == nth).argmax(axis=1), self._core_begins[roles]] = -numpy.inf
            found = best_paths(options.reshape(-1, *scores.shape[1:])).reshape(2, len(rows), -1)
            totals = numpy.take_along_axis(options, found[..., None], axis=3).sum(axis=(2, 3))
            better = totals.argmax(axis=0)
            scores[rows], paths[rows] = options[better, each], found[better, each]

    def _spans(
        self, paths: numpy.ndarray, scores: numpy.ndarray, log_totals: numpy.ndarray
    ) -> list[Decoded]:
        """Works on all rows laid end to end. No span runs into the next, which starts anew."""
        count, length = paths.shape
        tags, words = paths.ravel(), numpy.arange(paths.size)
        scores = scores.reshape(paths.size, -1)

        def chance(word: numpy.ndarray, tag: numpy.ndarray) -> numpy.ndarray:
            return numpy.exp(scores[word, tag] - log_totals[word]).clip(max=1)

        breaks = numpy.flatnonzero(tags <= len(self.roles))
        weakest = numpy.minimum.reduceat(chance(words, tags), breaks)
        begins, ends = tags[breaks], numpy.append(breaks[1:], paths.size)
        begins, breaks, ends, weakest = (own[begins > 0] for own in (begins, breaks, ends, weakest))
        goes_on = chance(ends % paths.size, begins + len(self.roles)) * (ends % length > 0)
        confidences = numpy.minimum(weakest, 1 - goes_on)
        if self.calibration is not None:
            is_core = (begins[:, None] == self._core_begins).any(axis=1)
            evidence = span_evidence(confidences, ends - breaks, is_core)
            # A matrix product would wake threads that then spin beside the network's.
            confidences = logistic((evidence * self.calibration).sum(axis=1))
        is_predicate = begins == self._begin[PREDICATE_ROLE]
        kept = (confidences >= self.min_confidence) | is_predicate

        begins, breaks, ends = begins[kept], breaks[kept], ends[kept]
        rows, firsts = numpy.divmod(breaks, length)
        roles = map(self.roles.__getitem__, (begins - 1).tolist())
        spans = tuple(zip(roles, firsts.tolist(), (firsts + ends - breaks).tolist(), strict=True))
        # Further digits would show the rounding of each batch.
        rounded = tuple(confidences[kept].astype(float).round(self.confidence_digits).tolist())
        edges = itertools.pairwise(rows.searchsorted(numpy.arange(count + 1)).tolist())
        return [Decoded(spans[start:end], rounded[start:end]) for start, end in edges]


def logistic(values: numpy.ndarray) -> numpy.ndarray:
    return (1 + numpy.tanh(values / 2)) / 2


def span_evidence(
    weakest: numpy.ndarray, lengths: numpy.ndarray, is_core: numpy.ndarray
) -> numpy.ndarray:
    """What tells whether a span is right, as an array of shape (spans, 4)."""
    weakest = weakest.clip(1 - _NEARLY_SURE, _NEARLY_SURE)
    sureness = numpy.log(weakest / (1 - weakest))
    return numpy.stack([sureness, numpy.log(lengths), is_core, numpy.ones(len(lengths))], axis=1)


def best_paths(scores: numpy.ndarray, likeliest: numpy.ndarray | None = None) -> numpy.ndarray:
    """For scores of shape (rows, words, tags), the valid BIO path with the highest sum.

    `likeliest` is their `argmax`, if the caller has it already, and gets overwritten.
    """
    roles = scores.shape[2] // 2
    paths = scores.argmax(axis=2) if likeliest is None else likeliest
    # Where each word's best tag already makes a valid path, no other path can beat it.
    previous = numpy.zeros_like(paths)
    previous[:, 1:] = paths[:, :-1]
    invalid = ((paths > roles) & (previous != paths) & (previous != paths - roles)).any(axis=1)
    if invalid.any():
        paths[invalid] = _viterbi(scores[invalid], roles)
    return paths


def _viterbi(scores: numpy.ndarray, roles: int) -> numpy.ndarray:
    """`O` and `B-x` follow anything and `I-x` follows two tags, so a step is linear in the tags."""
    # As (words, tags, rows), each step works on long runs of memory.
    best = scores.transpose(1, 2, 0).copy()
    free, begin, inside = best[:, : roles + 1], best[:, 1 : roles + 1], best[:, roles + 1 :]
    inside[0] = -numpy.inf
    for before, begun, continued, now_free, now_inside in zip(
        best, begin, inside, free[1:], inside[1:], strict=False
    ):
        now_free += numpy.maximum.reduce(before)
        now_inside += numpy.maximum(begun, continued)

    # For each tag of the next word, the best tag of this one.
    paths = best.argmax(axis=1)
    sources = numpy.empty(best.shape, numpy.int16)
    sources[:, : roles + 1] = paths[:, None]
    begins = numpy.arange(1, roles + 1, dtype=numpy.int16)[:, None]
    sources[:, roles + 1 :] = begins + numpy.int16(roles) * (inside > begin)
    rows = numpy.arange(len(scores))
    for position in range(len(best) - 2, -1, -1):
        paths[position] = sources[position, paths[position + 1], rows]
    return paths.T
