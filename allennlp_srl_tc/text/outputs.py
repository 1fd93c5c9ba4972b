"""Output files that grow line by line, and that nobody takes for whole until they are."""

import json
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from allennlp_srl_tc.text.files import PathLike, unfinished_mark

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def json_line(record: Any) -> str:
    """Escapes the characters that JSON allows in strings but `str.splitlines` breaks at."""
    text = _encode(record)
    for mark in "" if text.isascii() else "\x85\u2028\u2029":
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text + "\n"


@contextmanager
def open_output(path: PathLike | None, mode: str = "w", job: str = "") -> Iterator[IO[str]]:
    """The file, or else standard output. Our readers refuse the file until the block has ended.

    Till then the mark beside it holds `job`, the name of what is being written.
    """
    is_file = path and (os.path.isfile(path) or not os.path.exists(path))
    mark = unfinished_mark(path) if path and is_file else None
    if mark and mode == "w":
        mark.write_text("")  # The old contents must not pass for this job's.
    target = path or sys.stdout.fileno()
    # Half a surrogate pair, in a key that passes through, goes out as the escape it came as.
    with open(
        target, mode, encoding="utf-8", errors="backslashreplace", closefd=bool(path)
    ) as file:
        if mark:
            mark.write_text(job)
        yield file
    if mark:
        mark.unlink()


def write_lines(lines: Iterable[str], path: PathLike | None, kept: int, job: str = "") -> None:
    """Writes after the `kept` lines that the file has, or else in the place of its contents."""
    with open_output(path, "a" if kept else "w", job) as output:
        output.writelines(lines)


def keep_whole_lines(path: PathLike | None, job: str) -> int:
    """If this job was stopped while it wrote `path`, drops any torn line and counts the rest."""
    if not (job and path and os.path.isfile(path) and unfinished_mark(path).exists()):
        return 0
    if unfinished_mark(path).read_text() != job:
        return 0
    count = size = 0
    with Path(path).open("r+b") as file:
        for line in file:
            if line.endswith(b"\n"):
                count, size = count + 1, size + len(line)
        file.truncate(size)
    return count
