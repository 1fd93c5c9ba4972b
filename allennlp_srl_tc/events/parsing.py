"""Sentences with their frames, parts of speech and entity types, found many at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from allennlp_srl_tc.events.phrases import Sentence
from allennlp_srl_tc.layers.spacy_model import ENTITIES, PARTS_OF_SPEECH, annotate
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
    """Parses the texts of each item. The labeler works on the next chunk while spaCy runs."""

    def sentences_of(chunk: list) -> Iterator[Unparsed]:
        return (sentence for _, texts in chunk for text in texts for sentence in text)

    def frames_of(chunk: list) -> dict[Words, list[Frame]]:
        unlabeled = [*dict.fromkeys(s.words for s in sentences_of(chunk) if s.frames is None)]
        return dict(zip(unlabeled, label(unlabeled) if unlabeled else (), strict=True))

    def weight(item: tuple) -> int:
        return 10 + sum(len(sentence.words) for sentence in sentences_of([item]))

    for chunk, frames in one_ahead(frames_of, chunks(items, _WORDS_PER_CHUNK, weight)):
        distinct = [*dict.fromkeys(sentence.words for sentence in sentences_of(chunk))]
        docs = annotate(distinct, PARTS_OF_SPEECH + ENTITIES) if distinct else ()
        columns = {
            words: ([*map(plain, words)], [t.tag_ for t in doc], [t.ent_type_ for t in doc])
            for words, doc in zip(distinct, docs, strict=True)
        }
        for item, texts in chunk:
            yield (
                item,
                [
                    [
                        Sentence(
                            *columns[words], frames[words] if given is None else given, offsets
                        )
                        for words, offsets, given in text
                    ]
                    for text in texts
                ],
            )
