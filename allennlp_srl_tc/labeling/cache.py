"""Frames on disk, by labeler and sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp_srl_tc.labeling.frames import Frame
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.pipeline import Query
from allennlp_srl_tc.runtime.text_cache import TextCache

Sentence = tuple[str, ...]


class FrameCache:
    """Labels only the sentences that this labeler, with this code and precision, has not seen."""

    def __init__(self, labeler: Labeler, directory: Path) -> None:
        self._labeler = labeler
        self._cache = TextCache(directory)

    def frames(self, sentences: Sequence[Sentence]) -> list[list[Frame]]:
        found = self._cache.values(
            self._labeler.identity, sentences, lambda new: self._labeler.frames([*map(Query, new)])
        )
        return [[_from_json(*frame) for frame in frames] for frames in found]


def _from_json(predicate: int, spans: list[Any], *rest: Any) -> Frame:
    *names, confidences = rest
    return Frame._make([predicate, tuple(map(tuple, spans)), *names, tuple(confidences)])
