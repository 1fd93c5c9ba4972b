"""The one way in which users' files are opened, and the error that names a place in them."""

import codecs
import glob
import itertools
import json
import lzma
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeVar

from allennlp.common.file_utils import cached_path, open_compressed
from more_itertools import peekable

from allennlp_srl_tc.runtime.archives import carried_copy
from allennlp_srl_tc.runtime.ready import READY_PREFIX, ready_archive
from allennlp_srl_tc.runtime.storage import written_whole

PathLike = str | os.PathLike[str]
Item = TypeVar("Item")
Lines = Iterator[tuple[int, str]]

STANDARD_INPUT = "-"
MAX_LINE_CHARACTERS = 200_000_000
_COMPRESSIONS = (".gz", ".bz2", ".xz")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
# Control codes would drive a terminal, and direction marks would reorder what follows them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_JSON_START = re.compile(r"\s*(?:\{|\[\s*(?:\{|$))")
_BETWEEN_ELEMENTS = re.compile(r"[\s,]*")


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


def local_path(path: PathLike) -> Path:
    """Finds a file or folder, a URL's cached copy, or a member such as `data.zip!train.jsonl`."""
    name = os.path.expanduser(path)
    if os.path.exists(name):
        return Path(name)
    if name.startswith(READY_PREFIX):
        try:
            return ready_archive(name)
        except FileNotFoundError as error:
            raise InputError(str(error)) from None
    try:
        return Path(cached_path(name, extract_archive="!" in name))
    except (FileNotFoundError, ValueError):
        raise error_at(path, None, "no such file or folder") from None


def carried_file(path: PathLike, serialization_dir: str | None) -> Path:
    """The copy of a file inside a training run or a loaded archive, made if it is not there."""
    if serialization_dir is None:
        return local_path(path)
    copy = carried_copy(serialization_dir, "file", str(path), "".join(Path(path).suffixes[-2:]))
    if not copy.exists():
        with written_whole(copy) as scratch:
            shutil.copyfile(_local_file(path), scratch)
    return copy


def each_path(paths: PathLike | Sequence[PathLike]) -> list[PathLike]:
    """The paths of a list, in order, with patterns such as `train_*.json` expanded."""
    found: list[PathLike] = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        name = os.path.expanduser(path)
        found += [path] if os.path.exists(name) else sorted(glob.glob(name)) or [path]
    return found


def files_within(folder: Path) -> list[Path]:
    """In order, at any depth and through links, but for hidden ones."""

    def walk(inner: Path, above: frozenset[Path]) -> Iterator[Path]:
        real = inner.resolve()
        for entry in sorted(inner.iterdir()) if real not in above else ():  # A link may lead back.
            if not entry.name.startswith("."):
                yield from walk(entry, above | {real}) if entry.is_dir() else [entry]

    return list(walk(folder, frozenset()))


def unfinished_mark(file: PathLike) -> Path:
    """While this exists, `file` is still being written."""
    return Path(f"{os.path.realpath(file)}.unfinished")  # Not beside a link such as /dev/stdout.


def suffix_of(path: PathLike) -> str:
    """The file name's ending in lower case, looking past that of its compression."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in _COMPRESSIONS else name).suffix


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


def require_any(items: Iterable[Item], path: PathLike, what: str) -> Iterator[Item]:
    """Passes the items on, and refuses a data set that has none."""
    empty = True
    for item in items:
        empty = False
        yield item
    if empty:
        raise error_at(path, None, f"empty data set: found no {what}")


def _local_file(path: PathLike) -> Path:
    file = local_path(path)
    if file.is_dir():
        raise error_at(path, None, "expected a file, got a folder")
    if os.path.exists(mark := unfinished_mark(file)):
        cause = f"unfinished; run the command that wrote it again, or delete {mark.name}"
        raise error_at(path, None, f"{cause} to use the part that is there")
    return file


def _open(path: PathLike, encoding: str) -> IO[str]:
    try:
        codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    except LookupError:
        raise InputError(f"unknown encoding {encoding!r}") from None
    # Bad bytes become surrogates, so that the error can name their line.
    decoding: dict[str, Any] = {"encoding": codec, "errors": "surrogateescape"}
    if path == STANDARD_INPUT:
        return open(sys.stdin.fileno(), closefd=False, **decoding)
    return open_compressed(_local_file(path), "rt", **decoding)
