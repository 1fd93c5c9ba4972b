"""One role tag for each word of a text."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from allennlp_srl_tc.labeling.cache import FrameCache, Sentence
from allennlp_srl_tc.labeling.frames import Span, bio_tags, check_kinds, choose_spans
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.pipeline import Query
from allennlp_srl_tc.tagging.supplied import SuppliedFrames
from allennlp_srl_tc.text.files import error_at
from allennlp_srl_tc.text.sentences import split_sentences

_REMEMBERED_SENTENCES = 50_000


class RoleTagger:
    """Gives each text the spans of one frame in each of its sentences, by the paper's rule.

    Data sets go through the supplied frames and the cache. Texts that come for a prediction go
    straight to the labeler: an archive holds no supplied frames, and they leave nothing on disk.
    """

    def __init__(
        self,
        labeler: Labeler,
        kinds: Iterable[str],
        cache_directory: Path | None,
        frame_files: Sequence[str],
        label_missing: bool,
    ) -> None:
        self._labeler = labeler
        self._kinds = check_kinds(kinds)
        self._cache = FrameCache(labeler, cache_directory) if cache_directory else None
        self._frame_files = frame_files
        self._label_missing = label_missing
        self._remembered: dict[Sentence, list[Span]] = {}

    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        """Every tag that can be given."""
        supplied = self._supplied.roles if for_data_set else ()
        return tuple(bio_tags(sorted({*self._labeler.engine.roles, *supplied})))

    def spans(self, texts: Sequence[Sequence[str]], for_data_set: bool) -> list[list[Span]]:
        supplied = self._supplied if for_data_set and self._frame_files else None
        results: list[list[Span]] = []
        unlabeled: list[tuple[list[Span], int, Sentence]] = []
        for words in texts:
            whole = supplied.spans(words) if supplied else None
            results.append(list(whole or ()))
            for start, end in split_sentences(words) if whole is None else ():
                unlabeled.append((results[-1], start, tuple(words[start:end])))

        sentences = list(dict.fromkeys(sentence for _, _, sentence in unlabeled))
        found = self._look_up(sentences, supplied) if supplied else {}
        found |= self._label([words for words in sentences if words not in found], for_data_set)
        for result, offset, sentence in unlabeled:
            result += [(role, start + offset, end + offset) for role, start, end in found[sentence]]
        return results

    @cached_property
    def _supplied(self) -> SuppliedFrames:
        return SuppliedFrames(self._frame_files, self._kinds)

    def _look_up(
        self, sentences: list[Sentence], supplied: SuppliedFrames
    ) -> dict[Sentence, list[Span]]:
        found = {}
        for sentence in sentences:
            spans = supplied.spans(sentence)
            if spans is not None:
                found[sentence] = spans
            elif not self._label_missing:
                raise error_at(
                    ", ".join(self._frame_files),
                    None,
                    f"no frames for {' '.join(sentence)!r:.200}; supply them, or set "
                    "label_missing to have the labeler fill the gaps",
                )
        return found

    def _label(self, sentences: list[Sentence], for_data_set: bool) -> dict[Sentence, list[Span]]:
        if len(self._remembered) > _REMEMBERED_SENTENCES:
            self._remembered = {}
        known = self._remembered
        new = [words for words in sentences if words not in known]
        if new and for_data_set and self._cache:
            results = self._cache.frames(new)
        else:
            results = self._labeler.frames([Query(words) for words in new])
        for words, frames in zip(new, results, strict=True):
            known[words] = choose_spans(frames, [(0, len(words))], self._kinds)
        return {words: known[words] for words in sentences}
