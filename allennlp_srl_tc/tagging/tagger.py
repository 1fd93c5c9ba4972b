"""Role tags for each word of a text."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path

from overrides import overrides

from allennlp_srl_tc.tagging.supplied import SuppliedFrames
from srl_tc.files.errors import error_at
from srl_tc.frames.frame import Frame, Span, bio_tags, check_kinds, choose_layers, spans_to_tags
from srl_tc.jobs.memo import Memo
from srl_tc.labeler.frame_cache import FrameCache, Sentence
from srl_tc.labeler.labeler import Labeler
from srl_tc.labeler.pipeline import Query
from srl_tc.text.sentences import split_sentences

# Lists of frames. Those of one list do not overlap, and give each word one tag.
Layers = list[list[Frame]]

_REMEMBERED_SENTENCES = 50_000


class Tagger(ABC):
    """A source of tags. `for_data_set` is false for the texts of a prediction."""

    @abstractmethod
    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        """Every tag that can be given."""

    @abstractmethod
    def layers(self, texts: Sequence[Sequence[str]], for_data_set: bool) -> list[Layers]:
        """Equally many layers for each text."""

    def to_tags(self, spans: list[Span], length: int) -> list[str]:
        return spans_to_tags(spans, length)


class RoleTagger(Tagger):
    """Gives each text the spans of each sentence's longest frames, the paper's choice first.

    Data sets go through the supplied frames and the cache. Texts that come for a prediction go
    straight to the labeler: an archive holds no supplied frames, and they leave nothing on disk.
    """

    def __init__(
        self,
        labeler: Labeler,
        kinds: Iterable[str],
        max_frames: int,
        cache_directory: Path | None,
        frame_files: Sequence[str],
        label_missing: bool,
    ) -> None:
        self._labeler = labeler
        self._kinds = check_kinds(kinds)
        self._max_frames = max_frames
        self._cache = FrameCache(labeler, cache_directory) if cache_directory else None
        self._frame_files = frame_files
        self._label_missing = label_missing
        self._remembered: Memo[Sentence, Layers] = Memo(limit=_REMEMBERED_SENTENCES)
        self._labeled: Memo[Sentence, list[Frame]] = Memo(limit=_REMEMBERED_SENTENCES)

    @overrides
    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        supplied = self._supplied.roles if for_data_set else ()
        return tuple(bio_tags(sorted({*self._labeler.engine.roles, *supplied})))

    @overrides
    def layers(self, texts: Sequence[Sequence[str]], for_data_set: bool) -> list[Layers]:
        supplied = self._supplied if for_data_set and self._frame_files else None
        results: list[Layers] = []
        unlabeled: list[tuple[Layers, int, Sentence]] = []
        for words in texts:
            whole = supplied.layers(words) if supplied else None
            results.append(whole or [[] for _ in range(self._max_frames)])
            for start, end in split_sentences(words) if whole is None else ():
                unlabeled.append((results[-1], start, tuple(words[start:end])))

        sentences = list(dict.fromkeys(sentence for _, _, sentence in unlabeled))
        found = self._look_up(sentences, supplied) if supplied else {}
        missing = [words for words in sentences if words not in found]
        found |= self._remembered.many(missing, partial(self._label, for_data_set=for_data_set))
        for result, offset, sentence in unlabeled:
            positions = range(offset, offset + len(sentence))
            for layer, frames in zip(result, found[sentence], strict=True):
                layer += [frame.moved(positions) for frame in frames] if offset else frames
        return results

    def sentences(
        self, texts: Sequence[Sequence[str]], for_data_set: bool
    ) -> list[list[tuple[Sentence, list[Frame]]]]:
        """The sentences of each text, with all of the labeler's frames."""
        parts = [[tuple(words[a:b]) for a, b in split_sentences(words)] for words in texts]
        found = self._frames(itertools.chain.from_iterable(parts), for_data_set)
        return [[(sentence, found[sentence]) for sentence in own] for own in parts]

    @cached_property
    def _supplied(self) -> SuppliedFrames:
        return SuppliedFrames(self._frame_files, self._kinds, self._max_frames)

    def _look_up(
        self, sentences: list[Sentence], supplied: SuppliedFrames
    ) -> dict[Sentence, Layers]:
        found = {}
        for sentence in sentences:
            layers = supplied.layers(sentence)
            if layers is not None:
                found[sentence] = layers
            elif not self._label_missing:
                raise error_at(
                    ", ".join(self._frame_files),
                    None,
                    f"no frames for {' '.join(sentence)!r:.200}; supply them, or set "
                    "label_missing to have the labeler fill the gaps",
                )
        return found

    def _label(self, sentences: list[Sentence], for_data_set: bool) -> Iterator[Layers]:
        for words, frames in self._frames(sentences, for_data_set).items():
            yield choose_layers(frames, [(0, len(words))], self._kinds, self._max_frames)

    def _frames(self, sentences: Iterable[Sentence], for_data_set: bool) -> dict:
        if for_data_set and self._cache:
            return self._labeled.many(sentences, self._cache.frames)
        return self._labeled.many(sentences, lambda new: self._labeler.frames([*map(Query, new)]))
