"""What a model has said about texts, on disk."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from more_itertools import chunked

from srl_tc.files.storage import drop_old_files
from srl_tc.jobs.code_version import code_digest

logger = logging.getLogger(__name__)

Words = TypeVar("Words", bound=Sequence[str])
Result = TypeVar("Result")

_KEYS_PER_QUERY = 500
_LOCK_SECONDS = 30
# About five million sentences for each labeler, and the same again for those no longer in use.
MAX_BYTES = 2**30


class TextCache:
    """Keeps a JSON value for each text, under the model's `identity` and this code's.

    SQLite's transactions keep it whole when a run is killed or two runs share it. It holds hashes
    of texts, not their words. If it cannot be read or written, labeling goes on without it.
    """

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        self._warned = False

    def values(
        self, identity: str, texts: Sequence[Words], compute: Callable[[list[Words]], list[Any]]
    ) -> list[Any]:
        """`compute` gets the texts that are new. Tuples that were stored come back as lists."""
        file = self._directory / "frames" / f"{identity}-{code_digest()}.sqlite"
        keys = [hashlib.sha256(json.dumps(words).encode()).digest()[:16] for words in texts]
        stored = self._attempt(file, lambda database: _select(database, keys)) or {}
        missing = {key: words for key, words in zip(keys, texts, strict=True) if key not in stored}
        if missing:
            computed = dict(zip(missing, compute([*missing.values()]), strict=True))
            self._attempt(file, lambda database: _insert(database, computed))
            stored |= computed
        return [stored[key] for key in keys]

    def _attempt(self, file: Path, action: Callable[[sqlite3.Connection], Result]) -> Result | None:
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            if not file.exists():
                drop_old_files(file.parent.glob("*.sqlite"), MAX_BYTES)
            # A connection for each use, since none may cross a fork.
            with closing(sqlite3.connect(file, timeout=_LOCK_SECONDS)) as database, database:
                database.execute(
                    "CREATE TABLE IF NOT EXISTS frames (key BLOB PRIMARY KEY, value) WITHOUT ROWID"
                )
                return action(database)
        except (OSError, sqlite3.Error, ValueError) as error:
            # A lock, a full disk or a read-only folder raises a subclass of DatabaseError.
            if type(error) is sqlite3.DatabaseError or isinstance(error, ValueError):
                with suppress(OSError):
                    file.unlink()
                    logger.warning("Replacing the damaged cache at %s: %s", file, error)
                    return None
            if not self._warned:
                logger.warning("Labeling without the cache at %s: %s", file, error)
            self._warned = True
            return None


def _select(database: sqlite3.Connection, keys: list[bytes]) -> dict[bytes, Any]:
    return {
        key: json.loads(value)
        for group in chunked(keys, _KEYS_PER_QUERY)
        for key, value in database.execute(
            f"SELECT key, value FROM frames WHERE key IN ({','.join('?' * len(group))})", group
        )
    }


def _insert(database: sqlite3.Connection, values: dict[bytes, Any]) -> None:
    [[page_size]] = database.execute("PRAGMA page_size")
    database.execute(f"PRAGMA max_page_count = {MAX_BYTES // page_size}")
    rows = ((key, json.dumps(value, separators=(",", ":"))) for key, value in values.items())
    database.executemany("INSERT OR IGNORE INTO frames VALUES (?, ?)", rows)
