"""A fair sample of the training data, in whatever order and however often that is seen."""

import heapq
from collections.abc import Iterable, Sequence

from allennlp_srl_tc.fes.indexing import Indexed

_SEQUENCES, _LONGEST = 256, 256


class SequenceSample:
    """Keeps the sequences with the least hashes. Those of numbers are the same in each run."""

    def __init__(self) -> None:
        self._kept: dict[int, Sequence[Indexed]] = {}

    def add(self, sequences: Iterable[Sequence[Indexed]]) -> None:
        self._kept.update((hash(tuple(own)), own[:_LONGEST]) for own in sequences)
        if len(self._kept) > 2 * _SEQUENCES:
            self._kept = dict(heapq.nsmallest(_SEQUENCES, self._kept.items()))

    @property
    def sequences(self) -> list[Sequence[Indexed]]:
        return [sequence for _, sequence in heapq.nsmallest(_SEQUENCES, self._kept.items())]
