"""Finds what a path names: a file, a folder's files, a download or a ready model."""

import bz2
import glob
import gzip
import lzma
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path

from srl_tc.files.errors import InputError, error_at
from srl_tc.files.storage import allennlp_folder

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"

READY_PREFIX = "ready://"
# One wheel holds both packages, and the weights once.
PLUGIN_FOLDER = Path(__file__).parents[2] / "allennlp_srl_tc"
DEFAULT_LABELER = "ready://fast"
READY_MODELS = {
    DEFAULT_LABELER: PLUGIN_FOLDER / "labeling" / "bundled" / "model.tar.gz",
    "ready://accurate": PLUGIN_FOLDER / "labeling" / "accurate" / "model.tar.gz",
    "ready://entailment": PLUGIN_FOLDER / "entailment" / "ready" / "model.tar.gz",
    "ready://reading": PLUGIN_FOLDER / "reading" / "ready" / "model.tar.gz",
    "ready://events": PLUGIN_FOLDER / "fes" / "ready" / "model.tar.gz",
}
COMPRESSIONS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}
_PACKED = re.compile(r"\.(tar(\.\w+)?|tgz|zip)$", re.IGNORECASE)


def local_path(path: PathLike) -> Path:
    """Finds a file or folder, a URL's cached copy, or a member such as `data.zip!train.jsonl`."""
    name = os.path.expanduser(path)
    if os.path.exists(name):
        return Path(name)
    if name in READY_MODELS:
        return READY_MODELS[name]
    if name.startswith(READY_PREFIX):
        raise InputError(f"no ready model {name}; there are {', '.join(READY_MODELS)}")
    if "!" in name or "://" in name:
        if not find_spec("cached_path"):
            raise error_at(path, None, "a URL or a member needs: python -m pip install cached-path")
        from cached_path import cached_path  # Its clients of cloud stores are slow to import.

        with suppress(FileNotFoundError, ValueError):
            return cached_path(name, allennlp_folder() / "cache", extract_archive="!" in name)
    raise error_at(path, None, "no such file or folder")


@contextmanager
def as_folder(path: PathLike) -> Iterator[Path | None]:
    """The folder that this names or, for the length of the block, what a zip or tar file holds."""
    found = None if path == STANDARD_INPUT else local_path(path)
    if found is None or found.is_dir():
        yield found
    elif packed := _PACKED.search(str(path)):
        with tempfile.TemporaryDirectory() as folder:
            try:
                if packed[1].lower() == "zip":
                    # `shutil` would skip every name with two dots in it, such as "Wait...txt".
                    with zipfile.ZipFile(found) as members:
                        members.extractall(folder)
                else:  # The filter refuses paths that leave the folder.
                    shutil.unpack_archive(found, folder, "tar", filter="data")
            except (shutil.ReadError, tarfile.TarError, zipfile.BadZipFile, EOFError) as error:
                raise error_at(path, None, f"cannot be unpacked: {error}") from None
            yield Path(folder)
    else:
        yield None


def each_path(paths: PathLike | Sequence[PathLike]) -> list[PathLike]:
    """The paths of a list, in order, with patterns such as `train_*.json` expanded."""
    found: list[PathLike] = []
    for path in [paths] if isinstance(paths, str | os.PathLike) else paths:
        name = os.path.expanduser(path)
        found += [path] if os.path.exists(name) else sorted(glob.glob(name)) or [path]
    return found


def files_within(folder: Path) -> list[Path]:
    """In order, at any depth and through links, but for hidden ones and macOS's extras."""

    def walk(inner: Path, above: frozenset[Path]) -> Iterator[Path]:
        real = inner.resolve()
        for entry in sorted(inner.iterdir()) if real not in above else ():  # A link may lead back.
            if not entry.name.startswith((".", "__MACOSX")):
                yield from walk(entry, above | {real}) if entry.is_dir() else [entry]

    return list(walk(folder, frozenset()))


def unfinished_mark(file: PathLike) -> Path:
    """While this exists, `file` is still being written."""
    return Path(f"{os.path.realpath(file)}.unfinished")  # Not beside a link such as /dev/stdout.


def suffix_of(path: PathLike) -> str:
    """The file name's ending in lower case, looking past that of its compression."""
    name = Path(str(path).lower())
    return (name.with_suffix("") if name.suffix in COMPRESSIONS else name).suffix


def finished_file(path: PathLike) -> Path:
    """As `local_path`, but refuses a folder, and a file that a job has not finished."""
    file = local_path(path)
    if file.is_dir():
        raise error_at(path, None, "expected a file, got a folder")
    if os.path.exists(mark := unfinished_mark(file)):
        cause = f"unfinished; run the command that wrote it again, or delete {mark.name}"
        raise error_at(path, None, f"{cause} to use the part that is there")
    return file
