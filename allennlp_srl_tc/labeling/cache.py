"""Frames on disk, by labeler and sentence."""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from allennlp.common.util import lazy_groups_of

from allennlp_srl_tc.labeling.frames import Frame
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.pipeline import Query
from allennlp_srl_tc.runtime.storage import code_digest, drop_old_files

logger = logging.getLogger(__name__)

Sentence = tuple[str, ...]
Result = TypeVar("Result")

_KEYS_PER_QUERY = 500
_LOCK_SECONDS = 30
# About five million sentences for each labeler, and the same again for those no longer in use.
MAX_BYTES = 2**30


class FrameCache:
    """Labels only the sentences that this labeler, with this code and precision, has not seen.

    SQLite's transactions keep it whole when a run is killed or two runs share it. It holds hashes
    of sentences, not their text. If it cannot be read or written, labeling goes on without it.
    """

    def __init__(self, labeler: Labeler, directory: Path) -> None:
        self._labeler = labeler
        self._directory = directory
        self._warned = False

    def frames(self, sentences: Sequence[Sentence]) -> list[list[Frame]]:
        keys = [hashlib.sha256(json.dumps(words).encode()).digest()[:16] for words in sentences]
        stored = self._attempt(lambda database: _select(database, keys)) or {}
        missing = {
            key: Query(words)
            for key, words in zip(keys, sentences, strict=True)
            if key not in stored
        }
        if missing:
            labeled = dict(zip(missing, self._labeler.frames([*missing.values()]), strict=True))
            self._attempt(lambda database: _insert(database, labeled))
            stored |= labeled
        return [stored[key] for key in keys]

    def _attempt(self, action: Callable[[sqlite3.Connection], Result]) -> Result | None:
        name = f"{self._labeler.fingerprint}-{code_digest()}-{self._labeler.engine.device.type}"
        file = self._directory / "frames" / f"{name}.sqlite"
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
            if not self._warned:
                logger.warning("Labeling without the cache at %s: %s", file, error)
            self._warned = True
            return None


def _select(database: sqlite3.Connection, keys: list[bytes]) -> dict[bytes, list[Frame]]:
    return {
        key: [
            Frame(predicate, tuple(map(tuple, spans)), *rest)
            for predicate, spans, *rest in json.loads(value)
        ]
        for group in lazy_groups_of(keys, _KEYS_PER_QUERY)
        for key, value in database.execute(
            f"SELECT key, value FROM frames WHERE key IN ({','.join('?' * len(group))})", group
        )
    }


def _insert(database: sqlite3.Connection, frames: dict[bytes, list[Frame]]) -> None:
    [[page_size]] = database.execute("PRAGMA page_size")
    database.execute(f"PRAGMA max_page_count = {MAX_BYTES // page_size}")
    rows = ((key, json.dumps(value, separators=(",", ":"))) for key, value in frames.items())
    database.executemany("INSERT OR IGNORE INTO frames VALUES (?, ?)", rows)
