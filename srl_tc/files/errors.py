"""The error for bad input, which names a place in a file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
# Control codes would drive a terminal, and direction marks would reorder what follows them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str, lines: bool = True) -> str:
    """With control characters as escapes, but for the line breaks if it may have `lines`."""
    return _CONTROLS.sub(lambda c: c[0] if lines and c[0] == "\n" else ascii(c[0])[1:-1], text)


class InputError(ValueError):
    """Something is wrong with what the user gave. The message says where and what."""

    def __init__(self, message: str) -> None:
        super().__init__(printable(message))


@contextmanager
def located(place: object, line: int | None = None) -> Iterator[None]:
    """Puts the place in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise error_at(place, line, str(error)) from None


def error_at(place: object, line: int | None, cause: str) -> InputError:
    return InputError(f"{place}: {cause}" if line is None else f"{place}, line {line}: {cause}")


def require_any(items: Iterable[Item], path: object, what: str) -> Iterator[Item]:
    """Passes the items on, and refuses a data set that has none."""
    empty = True
    for item in items:
        empty = False
        yield item
    if empty:
        raise error_at(path, None, f"empty data set: found no {what}")
