"""Frames that the user brings, in place of the labeler's."""

import itertools
from collections.abc import Collection, Iterable, Sequence

from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import Annotated, Span, choose_layers
from allennlp_srl_tc.tagging.alignment import owners_by_characters, project, squeeze
from allennlp_srl_tc.text.files import PathLike
from allennlp_srl_tc.text.sentences import split_sentences


class SuppliedFrames:
    """Finds a text by its characters, so the file may split words otherwise than the reader."""

    def __init__(self, paths: Iterable[PathLike], kinds: Collection[str], max_frames: int) -> None:
        self.roles: set[str] = set()
        self._texts: dict[str, dict[tuple[str, ...], list[list[Span]]]] = {}
        for path in paths:
            for text in read_corpus(path):
                layers = choose_layers(text.frames, _sentences(text), kinds, max_frames)
                spellings = self._texts.setdefault(squeeze("".join(text.words)), {})
                spellings.setdefault(tuple(text.words), layers)
                self.roles.update(role for frame in text.frames for role, _, _ in frame.spans)

    def layers(self, tokens: Sequence[str]) -> list[list[Span]] | None:
        """The chosen spans over these tokens, or `None` if the text was not supplied."""
        spellings = self._texts.get(squeeze("".join(tokens)))
        if spellings is None:
            return None
        if tuple(tokens) in spellings:
            return spellings[tuple(tokens)]
        words, layers = next(iter(spellings.items()))
        owners = owners_by_characters(words, tokens)
        return [project(spans, owners) for spans in layers]


def _sentences(text: Annotated) -> list[tuple[int, int]]:
    """A supplied frame knows better than our rules: no sentence ends inside one."""
    reaches = [(frame.spans[0][1], frame.spans[-1][2]) for frame in text.frames if frame.spans]
    inside = {position for first, after in reaches for position in range(first + 1, after)}
    starts = [start for start, _ in split_sentences(text.words) if start not in inside]
    return list(itertools.pairwise([*starts, len(text.words)]))
