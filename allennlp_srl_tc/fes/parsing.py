"""Sentences with their frames, parts of speech and entity types, found many at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from allennlp_srl_tc.fes.phrases import Sentence
from allennlp_srl_tc.labeling.frames import Frame
from allennlp_srl_tc.runtime.streams import chunks, one_ahead
from allennlp_srl_tc.text.annotations import ENTITIES, PARTS_OF_SPEECH, annotate
from allennlp_srl_tc.text.sentences import split_sentences
from allennlp_srl_tc.text.words import Offsets, paragraph_starts, plain, split_words

Item = TypeVar("Item")
Words = tuple[str, ...]

_WORDS_PER_CHUNK = 40_000
# The rules for clauses compare each verb with the others, so unpunctuated text goes in pieces.
_LONGEST_SENTENCE = 400


class Unparsed(NamedTuple):
    """A sentence's words, where each stands in its text, and its frames if they are given."""

    words: Words
    offsets: Sequence[Offsets]
    frames: Sequence[Frame] | None = None


def split_text(text: str) -> list[Unparsed]:
    """A blank line always ends a sentence. A single line break is a space."""
    words, offsets = split_words(text)
    return [
        Unparsed(tuple(words[start:end]), offsets[start:end])
        for first, after in split_sentences(words, paragraph_starts(text, offsets))
        for start in range(first, after, _LONGEST_SENTENCE)
        for end in [min(start + _LONGEST_SENTENCE, after)]
    ]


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
