"""A text to label, checked and split into words."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from srl_tc.files.errors import InputError
from srl_tc.text.fields import whole_number
from srl_tc.text.sentences import split_sentences
from srl_tc.text.words import Offsets, check_text, paragraph_starts, split_words

# Each predicate has a tag for each word of the text, so a record grows with the square of it.
MAX_RECORD_WORDS = 20_000


class Request(NamedTuple):
    """A checked input: its words and sentences, any predicates that the caller named, and its keys.

    `text` may be a part of a document that starts at its character `start`, and `offsets` count
    from the document's. `name` is what a table calls a text that has no `id`.
    """

    text: str
    words: Sequence[str]
    offsets: Sequence[Offsets]
    sentences: Sequence[tuple[int, int]]
    given: Mapping[str, Any]
    predicates: tuple[int, ...] | None = None
    start: int = 0
    name: Any = None

    def text_of(self, first: int, after: int) -> str:
        """The characters of the words `first:after`, as they were typed."""
        return self.text[
            self.offsets[first][0] - self.start : self.offsets[after - 1][1] - self.start
        ]


def to_request(item: Any, name: Any = None) -> Request:
    """Takes a string, a list of tokens, or an object with `sentence` or `tokens`."""
    if isinstance(item, Request):
        return item
    given: Mapping[str, Any] = {}
    text: Any
    if isinstance(item, str):
        text, tokens = item, None
    elif isinstance(item, Mapping):
        given = item
        text, tokens = given.get("sentence"), given.get("tokens")
        if text is None and tokens is None:
            raise InputError(f"expected the key 'sentence' or 'tokens', got {list(given)}")
        if not isinstance(text, str | None):
            raise InputError(f"expected 'sentence' to be a string, got {text!r:.40}")
    else:
        text, tokens = None, list_of_strings(item, "a text to be a string or")

    if tokens is None:
        words, offsets = split_words(text or "")
    else:
        words = list_of_strings(tokens, "'tokens' to be")
        text = " ".join(words) if text is None else text
        check_text(text)
        offsets = _find_tokens(text, words)
    if len(words) > MAX_RECORD_WORDS:
        raise InputError(
            f"a text of {len(words):,} words is past the limit of {MAX_RECORD_WORDS:,}; "
            "give it as a document, under the key 'text' or with --format document"
        )
    predicates = given.get("predicates")
    if predicates is not None:
        if not isinstance(predicates, list | tuple):
            raise InputError(f"expected 'predicates' to be a list, got {predicates!r:.40}")
        predicates = tuple(sorted({word_index(index, words) for index in predicates}))
    sentences = split_sentences(words, paragraph_starts(text or "", offsets))
    return Request(text or "", words, offsets, sentences, given, predicates, 0, name)


def list_of_strings(value: Any, subject: str) -> list[str]:
    if not isinstance(value, list | tuple) or not all(isinstance(word, str) for word in value):
        raise InputError(f"expected {subject} a list of strings, got {value!r:.40}")
    return list(value)


def word_index(given: Any, words: Sequence[str]) -> int:
    index = whole_number(given)
    if index is None:
        raise InputError(f"expected a predicate's index to be a whole number, got {given!r:.40}")
    if not 0 <= index < len(words):
        raise InputError(
            f"predicate index {index!r} is out of range: the text has {len(words)} words, "
            "numbered from 0"
        )
    return index


def _find_tokens(text: str, tokens: Sequence[str]) -> list[Offsets]:
    offsets = []
    end = 0
    for token in tokens:
        start = text.find(token, end)
        if start < 0:
            raise InputError(f"the token {token!r} is not in 'sentence' after character {end}")
        end = start + len(token)
        offsets.append((start, end))
    return offsets


def whole_text(text: str) -> Request:
    """For a caller that wants frames and no record, and so needs no limit on the words."""
    words, offsets = split_words(text)
    return Request(
        text, words, offsets, split_sentences(words, paragraph_starts(text, offsets)), {}
    )
