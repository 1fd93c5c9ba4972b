"""Where derived files are kept, and how they are written so that none is ever half there."""

import hashlib
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


def allennlp_folder() -> Path:
    return Path(os.environ.get("ALLENNLP_CACHE_ROOT", Path.home() / ".allennlp"))


def cache_directory() -> Path:
    """`$SRL_TC_CACHE`, or a folder beside AllenNLP's own cache."""
    return Path(os.environ.get("SRL_TC_CACHE", allennlp_folder() / "srl_tc"))


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Gives a scratch path, which becomes `path` once the block has ended without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        scratch = Path(folder) / path.name
        yield scratch
        os.replace(scratch, path)


def drop_old_files(files: Iterable[Path], limit: int) -> None:
    """Keeps the most recently written ones that fit in `limit` bytes together."""
    total = 0
    for file in sorted(files, key=lambda file: -file.stat().st_mtime):
        total += file.stat().st_size
        if total > limit:
            file.unlink(missing_ok=True)


def digest(files: Iterable[Path]) -> str:
    """A short name for the contents of these files, in this order."""
    combined = hashlib.sha256()
    for file in files:
        own = hashlib.sha256()
        with file.open("rb") as stream:
            while block := stream.read(2**20):
                own.update(block)
        combined.update(own.digest())
    return combined.hexdigest()[:24]


def text_digest(text: str) -> str:
    """A short name for a text. Stored archives and corpora hold such names."""
    return hashlib.sha256(text.encode()).hexdigest()[:12]
