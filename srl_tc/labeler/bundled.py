"""The export of `ready://fast`, which borrows its weights from the archive beside it.

The wheel then holds those weights once. The export on disk lacks each long run of bytes that the
unzipped archive also has, and lists where to find it.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from srl_tc.files.paths import DEFAULT_LABELER, READY_MODELS
from srl_tc.files.storage import digest
from srl_tc.labeler.exports import Export, read_export

BUNDLED_EXPORT = READY_MODELS[DEFAULT_LABELER].with_name("export.zip")
_BORROWED = "borrowed.json"
_SHORTEST_BORROWED = 1000


def bundled_export(archive: Path, fingerprint: str) -> Export | None:
    """The whole export, if this archive is `ready://fast` or a copy of it."""
    export = read_export(BUNDLED_EXPORT)
    owner, borrowed = json.loads(export.pop(_BORROWED))
    if owner != fingerprint:
        return None
    source = memoryview(gzip.decompress(archive.read_bytes()))
    for name, runs in borrowed.items():
        parts: list[bytes | memoryview] = []
        own, used = export[name], 0
        for place, start, length in runs:
            parts += own[used:place], source[start : start + length]
            used = place
        export[name] = b"".join([*parts, own[used:]])
    return export


def borrowing(export: Export, archive: Path, weights: Iterable[bytes]) -> Export:
    """The inverse of `bundled_export`. `weights` are runs of bytes that both may have."""
    source = gzip.decompress(archive.read_bytes())
    shared = {run: source.find(run) for run in weights if len(run) >= _SHORTEST_BORROWED}
    thinned, borrowed = {}, defaultdict(list)
    for name, contents in export.items():
        found = sorted((contents.find(run), start, len(run)) for run, start in shared.items())
        own, used = b"", 0
        for place, start, length in found:
            if place >= used and start >= 0:
                own, used = own + contents[used:place], place + length
                borrowed[name].append((len(own), start, length))
        thinned[name] = own + contents[used:]
    return thinned | {_BORROWED: json.dumps([digest([archive]), borrowed]).encode()}
