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

from allennlp_srl_tc.runtime.archives import carried_copy
from allennlp_srl_tc.runtime.storage import written_whole

PathLike = str | os.PathLike[str]
Item = TypeVar("Item")

STANDARD_INPUT = "-"
MAX_LINE_CHARACTERS = 200_000_000
_COMPRESSIONS = (".gz", ".bz2", ".xz")
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


class InputError(ValueError):
    """Something is wrong with what the user gave. The message says where and what."""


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
    try:
        return Path(cached_path(name, extract_archive="!" in name))
    except FileNotFoundError:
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
    """In order, at any depth, but for hidden ones."""
    return [
        file
        for file in sorted(folder.rglob("*"))
        if not file.is_dir() and not any(part[0] == "." for part in file.relative_to(folder).parts)
    ]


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


def read_json_lines(path: PathLike) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in read_filled_lines(path):
        with located(path, number):
            record = parse_json_object(line)
        yield number, record


def require_any(items: Iterable[Item], path: PathLike, what: str) -> Iterator[Item]:
    """Passes the items on, and refuses a data set that has none."""
    empty = True
    for item in items:
        empty = False
        yield item
    if empty:
        raise error_at(path, None, f"empty data set: found no {what}")


def check_input_and_output(
    input_file: PathLike, output_file: PathLike | None, folders: bool = False
) -> None:
    """To be called before the output is opened, since that empties it."""
    if input_file != STANDARD_INPUT:
        source = local_path(input_file) if folders else _local_file(input_file)
        if output_file and os.path.exists(output_file):
            files = files_within(source) if source.is_dir() else [source]
            if any(file.samefile(output_file) for file in files):
                raise error_at(output_file, None, "the output would overwrite the input")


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
