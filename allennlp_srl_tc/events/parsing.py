"""Sentences with their frames, found many at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from allennlp_srl_tc.events.sentence import Sentence
from srl_tc.documents.splitting import sentences_in
from srl_tc.frames.frame import Frame
from srl_tc.jobs.streams import chunks, one_ahead
from srl_tc.text.words import Offsets, check_text, plain

Item = TypeVar("Item")
Words = tuple[str, ...]

_WORDS_PER_CHUNK = 40_000


class Unparsed(NamedTuple):
    """A sentence's words, where each stands in its text, and its frames if they are given."""

    words: Words
    offsets: Sequence[Offsets]
    frames: Sequence[Frame] | None = None


def split_text(text: str) -> list[Unparsed]:
    check_text(text)
    return [Unparsed(tuple(words), offsets) for words, offsets in sentences_in(text)]


def as_split(
    words: Sequence[str], start: int = 0, frames: Sequence[Frame] | None = None
) -> Unparsed:
    """Words that stand one space apart, from the character `start` on."""
    offsets = []
    for word in words:
        offsets.append((start, start + len(word)))
        start += len(word) + 1
    return Unparsed(tuple(words), offsets, frames)


def parse(
    items: Iterable[tuple[Item, Sequence[Sequence[Unparsed]]]],
    label: Callable[[Sequence[Words]], list[list[Frame]]],
) -> Iterator[tuple[Item, list[list[Sentence]]]]:
    """Parses the texts of each item. The labeler works on the next chunk meanwhile."""

    def sentences_of(chunk: list) -> Iterator[Unparsed]:
        return (sentence for _, texts in chunk for text in texts for sentence in text)

    def frames_of(chunk: list) -> dict[Words, list[Frame]]:
        unlabeled = [*dict.fromkeys(s.words for s in sentences_of(chunk) if s.frames is None)]
        return dict(zip(unlabeled, label(unlabeled) if unlabeled else (), strict=True))

    def weight(item: tuple) -> int:
        return 10 + sum(len(sentence.words) for sentence in sentences_of([item]))

    for chunk, frames in one_ahead(frames_of, chunks(items, _WORDS_PER_CHUNK, weight)):
        for item, texts in chunk:
            yield item, [[_labeled(sentence, frames) for sentence in text] for text in texts]


def _labeled(sentence: Unparsed, frames: Mapping[Words, Sequence[Frame]]) -> Sentence:
    words, offsets, given = sentence
    return Sentence([*map(plain, words)], frames[words] if given is None else given, offsets)
