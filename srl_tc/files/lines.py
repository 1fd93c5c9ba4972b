"""The one way in which users' files are opened: as numbered lines of text or of JSON."""

import codecs
import io
import itertools
import json
import lzma
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from more_itertools import peekable

from srl_tc.files.errors import InputError, error_at, located
from srl_tc.files.paths import COMPRESSIONS, STANDARD_INPUT, PathLike, finished_file, suffix_of

Lines = Iterator[tuple[int, str]]

MAX_LINE_CHARACTERS = 200_000_000
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_JSON_START = re.compile(r"\s*(?:\{|\[\s*(?:\{|$))")
_BETWEEN_ELEMENTS = re.compile(r"[\s,]*")


def is_json_lines(path: PathLike) -> bool:
    return suffix_of(path) in (".jsonl", ".json", ".ndjson")


def read_lines(path: PathLike, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Numbered lines of text, without their endings or a byte-order mark."""
    with _open(path, encoding) as stream:
        for number in itertools.count(1):
            try:
                line = stream.readline(MAX_LINE_CHARACTERS + 1)
            except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError) as error:
                raise error_at(path, number, f"cannot be read: {error}") from None
            if not line:
                return
            if len(line) > MAX_LINE_CHARACTERS:
                raise error_at(path, number, f"longer than {MAX_LINE_CHARACTERS:,} characters")
            if "\0" in line or (not line.isascii() and _NOT_TEXT.search(line)):
                raise error_at(path, number, f"not {encoding.upper()} text; save the file as UTF-8")
            yield number, line.rstrip("\n")


def read_filled_lines(path: PathLike, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in read_lines(path, encoding) if line.strip())


def parse_json_object(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(
            f"expected one JSON object on each line ({error.msg}, column {error.colno})"
        ) from None
    if not isinstance(record, dict):
        raise InputError(f"expected a JSON object, got {line[:40]!r}")
    return record


def starts_as_json(lines: peekable) -> bool:
    """Whether the first filled line opens an object, or an array of them. Drops empty lines."""
    while lines and not lines.peek()[1].strip():
        next(lines)
    return bool(lines and _JSON_START.match(lines.peek()[1]))


def json_texts(path: PathLike, lines: Lines) -> Lines:
    """Each filled line of JSON Lines, or each element of a JSON array with its first line."""
    ahead = peekable(lines)
    if not (starts_as_json(ahead) and ahead.peek()[1].lstrip().startswith("[")):
        yield from ((number, line) for number, line in ahead if line.strip())
        return
    first = number = ahead.peek()[0]
    text = "\n".join(line for _, line in ahead)
    try:
        count = len(json.loads(text))
    except json.JSONDecodeError as error:
        cause = f"expected a JSON array, or JSON Lines ({error.msg}, column {error.colno})"
        raise error_at(path, first + error.lineno - 1, cause) from None
    decoder, start, end = json.JSONDecoder(), 0, text.index("[") + 1
    for _ in range(count):
        previous, start = start, _BETWEEN_ELEMENTS.match(text, end).end()  # type: ignore[union-attr]
        number += text.count("\n", previous, start)
        end = decoder.raw_decode(text, start)[1]
        yield number, text[start:end]


def parse_json_lines(path: PathLike, lines: Lines) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in json_texts(path, lines):
        with located(path, number):
            record = parse_json_object(line)
        yield number, record


def read_json_lines(path: PathLike) -> Iterator[tuple[int, dict[str, Any]]]:
    return parse_json_lines(path, read_lines(path))


def _open(path: PathLike, encoding: str) -> IO[str]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    # Bad bytes become surrogates, so that the error can name their line.
    decoding: dict[str, Any] = {"encoding": codec, "errors": "surrogateescape"}
    if path == STANDARD_INPUT:
        return open(sys.stdin.fileno(), closefd=False, **decoding)
    file = finished_file(path)
    # A download is cached under a name that has no ending.
    return COMPRESSIONS.get(Path(path).suffix.lower(), io).open(file, "rt", **decoding)
