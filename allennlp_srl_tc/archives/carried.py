"""Files that travel inside a model archive, and the archive's format version.

They live in a hidden folder under `vocabulary/`. AllenNLP archives that folder whole, whatever the
config says and after Ctrl-C too, and skips hidden names when it reads the vocabulary back.
`include_in_archive` offers neither guarantee.
"""

import json
import shutil
from pathlib import Path

from allennlp.common.checks import ConfigurationError

from srl_tc.files.paths import PathLike, finished_file, local_path
from srl_tc.files.storage import text_digest, written_whole

FORMAT_VERSION = 1


def carried_folder(serialization_dir: PathLike) -> Path:
    """The folder of carried files: stamped if the run is new, checked if it is being loaded."""
    folder = Path(serialization_dir) / "vocabulary" / ".srl_tc"
    stamp = folder / "format.json"
    if not stamp.exists():
        with written_whole(stamp) as scratch:
            scratch.write_text(json.dumps({"format_version": FORMAT_VERSION}))
    version = json.loads(stamp.read_text())["format_version"]
    if version > FORMAT_VERSION:
        raise ConfigurationError(
            f"This archive has format version {version}, but this release reads up to "
            f"{FORMAT_VERSION}. Upgrade allennlp_srl_tc."
        )
    return folder


def carried_copy(serialization_dir: PathLike, kind: str, name: str, suffix: str) -> Path:
    """Where the copy of what a config names is kept. Overriding that name finds no copy."""
    key = text_digest(name)
    return carried_folder(serialization_dir) / f"{kind}-{key}{suffix}"


def carried_file(path: PathLike, serialization_dir: str | None) -> Path:
    """The copy of a file inside a training run or a loaded archive, made if it is not there."""
    if serialization_dir is None:
        return local_path(path)
    copy = carried_copy(serialization_dir, "file", str(path), "".join(Path(path).suffixes[-2:]))
    if not copy.exists():
        with written_whole(copy) as scratch:
            shutil.copyfile(finished_file(path), scratch)
    return copy
