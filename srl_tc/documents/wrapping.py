"""Tells prose whose lines were wrapped to a width from a file with a text on each line."""

import itertools
import re
from collections.abc import Sequence

_SENTENCE_END = re.compile(r"""[.!?:]["'”’)\]]*$""")
_STOP = re.compile(r"""[a-z)]\.["'”’)]*(\s|$)""")
_DANGLING = re.compile(r" (an?|and|by|from|its|of|or|that|the|to)$")
_WIDTHS = range(35, 135)
# Lines that were wrapped in a proportional font differ in length by about this much.
_FULL = 0.85


def first_wrapped_line(lines: Sequence[str]) -> int | None:
    """The position of a line whose sentence goes on in the next, if the text looks wrapped.

    In wrapped prose most lines stop in mid-sentence, and only because the next word had no room.
    Headlines and captions lack full stops too, but end at any length.
    """
    # A line that repeats the last is a record of its own.
    lines = [line.strip() * (line != last) for last, line in itertools.pairwise(["", *lines])]
    lengths = sorted(len(line) for line in lines if line)
    if not (lengths and any(map(_STOP.search, lines))):
        return None
    width = lengths[len(lengths) * 9 // 10]  # An address or a rule may stick out.
    unfinished = [
        number
        for number, (line, following) in enumerate(itertools.pairwise(lines))
        if line and following and not _SENTENCE_END.search(line)
    ]
    full = [n for n in unfinished if len(f"{lines[n]} {lines[n + 1].split()[0]}") >= _FULL * width]
    # A capital earlier in the text shows that a small letter or a digit is no start of a sentence.
    has_capitals = any(line[:1].isupper() for line in lines)
    continued = [
        n
        for n in full
        if (has_capitals and not lines[n + 1][0].isupper()) or _DANGLING.search(lines[n])
    ]
    closed = [n for n in continued if _closes_later(lines, n)]
    is_wrapped = len(full) > 0.5 * len(unfinished) and len(closed) >= max(2, 0.3 * len(full))
    return closed[0] if is_wrapped and width in _WIDTHS else None


def _closes_later(lines: Sequence[str], number: int) -> bool:
    """Whether one of the next few lines has the sentence's full stop."""
    return any(map(_STOP.search, itertools.takewhile(bool, lines[number + 1 : number + 7])))
