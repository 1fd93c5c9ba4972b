"""Finds a labeler's archive, loads it once, and copies it into the archives that depend on it."""

import importlib
import shutil
from pathlib import Path
from weakref import WeakValueDictionary

import torch
from allennlp.models.archival import CONFIG_NAME, archive_model, get_weights_path, load_archive

from allennlp_srl_tc.labeling.engine import Engine, OnePassEngine
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.runtime.archives import carried_copy
from allennlp_srl_tc.runtime.storage import digest, written_whole
from allennlp_srl_tc.text.archives import check_model_folder, opened_archive
from allennlp_srl_tc.text.files import PathLike, error_at, local_path

BUNDLED_ARCHIVE = Path(__file__).parent / "bundled" / "model.tar.gz"
_PER_VERB_MODELS = ("srl", "srl_bert")

# `load_archive` builds two readers, which should share one model.
_loaded: WeakValueDictionary[tuple[str, str], Engine] = WeakValueDictionary()


def load_engine(archive: PathLike | None, device: str | int) -> tuple[Engine, str]:
    """The engine, and a fingerprint of the archive's contents."""
    path = _find(archive)
    fingerprint = digest([path] if path.is_file() else _folder_files(path))
    engine = _loaded.get((fingerprint, str(device)))
    if engine is None:
        # Runs with and without tags must draw the same random numbers.
        with torch.random.fork_rng(devices=[]):
            engine = _loaded[fingerprint, str(device)] = _build(path, device)
    return engine, fingerprint


def carry_labeler(archive: PathLike | None, serialization_dir: PathLike | None) -> PathLike | None:
    """The copy of a labeler inside a training run or a loaded archive, made if it is not there."""
    if serialization_dir is None:
        return archive
    copy = carried_copy(serialization_dir, "labeler", str(archive or ""), ".tar.gz")
    if not copy.exists():
        source = _find(archive)
        with written_whole(copy) as scratch:
            if source.is_dir():
                archive_model(source, get_weights_path(source.absolute()), scratch)
            else:
                shutil.copyfile(source, scratch)
    return copy


def _find(archive: PathLike | None) -> Path:
    path = BUNDLED_ARCHIVE if archive is None else local_path(archive)
    if path.is_dir():
        check_model_folder(path, path)
    return path


def _folder_files(folder: Path) -> list[Path]:
    vocabulary = sorted((folder / "vocabulary").glob("*.txt"))
    return [folder / CONFIG_NAME, Path(get_weights_path(folder)), *vocabulary]


def _build(path: Path, device: str | int) -> Engine:
    with opened_archive(path) as (folder, model_type):
        if model_type in _PER_VERB_MODELS:
            from allennlp_srl_tc.labeling.per_verb import PerVerbEngine

            importlib.import_module("allennlp_models.structured_prediction")
            return PerVerbEngine(load_archive(folder), device)
        model = load_archive(folder).model
    if not isinstance(model, SrlLabeler):
        cause = f"expected an srl_labeler, srl or srl_bert model, got {model_type}"
        raise error_at(path, None, cause)
    return OnePassEngine(model, device)
