"""Frames on disk, by labeler and sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from srl_tc.frames.frame import Frame
from srl_tc.jobs.text_cache import TextCache
from srl_tc.labeler.labeler import Labeler
from srl_tc.labeler.pipeline import Query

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
    *names, confidences, confidence = rest
    return Frame._make(
        [predicate, tuple(map(tuple, spans)), *names, tuple(confidences), confidence]
    )
