"""The one way to write an output: never over an input, by one job, and marked until it is whole."""

import glob
import json
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from srl_tc.files.errors import error_at
from srl_tc.files.models import CONFIG_NAME
from srl_tc.files.paths import READY_MODELS, STANDARD_INPUT, PathLike, files_within, unfinished_mark

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


def json_line(record: Any) -> str:
    return on_one_line(_encode(record)) + "\n"


def on_one_line(text: str) -> str:
    """Escapes the characters that JSON allows in strings but `str.splitlines` breaks at."""
    for mark in "" if text.isascii() else "\x85\u2028\u2029":
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text


class Output:
    """A file, or else standard output, which is left as it was until the first text is written.

    From then on a mark beside it holds `job`, the name of what is being written, and our readers
    refuse the file. A finished file of that name is set aside until the new one is whole.
    """

    job = ""

    def __init__(self, path: PathLike | None) -> None:
        self._path = path
        is_file = path and (os.path.isfile(path) or not os.path.exists(path))
        self.file = Path(os.path.realpath(path)) if path and is_file else None
        self._stream: IO[str] | None = None
        self._kept_bytes = 0

    def is_stopped(self, job: str | None = None) -> bool:
        """Whether it holds the first part of what this job writes, or any job."""
        if self.file is None or not (self.file.exists() and unfinished_mark(self.file).exists()):
            return False
        return job is None or (job != "" and unfinished_mark(self.file).read_text() == job)

    def keep_lines(self, check: Callable[[int, bytes], None] = lambda number, line: None) -> int:
        """Has writing go on after the file's lines, less a torn last one, and counts them."""
        count = 0
        if self.file is not None and self.file.exists():
            with self.file.open("rb") as lines:
                for line in lines:
                    if line.endswith(b"\n") or not self.is_stopped():
                        count += 1
                        check(count, line)
                        self._kept_bytes += len(line)
        return count

    def write_lines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.stream().write(line)

    def stream(self) -> IO[str]:
        if self._stream is None:
            if self.file is not None:
                self._make_room(self.file)
            # Half a surrogate pair, in a key that passes through, goes out as its escape.
            self._stream = open(  # noqa: SIM115
                self.file or self._path or sys.stdout.fileno(),
                "a" if self.file else "w",
                encoding="utf-8",
                errors="backslashreplace",
                closefd=bool(self._path),
            )
        return self._stream

    def close(self, is_whole: bool) -> None:
        if is_whole or self._stream is not None:
            self.stream().close()
        if is_whole and self.file is not None:
            _set_aside(self.file).unlink(missing_ok=True)
            unfinished_mark(self.file).unlink(missing_ok=True)

    def _make_room(self, file: Path) -> None:
        mark = unfinished_mark(file)
        if file.exists() and not os.access(file, os.W_OK):
            raise error_at(self._path, None, "is not writable")
        if not (self._kept_bytes or mark.exists()) and file.exists() and file.stat().st_size:
            file.replace(_set_aside(file))
            mark.touch()
            file.touch()
            shutil.copymode(_set_aside(file), file)
        if not self._kept_bytes:
            mark.write_text("")  # The old contents must not pass for this job's.
        if file.exists():
            os.truncate(file, self._kept_bytes)
        mark.write_text(self.job)


def check_output(path: PathLike | None, inputs: Any) -> None:
    """`inputs` are the job's other arguments, nested in any way. Those that name files are safe."""
    if path and os.path.isfile(path) and any(_is_same(path, other) for other in _sources(inputs)):
        raise error_at(path, None, "the output would overwrite the input")


@contextmanager
def open_output(path: PathLike | None, inputs: Any) -> Iterator[Output]:
    """The checked output, which no other job can write until the block has ended."""
    check_output(path, inputs)
    output = Output(path)
    with ExitStack() as cleanup:
        if output.file is not None:
            cleanup.enter_context(_alone(output.file, path))
        try:
            yield output
        except BaseException:
            with suppress(OSError):
                output.close(is_whole=False)
            raise
        output.close(is_whole=True)


def _set_aside(file: Path) -> Path:
    return Path(f"{unfinished_mark(file)}.earlier")


@contextmanager
def _alone(file: Path, name: PathLike | None) -> Iterator[None]:
    from filelock import FileLock, Timeout  # It imports asyncio, which is slow.

    if not file.parent.is_dir():
        raise error_at(name, None, "its folder does not exist")
    lock = FileLock(file.with_name(f".{file.name}.lock"))
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise error_at(name, None, "another job is writing this file") from None
    try:
        yield
    finally:
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()


def _is_same(file: PathLike, source: Path | int) -> bool:
    try:
        return os.path.samestat(os.stat(file), os.stat(source))
    except (OSError, ValueError):
        return False


def _sources(given: Any) -> Iterator[Path | int]:
    """Each file that these arguments may stand for, by its path or its descriptor."""
    if isinstance(given, Mapping | list | tuple):
        for part in given.values() if isinstance(given, Mapping) else given:
            yield from _sources(part)
    elif given == STANDARD_INPUT:
        with suppress(OSError, ValueError):
            yield sys.stdin.fileno()
    elif isinstance(given, str | os.PathLike) and (name := os.path.expanduser(given)):
        name = str(READY_MODELS.get(name, name)).removeprefix("file://")
        for path in map(Path, {name, name.partition("!")[0], *glob.glob(name)}):
            if os.path.isfile(path / CONFIG_NAME):  # Users keep their outputs in a run's folder.
                own = (CONFIG_NAME, "meta.json", "*.th", "model.tar.gz", "vocabulary/**/*")
                yield from (file for pattern in own for file in path.glob(pattern))
            else:
                yield from files_within(path) if os.path.isdir(path) else [path]
