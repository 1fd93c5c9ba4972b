"""Opens a model archive that someone else may have made."""

import json
import os
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from allennlp.common import FromParams, Registrable
from allennlp.models import archival
from allennlp.models.archival import CONFIG_NAME, Archive

from srl_tc.files.errors import InputError, error_at, located
from srl_tc.files.models import check_model_folder
from srl_tc.files.paths import PathLike, local_path

# `srl-tc` sets this, so that the processes which it starts check archives too.
CHECK_EVERY_ARCHIVE = "SRL_TC_CHECK_EVERY_ARCHIVE"
_FORBIDDEN_KEYS = {
    "serialization_dir": "to write outside the archive",
    "trust_remote_code": "to run code from a model hub",
}
_stock_load_archive = archival.load_archive


@contextmanager
def opened_archive(archive: PathLike, needs_weights: bool = True) -> Iterator[tuple[Path, str]]:
    """The folder to give to `load_archive` inside this block, and the model's type.

    On its own, `load_archive` unpacks to any path, and imports and calls what a `type` names.
    """
    folder = local_path(archive)
    with ExitStack() as cleanup:
        if folder.is_file():
            packed, folder = folder, Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
            with located(archive):
                _extract(packed, folder)
        check_model_folder(folder, archive, needs_weights)
        try:
            config = json.loads((folder / CONFIG_NAME).read_bytes())
            model = config["model"]
            model_type = model if isinstance(model, str) else model["type"]
        except (ValueError, KeyError, TypeError):
            raise error_at(archive, None, f"its {CONFIG_NAME} names no model") from None
        with located(archive):
            _check_keys(config)
        # A model of the type `from_archive` loads another.
        cleanup.enter_context(patch.object(archival, "load_archive", load_checked_archive))
        cleanup.enter_context(only_components(archive))
        yield folder, model_type


def load_checked_archive(
    archive_file: PathLike,
    cuda_device: int = -1,
    overrides: str | dict[str, Any] = "",
    weights_file: str | None = None,
) -> Archive:
    """`load_archive`, with the checks of `opened_archive`."""
    with opened_archive(archive_file, needs_weights=not weights_file) as (folder, _):
        return _stock_load_archive(folder, cuda_device, overrides, weights_file)  # type: ignore[arg-type]


def check_every_archive() -> None:
    """Puts the checks on every module's `load_archive`, here and in the processes started later."""
    os.environ[CHECK_EVERY_ARCHIVE] = "1"
    for name, module in list(sys.modules.items()):
        is_ours = name.startswith("allennlp")
        if is_ours and getattr(module, "load_archive", None) is _stock_load_archive:
            vars(module)["load_archive"] = load_checked_archive


@contextmanager
def only_components(archive: PathLike) -> Iterator[None]:
    """Refuses a dotted type that is not a component already imported, wherever it stands.

    AllenNLP takes a bare string for a type, so only the place that resolves them sees them all.
    """
    resolve = vars(Registrable)["resolve_class_name"].__func__
    refusals = []

    def checked(base: Any, name: str) -> Any:
        module, _, attribute = name.rpartition(".")
        named = getattr(sys.modules.get(module), attribute, None)
        is_component = isinstance(named, type) and issubclass(named, FromParams)
        if module and not is_component and name not in Registrable._registry[base]:
            cause = (
                f"its config would call {name}, which is no AllenNLP component in use; "
                f"if you trust it, import {module} first, as --include-package does"
            )
            refusals.append(error_at(archive, None, cause))
            raise refusals[-1]
        return resolve(base, name)

    try:
        with patch.object(Registrable, "resolve_class_name", classmethod(checked)):
            yield
    except Exception:
        if refusals:  # AllenNLP wraps the error of an optional argument in one of its own.
            raise refusals[-1] from None
        raise


def _extract(archive: Path, folder: Path) -> None:
    try:
        with tarfile.open(archive) as members:
            members.extractall(folder, filter="data")  # Refuses paths that leave the folder.
    except (tarfile.TarError, EOFError) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        raise InputError(f"not a model archive ({cause})") from None


def _check_keys(part: Any) -> None:
    if isinstance(part, dict):
        for key, purpose in _FORBIDDEN_KEYS.items():
            if part.get(key):
                raise InputError(f"its config sets {key}, {purpose}")
        part = list(part.values())
    for inner in part if isinstance(part, list) else ():
        _check_keys(inner)


if os.environ.get(CHECK_EVERY_ARCHIVE):
    check_every_archive()
