"""From the name of a labeler to an engine, by the lightest way that there is."""

import json
import zipfile
from pathlib import Path
from weakref import WeakValueDictionary

from srl_tc.files.errors import InputError, error_at, located
from srl_tc.files.models import fingerprint_of
from srl_tc.files.paths import DEFAULT_LABELER, PathLike, local_path
from srl_tc.labeler.bundled import bundled_export
from srl_tc.labeler.engine import Engine
from srl_tc.labeler.exports import ExportedEngine, cached_export, is_export, read_export
from srl_tc.labeler.hardware import AUTO, CPU, device_name, may_have_gpu
from srl_tc.plugin import plugin_module

# `load_archive` builds two readers, which should share one model.
_loaded: WeakValueDictionary[tuple[str, str], Engine] = WeakValueDictionary()


def load_engine(
    archive: PathLike | None, device: str | int, min_confidence: float | None
) -> tuple[Engine, str]:
    """The engine, and a fingerprint of the archive's contents and the floor."""
    path, device = local_path(archive or DEFAULT_LABELER), device_name(device)
    fingerprint = contents = fingerprint_of(path)
    if min_confidence is not None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"expected a min_confidence from 0 to 1, got {min_confidence}")
        fingerprint += f"-{float(min_confidence)}"
    engine = _loaded.get((fingerprint, device))
    if engine is None:
        engine = _loaded[fingerprint, device] = _build(path, contents, device)
        if min_confidence is not None:
            engine.tag_set.min_confidence = min_confidence
    return engine, fingerprint


def _build(path: Path, fingerprint: str, device: str) -> Engine:
    if is_export(path):
        if device not in (AUTO, CPU):
            raise error_at(path, None, "an export runs on the CPU; for a GPU, name its archive")
        try:
            with located(path):
                return ExportedEngine(read_export(path))
        except (zipfile.BadZipFile, KeyError, TypeError, json.JSONDecodeError) as error:
            raise error_at(path, None, f"not a model or an exported labeler ({error})") from None
    if device == CPU or (device == AUTO and not may_have_gpu()):
        device = CPU
        if export := bundled_export(path, fingerprint) or cached_export(fingerprint):
            return ExportedEngine(export)
    purpose = "A labeler that has not been exported" if device == CPU else "A GPU"
    return plugin_module("labeling.loading", purpose).engine_of(path, fingerprint, device)
