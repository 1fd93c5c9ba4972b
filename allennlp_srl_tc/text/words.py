"""Words with character offsets, split as the labeler's training data is."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import spacy
from allennlp.data.tokenizers import Token, Tokenizer
from overrides import overrides

from allennlp_srl_tc.text.files import InputError

Offsets = tuple[int, int]

MAX_TEXT_CHARACTERS = 1_000_000
# spaCy's affix rules take quadratic time, and no real word is this long.
_LONGEST_SPLIT_RUN = 200
_VISIBLE = re.compile(r"[^\s\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
_RUN = re.compile(r"[^\s\u200b]+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
_PLAIN_WORD = re.compile(r"([A-Za-z]+)(?:[,;?!]|(?<=[a-z])\.)?")
_PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")
_SPACY_VOCABULARY_LIMIT = 200_000
# A token has no field for this, and these have no parse.
_OPENS_PARAGRAPH = "opens paragraph"


def plain(word: str) -> str:
    """One spelling for a word typed with curly or straight quotes, and with any accents."""
    return word if word.isascii() else unicodedata.normalize("NFC", word).translate(_PLAIN_MARKS)


def is_blank(text: str) -> bool:
    """Whether it has nothing but space and invisible characters."""
    return not _VISIBLE.search(text)


def paragraph_starts(text: str, offsets: Sequence[Offsets]) -> list[int]:
    """The positions of the words that follow a blank line."""
    if "\n" not in text and "\r" not in text and "\u2029" not in text:
        return []
    starts = [start for start, _ in offsets]
    return [bisect_left(starts, match.end()) for match in _BLANK_LINE.finditer(text)]


def check_text(text: str) -> None:
    """Refuses what `split_words` cannot split."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"a text of {len(text):,} characters is past the limit of {MAX_TEXT_CHARACTERS:,}; "
            "split it into paragraphs"
        )
    if not text.isascii() and (half := re.search("[\ud800-\udfff]", text)):
        raise InputError(f"{half[0]!r} is half of a surrogate pair, which is not a character")


def split_words(text: str) -> tuple[list[str], list[Offsets]]:
    """Words and their offsets (end exclusive). Space and invisible characters are not words."""
    check_text(text)
    offsets = []
    for run in _RUN.finditer(text):
        base, end = run.span()
        if end - base > _LONGEST_SPLIT_RUN:
            offsets.append((base, end))
        else:
            for start, end in _split_run(run[0]):
                offsets.append((base + start, base + end))
    return [text[start:end] for start, end in offsets], offsets


@lru_cache(maxsize=100_000)
def _split_run(run: str) -> tuple[Offsets, ...]:
    """Splits characters that have no space among them, in the same way whatever their case."""
    if run.isascii():
        run = run.lower() if run.isupper() and "." not in run[:-1] else run
        plain_word = _PLAIN_WORD.fullmatch(run)
        # Most runs are such, and spaCy takes much longer to find the same.
        if plain_word and not {run, plain_word[1]} & _spacy_tokenizer().rules.keys():
            stem = len(plain_word[1])
            return ((0, stem), (stem, len(run))) if stem < len(run) else ((0, stem),)
    else:  # To spaCy a combining accent is no letter. The length stays as it is.
        run = re.sub("[\u0300-\u036f]", "a", run)
    if len(_spacy_tokenizer().vocab) > _SPACY_VOCABULARY_LIMIT:
        _spacy_tokenizer.cache_clear()  # spaCy remembers every word that it has seen.
    return tuple(
        (token.idx, token.idx + len(token))
        for token in _spacy_tokenizer()(run)
        if not is_blank(token.text)
    )


@cache
def _spacy_tokenizer() -> Any:
    return spacy.blank("en").tokenizer


@Tokenizer.register("srl_words")
class WordTokenizer(Tokenizer):
    """The labeler's own words: spaCy's English rules, with no spaCy model to download or run.

    Quotation marks are made straight, so that `n’t` finds the vector of `n't`.

    Registered as a `Tokenizer` with name "srl_words".
    """

    @overrides
    def tokenize(self, text: str) -> list[Token]:
        words, offsets = split_words(text)
        tokens = [Token(plain(word), *span) for word, span in zip(words, offsets, strict=True)]
        for position in paragraph_starts(text, offsets):
            for token in tokens[position : position + 1]:
                token.dep_ = _OPENS_PARAGRAPH
        return tokens


def paragraph_tokens(tokens: Sequence[Token]) -> list[int]:
    """The positions of the tokens that `srl_words` found after a blank line."""
    return [n for n, token in enumerate(tokens) if token.dep_ == _OPENS_PARAGRAPH]
