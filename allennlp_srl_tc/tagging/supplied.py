"""Frames that the user brings, in place of the labeler's."""

import itertools
from collections.abc import Collection, Iterable, Sequence

from allennlp_srl_tc.tagging.segments import owners_by_characters, squeeze
from srl_tc.files.paths import PathLike
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Frame, choose_layers, projected
from srl_tc.text.sentences import BLANK_LINE, split_sentences


class SuppliedFrames:
    """Finds a text by its characters, so the file may split words otherwise than the reader."""

    def __init__(self, paths: Iterable[PathLike], kinds: Collection[str], max_frames: int) -> None:
        self.roles: set[str] = set()
        self._kinds, self._max_frames = kinds, max_frames
        self._texts: dict[str, dict[tuple[str, ...], Sequence[Frame]]] = {}
        for path in paths:
            for text in read_corpus(path):
                spellings = self._texts.setdefault(squeeze("".join(text.words)), {})
                spellings.setdefault(tuple(text.words), text.frames)
                self.roles.update(role for frame in text.frames for role, _, _ in frame.spans)

    def layers(self, tokens: Sequence[str]) -> list[list[Frame]] | None:
        """The chosen frames over these tokens, or `None` if the text was not supplied."""
        spellings = self._texts.get(squeeze("".join(tokens)))
        if spellings is None:
            return None
        words = tuple(tokens) if tuple(tokens) in spellings else next(iter(spellings))
        owners = (
            range(len(words)) if words == tuple(tokens) else owners_by_characters(words, tokens)
        )
        # Only the reader's tokens show where the text had a blank line.
        paragraphs = [owners[n] for n, token in enumerate(tokens) if token == BLANK_LINE]
        sentences = _sentences(words, spellings[words], paragraphs)
        layers = choose_layers(spellings[words], sentences, self._kinds, self._max_frames)
        return [[projected(frame, owners) for frame in layer] for layer in layers]


def _sentences(
    words: Sequence[str], frames: Sequence[Frame], paragraphs: Sequence[int]
) -> list[tuple[int, int]]:
    """A supplied frame knows better than our rules: no sentence ends inside one."""
    reaches = [(frame.spans[0][1], frame.spans[-1][2]) for frame in frames if frame.spans]
    inside = {position for first, after in reaches for position in range(first + 1, after)}
    starts = [start for start, _ in split_sentences(words, paragraphs) if start not in inside]
    return list(itertools.pairwise([*starts, len(words)]))
