"""Sentences among words, and windows over very long ones. Ranges exclude their end."""

import itertools
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from srl_tc.text.lemmas import lemmatizer

_TERMINALS = ".!?。"
_CLOSERS = frozenset([")", "]", "”", "’", "''", "»"])
_STRAIGHT_QUOTES = ('"', "'")
# A word that stands for a blank line, as spaCy's tokenizer leaves one.
BLANK_LINE = "\n\n"
# Abbreviations whose period the tokenizer splits off. Those of the last two sets are words too.
_ABBREVIATIONS = frozenset(
    "al approx ave blvd capt cf dr jr lt mr mrs ms mt pp prof sgt sr st vs".split()
)
_BEFORE_NUMBERS = frozenset("c ca eq fig figs no vol".split())
_TITLES = frozenset("col ft gen gov rep rev sen".split())
# Those that keep their period, and often end a sentence.
_FINAL = re.compile(r"(?:[A-Za-z]\.){2,}|(?:Bros|Co|Corp|Inc|Ltd|Jr|etc)\.")
_NEVER_FINAL = ("e.g.", "i.e.", "v.s.", "p.s.")
_OPENERS = frozenset(
    """A After Also Although An And As At Because Before But For He Her His How However I If In It
    Its Meanwhile Most Mr. Mrs. Ms. My Now On Our She Since So Some That The Their Then There These
    They This Those We What When Where While Why Yet You""".split()
)
_PREPOSITIONS = frozenset("across around at for from in into of outside to with".split())
_FINITE = frozenset("is was has had does did will would can could".split())


class Window(NamedTuple):
    """Words `start:end` are read together, for the sake of the predicates in `owned`."""

    start: int
    end: int
    owned: range


def split_sentences(words: Sequence[str], paragraphs: Iterable[int] = ()) -> list[tuple[int, int]]:
    """Ranges that cover all the words, in order. `paragraphs` are where one must start."""
    if "\n" in "".join(words):
        paragraphs = [*paragraphs, *(n + 1 for n, w in enumerate(words) if w.count("\n") > 1)]
    edges = sorted({0, len(words), *paragraphs})
    if len(edges) <= 2:
        return _split_paragraph(words)
    return [
        (first + start, first + end)
        for first, after in itertools.pairwise(edges)
        for start, end in _split_paragraph(words[first:after])
    ]


def _split_paragraph(words: Sequence[str]) -> list[tuple[int, int]]:
    stops = [
        position
        for position, word in enumerate(words[:-1])
        if word[-1:] in _TERMINALS and _can_end(words, position)
    ]
    if not stops:
        return [(0, len(words))] if words else []
    # Where no sentence starts with a capital, a small letter is no sign that one goes on.
    capitalized = any(word[:1].isupper() for word in words)
    sentences = []
    start = 0
    open_quotes: set[str] = set()
    counted = 0
    for stop in stops:
        if stop < start or (stop and words[stop] == "." and _is_abbreviation(words, stop - 1)):
            continue
        for word in words[counted:stop]:
            if word in _STRAIGHT_QUOTES:
                open_quotes ^= {word}
        end = stop + 1
        while end < len(words) and (words[end] in _CLOSERS or words[end] in open_quotes):
            open_quotes.discard(words[end])
            end += 1
        counted = end
        if end == len(words) or words[end][:1] in (",", ";", ":", *_TERMINALS):
            continue
        plain_period = words[end - 1] == "."
        if capitalized and words[end][:1].islower() and not plain_period:
            continue  # As in: "Stop!" she said.
        sentences.append((start, end))
        start = end
    if start < len(words):
        sentences.append((start, len(words)))
    return sentences


def _can_end(words: Sequence[str], position: int) -> bool:
    word = words[position]
    if not word.strip(_TERMINALS):
        return bool(word) and not word.startswith("..")
    if not _FINAL.fullmatch(word) or word.lower() in _NEVER_FINAL or position < 2:
        return False
    return words[position + 1] in _OPENERS or _is_followed_by_a_clause(words, position)


def _is_followed_by_a_clause(words: Sequence[str], position: int) -> bool:
    """As in "She moved to the U.S. Leo stayed", but not "the U.S. Army left" or "J.K. Lee left"."""
    before = [word for word in words[max(position - 2, 0) : position] if word != "the"]
    is_place = words[position - 1] == "the" or not words[position][0].isupper()
    if not (is_place and before and (before[-1] in _PREPOSITIONS or before[-1][:1].isdigit())):
        return False
    name = [*itertools.takewhile(str.istitle, words[position + 1 : position + 4])]
    if not name or position + 1 + len(name) >= len(words):
        return False
    lemmas_of = lemmatizer().getAllLemmas

    def is_verb(word: str) -> bool:
        lemmas = lemmas_of(word, "VERB").get("VERB", ()) if word.islower() else ()
        return word in _FINITE or any(lemma != word and word[-3:] != "ing" for lemma in lemmas)

    has_verb = any(map(is_verb, words[max(position - 12, 0) : position]))
    is_name = not any(lemmas_of(word.lower()).keys() & {"NOUN", "ADJ"} for word in name)
    return has_verb and is_name and is_verb(words[position + 1 + len(name)])


def _is_abbreviation(words: Sequence[str], position: int) -> bool:
    word, following = words[position], words[position + 2]
    if word.lower() in _BEFORE_NUMBERS:
        # "Fig. S2", "Vol. IV" and "ca. ten", but not "ate a fig. Then".
        numbered = re.search(r"\d|^[IVX]{2,}$", following)
        is_label = word.lower() != "no" and (word.istitle() or following[:1].islower())
        return bool(numbered) or (is_label and following not in _OPENERS)
    if word.lower() in _TITLES:
        return not word.islower() or not following[:1].isupper()
    return word.lower() in _ABBREVIATIONS


def windows(length: int, size: int) -> list[Window]:
    """Windows of at most `size` words. Each word is owned by one, in whose middle half it lies."""
    if length <= size:
        return [Window(0, length, range(length))]
    margin = size // 4
    step = size - 2 * margin
    result = []
    for first in range(0, length, step):
        start = max(0, min(first - margin, length - size))
        result.append(Window(start, start + size, range(first, min(first + step, length))))
    return result
