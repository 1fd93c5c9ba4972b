"""Picks the sentences that a student has most to learn from, where its teacher's time is short."""

from collections.abc import Iterator, Sequence

from more_itertools import chunked

from srl_tc.labeler.labeler import Labeler
from srl_tc.labeler.pipeline import Query

# What a sentence costs beyond its words. Without it, the shortest would all be picked.
_EXTRA_WORDS = 4


def most_doubtful(student: Labeler, lines: Sequence[str], count: int) -> list[str]:
    """The lines with the most expected errors for their length, in their own order."""
    doubts = [*_doubts(student, lines)]
    ranked = sorted(range(len(lines)), key=doubts.__getitem__, reverse=True)
    return [lines[number] for number in sorted(ranked[:count])]


def _doubts(student: Labeler, lines: Sequence[str]) -> Iterator[float]:
    for group in chunked(lines, 4096):
        queries = [Query(tuple(line.split("\t"))) for line in group]
        for query, frames in zip(queries, student.engine(queries), strict=True):
            errors = sum(1 - chance for frame in frames for chance in frame.confidences)
            yield errors / (len(query.words) + _EXTRA_WORDS)
