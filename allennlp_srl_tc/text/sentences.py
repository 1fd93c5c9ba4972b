"""Sentences among words, and windows over very long ones. Ranges exclude their end."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_TERMINALS = ".!?。"
_CLOSERS = frozenset([")", "]", "”", "’", "''", "»"])
_STRAIGHT_QUOTES = ('"', "'")
# Abbreviations whose period the tokenizer splits off.
_ABBREVIATION = re.compile(
    "al|approx|ave|blvd|c|ca|capt|cf|col|dr|eq|fig|ft|gen|gov|jr|lt|mr|mrs|ms|mt|pp|prof|rep|rev|"
    "sen|sgt|sr|st|vol|vs"
)


class Window(NamedTuple):
    """Words `start:end` are read together, for the sake of the predicates in `owned`."""

    start: int
    end: int
    owned: range


def split_sentences(words: Sequence[str]) -> list[tuple[int, int]]:
    """Ranges that cover all the words, in order."""
    stops = [
        position
        for position, word in enumerate(words[:-1])
        if word and not word.strip(_TERMINALS) and not word.startswith("..")
    ]
    # Where no sentence starts with a capital, a small letter is no sign that one goes on.
    capitalized = bool(stops) and any(word[:1].isupper() for word in words)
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


def _is_abbreviation(words: Sequence[str], position: int) -> bool:
    word = words[position].lower()
    return bool(_ABBREVIATION.fullmatch(word)) or (
        word == "no" and words[position + 2][:1].isdigit()
    )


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
