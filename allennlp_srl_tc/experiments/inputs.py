"""The files that a run was trained on, so that runs on different data are never compared."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from srl_tc.files.errors import error_at
from srl_tc.files.paths import READY_MODELS, each_path, files_within
from srl_tc.files.storage import digest, written_whole
from srl_tc.jobs.memo import Memo

# Validation data is scored anew when it changes, so it is no part of a run.
_NAMES_FILES = re.compile(
    r"train_data_path|directory|labeler|frames|fes_lm|semlink|coreference|rewritten_from|.*_(file|lexicon)"
)


def contents_of(paths: Any) -> str:
    """A digest of what these paths hold. A URL or a model on a hub counts by its name alone."""
    if isinstance(paths, dict):
        paths = list(paths.values())
    if isinstance(paths, list):
        return " ".join(map(contents_of, paths))
    files = []
    for path in each_path(paths) if isinstance(paths, str) and paths else ():
        name = os.path.expanduser(READY_MODELS.get(str(path), path))
        local = Path(name if os.path.exists(name) else name.partition("!")[0])
        files += files_within(local) if local.is_dir() else [local] * local.is_file()
    return " ".join(_digests[f, f.stat().st_ctime_ns, f.stat().st_size] for f in files) or str(
        paths
    )


def check_inputs(config: dict[str, Any], run: Path) -> None:
    """Notes what a new run will read, and refuses an earlier run that read something else."""
    found = {key: contents_of(value) for key, value in _named_files(config, "")}
    found["the default labeler"] = contents_of("ready://fast")
    noted = run.with_name(f"{run.name}.inputs.json")
    if (run / "finished").exists() or any(run.glob("training_state_*")):
        earlier = json.loads(noted.read_text()) if noted.exists() else {}
        if changed := [key for key in found if earlier.get(key) != found[key]]:
            cause = f"holds a run for which {changed[0]} had other contents"
            raise error_at(run, None, f"{cause}; delete it or name another folder")
    else:
        with written_whole(noted) as scratch:
            scratch.write_text(json.dumps(found, indent=2))


def _named_files(part: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in part.items() if isinstance(part, dict) else ():
        if _NAMES_FILES.fullmatch(key):
            yield prefix + key, value
        else:
            yield from _named_files(value, f"{prefix}{key}.")


# By path, time and size, since every run of an experiment names the same large files.
_digests: Memo[tuple[Path, int, int], str] = Memo(lambda stamp: digest([stamp[0]]))
