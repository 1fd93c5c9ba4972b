"""Opens a model archive that someone else may have made."""

import json
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from allennlp.common import FromParams
from allennlp.models.archival import CONFIG_NAME, get_weights_path

from allennlp_srl_tc.text.files import InputError, PathLike, error_at, local_path, located

_LOADED_SECTIONS = ("model", "dataset_reader", "validation_dataset_reader", "vocabulary")


@contextmanager
def opened_archive(archive: PathLike) -> Iterator[tuple[Path, str]]:
    """The folder to give to `load_archive`, and the model's type.

    On its own, `load_archive` unpacks to any path, and imports and calls what a `type` names.
    """
    folder = local_path(archive)
    with ExitStack() as cleanup:
        if folder.is_file():
            packed, folder = folder, Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            with located(archive):
                _extract(packed, folder)
        check_model_folder(folder, archive)
        try:
            config = json.loads((folder / CONFIG_NAME).read_bytes())
            model_type = config["model"]["type"]
        except (ValueError, KeyError, TypeError):
            raise error_at(archive, None, f"its {CONFIG_NAME} names no model") from None
        with located(archive):
            _check_config([config.get(section) for section in _LOADED_SECTIONS])
        yield folder, model_type


def check_model_folder(folder: Path, name: PathLike) -> None:
    if not ((folder / CONFIG_NAME).exists() and Path(get_weights_path(folder)).exists()):
        raise error_at(name, None, f"not a model: expected {CONFIG_NAME} and its weights here")


def _extract(archive: Path, folder: Path) -> None:
    try:
        with tarfile.open(archive) as members:
            members.extractall(folder, filter="data")  # Refuses paths that leave the folder.
    except (tarfile.TarError, EOFError) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(f"not a model archive ({cause})") from None


def _check_config(part: Any) -> None:
    if isinstance(part, dict):
        if "serialization_dir" in part:
            raise InputError("its config sets serialization_dir, to write outside the archive")
        module, _, name = str(part.get("type", "")).rpartition(".")
        named = getattr(sys.modules.get(module), name, None)
        if module and not (isinstance(named, type) and issubclass(named, FromParams)):
            raise InputError(
                f"its config would call {part['type']}, which is no AllenNLP component in use; "
                f"if you trust it, import {module} first, as --include-package does"
            )
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        _check_config(inner)
