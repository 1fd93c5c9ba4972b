"""Finds a labeler's archive, loads it once, and copies it into the archives that depend on it."""

import importlib
import json
import shutil
from pathlib import Path
from weakref import WeakValueDictionary

import torch
from allennlp.models.archival import CONFIG_NAME, archive_model, get_weights_path, load_archive

from allennlp_srl_tc.labeling.encoders import CARRIED_ENCODER, PublishedEncoder
from allennlp_srl_tc.labeling.engine import Engine, OnePassEngine
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.runtime.archives import carried_copy, carried_folder
from allennlp_srl_tc.runtime.ready import ready_archive
from allennlp_srl_tc.runtime.storage import digest, written_whole
from allennlp_srl_tc.text.archives import check_model_folder, opened_archive
from allennlp_srl_tc.text.files import InputError, PathLike, error_at, local_path

BUNDLED_ARCHIVE = ready_archive("ready://fast")
_PER_VERB_MODELS = ("srl", "srl_bert")

# `load_archive` builds two readers, which should share one model.
_loaded: WeakValueDictionary[tuple[str, str], Engine] = WeakValueDictionary()


def load_engine(
    archive: PathLike | None, device: str | int, min_confidence: float | None
) -> tuple[Engine, str]:
    """The engine, and a fingerprint of the archive's contents and the floor."""
    path = _find(archive)
    fingerprint = fingerprint_of(path)
    if min_confidence is not None:
        if not 0 <= min_confidence <= 1:
            raise InputError(f"expected a min_confidence from 0 to 1, got {min_confidence}")
        fingerprint += f"-{float(min_confidence)}"
    engine = _loaded.get((fingerprint, str(device)))
    if engine is None:
        # Runs with and without tags must draw the same random numbers.
        with torch.random.fork_rng(devices=[]):
            engine = _loaded[fingerprint, str(device)] = _build(path, device, min_confidence)
    return engine, fingerprint


def carry_labeler(archive: PathLike | None, serialization_dir: PathLike | None) -> PathLike | None:
    """The copy of a labeler inside a training run or a loaded archive, made if it is not there."""
    if serialization_dir is None:
        return archive
    copy = carried_copy(serialization_dir, "labeler", str(archive or ""), ".tar.gz")
    if not copy.exists():
        source = _find(archive)
        with opened_archive(source) as (folder, _):
            backbone = json.loads((folder / CONFIG_NAME).read_bytes())["model"].get("backbone", {})
        if backbone.get("published") and not _encoder_beside(copy).exists():
            PublishedEncoder(**backbone["published"]).copy_to(_encoder_beside(copy))
        with written_whole(copy) as scratch:
            if source.is_dir():
                archive_model(source, get_weights_path(source.absolute()), scratch)
            else:
                shutil.copyfile(source, scratch)
    return copy


def _encoder_beside(archive: Path) -> Path:
    """Where a trained archive keeps the encoder that its labeler only names, and so stays whole."""
    return archive.with_name(f"{archive.name}.{CARRIED_ENCODER}")


def _find(archive: PathLike | None) -> Path:
    path = BUNDLED_ARCHIVE if archive is None else local_path(archive)
    if path.is_dir():
        check_model_folder(path, path)
    return path


def fingerprint_of(model: Path) -> str:
    """A digest of an archive, or of what a training folder would put into one."""
    if model.is_file():
        return digest([model])
    vocabulary = sorted((model / "vocabulary").glob("*.txt"))
    return digest([model / CONFIG_NAME, Path(get_weights_path(model)), *vocabulary])


def _build(path: Path, device: str | int, min_confidence: float | None) -> Engine:
    with opened_archive(path) as (folder, model_type):
        if path.is_file() and _encoder_beside(path).exists():
            (carried_folder(folder) / CARRIED_ENCODER).symlink_to(_encoder_beside(path).absolute())
        if model_type in _PER_VERB_MODELS:
            from allennlp_srl_tc.labeling.per_verb import PerVerbEngine

            importlib.import_module("allennlp_models.structured_prediction")
            return PerVerbEngine(load_archive(folder), device, min_confidence or 0.0)
        model = load_archive(folder).model
    if not isinstance(model, SrlLabeler):
        cause = f"expected an srl_labeler, srl or srl_bert model, got {model_type}"
        raise error_at(path, None, cause)
    if min_confidence is not None:
        model.tag_set.min_confidence = min_confidence
    return OnePassEngine(model, device)
