"""Opens a labeler's archive, and copies it into the archives that depend on it."""

import importlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import torch
from allennlp.models.archival import CONFIG_NAME, archive_model, load_archive

from allennlp_srl_tc.archives.carried import carried_copy, carried_file, carried_folder
from allennlp_srl_tc.archives.checks import opened_archive
from allennlp_srl_tc.labeling.engines import ModelEngine
from allennlp_srl_tc.labeling.export import export_of
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.layers.published_encoder import CARRIED_ENCODER, PublishedEncoder
from srl_tc.files.errors import error_at
from srl_tc.files.models import weights_file
from srl_tc.files.paths import DEFAULT_LABELER, READY_PREFIX, PathLike, local_path
from srl_tc.files.storage import written_whole
from srl_tc.labeler.engine import Engine
from srl_tc.labeler.exports import Export, ExportedEngine, cache_export, is_export
from srl_tc.labeler.hardware import CPU

_PER_VERB_MODELS = ("srl", "srl_bert")


def engine_of(path: Path, fingerprint: str, device: str) -> Engine:
    """For the CPU an `srl_labeler` is exported, so that it next loads without PyTorch."""
    with _opened(path) as (folder, model_type):
        if model_type in _PER_VERB_MODELS:
            from allennlp_srl_tc.labeling.per_verb import PerVerbEngine

            importlib.import_module("allennlp_models.structured_prediction")
            return PerVerbEngine(load_archive(folder), device)
        model = _labeler_in(folder, path, model_type)
        if device != CPU:
            return ModelEngine(model, device)
        return ExportedEngine(cache_export(fingerprint, export_of(model, weights_file(folder))))


def export_archive(archive: PathLike) -> Export:
    """The export of the `srl_labeler` in an archive or a training folder."""
    path = local_path(archive)
    with _opened(path) as (folder, model_type):
        if model_type in _PER_VERB_MODELS:
            raise error_at(path, None, f"only an srl_labeler can be exported, not {model_type}")
        return export_of(_labeler_in(folder, path, model_type), weights_file(folder))


def carry_labeler(archive: PathLike | None, serialization_dir: PathLike | None) -> PathLike | None:
    """The copy of a labeler inside a training run or a loaded archive, made if it is not there."""
    if serialization_dir is None:
        return archive
    copy = carried_copy(serialization_dir, "labeler", str(archive or ""), ".tar.gz")
    if not copy.exists():
        source = local_path(archive or DEFAULT_LABELER)
        if not (archive is None or is_export(source) or _encoder_beside(copy).exists()):
            with opened_archive(source) as (folder, _):
                model = json.loads((folder / CONFIG_NAME).read_bytes())["model"]
            if published := model.get("backbone", {}).get("published"):
                PublishedEncoder(**published).copy_to(_encoder_beside(copy))
        with written_whole(copy) as scratch:
            if source.is_dir():
                archive_model(source, str(weights_file(source.absolute())), scratch)
            else:
                shutil.copyfile(source, scratch)
    return copy


def carry_model(archive: str, serialization_dir: str | None) -> Path:
    """The same for a model that labels text. A ready one gets the labeler that it only names."""
    copy = carried_file(archive, serialization_dir)
    if serialization_dir is not None and archive.startswith(READY_PREFIX):
        with opened_archive(copy) as (folder, _):
            if not carried_copy(folder, "labeler", "", ".tar.gz").exists():
                carry_labeler(None, folder)
                with written_whole(copy) as scratch:
                    archive_model(folder, str(weights_file(folder)), scratch)
    return copy


def _encoder_beside(archive: Path) -> Path:
    """Where a trained archive keeps the encoder that its labeler only names, and so stays whole."""
    return archive.with_name(f"{archive.name}.{CARRIED_ENCODER}")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[Path, str]]:
    # Runs with and without tags must draw the same random numbers.
    with torch.random.fork_rng(devices=[]), opened_archive(path) as (folder, model_type):
        if path.is_file() and _encoder_beside(path).exists():
            (carried_folder(folder) / CARRIED_ENCODER).symlink_to(_encoder_beside(path).absolute())
        yield folder, model_type


def _labeler_in(folder: Path, path: Path, model_type: str) -> SrlLabeler:
    model = load_archive(folder).model
    if not isinstance(model, SrlLabeler):
        cause = f"expected an srl_labeler, srl or srl_bert model, got {model_type}"
        raise error_at(path, None, cause)
    return model
