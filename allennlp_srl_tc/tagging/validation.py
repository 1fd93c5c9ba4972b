"""Keeps a reader's options for training out of validation, `evaluate` and predictors.

AllenNLP would need a second reader for that, which overrides of the first do not reach. Importing
this module has it take `TaggingReader.for_evaluation` wherever it chooses its validation reader.
"""

import functools
from pathlib import Path
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.models import archival

from allennlp_srl_tc.tagging.reader import TaggingReader

_stock_build_job = vars(TrainModel)["from_partial_objects"].__func__
_stock_load_readers = archival._load_dataset_readers
_TRAINING_OPTIONS = dict.fromkeys(["swapped_pairs", "training_excerpt_words"])


def _for_evaluation(reader: Any) -> Any:
    return reader.for_evaluation() if isinstance(reader, TaggingReader) else reader


@functools.wraps(_stock_build_job)
def _build_job(cls: type, *args: Any, **kwargs: Any) -> Any:
    reader = kwargs.get("validation_dataset_reader") or kwargs.get("dataset_reader")
    if isinstance(reader, TaggingReader):
        kwargs["validation_dataset_reader"] = reader.for_evaluation()
    return _stock_build_job(cls, *args, **kwargs)


def _load_readers(config: Params, serialization_dir: str) -> tuple[DatasetReader, DatasetReader]:
    second = config.params.get("validation_dataset_reader")
    if isinstance(second, dict) and _TRAINING_OPTIONS.keys() & second.keys():
        # Where the second differs in those options alone, overrides of the first should reach it.
        stored = Params.from_file(Path(serialization_dir) / archival.CONFIG_NAME).params
        if stored["dataset_reader"] | _TRAINING_OPTIONS == second | _TRAINING_OPTIONS:
            del config.params["validation_dataset_reader"]
    first, other = _stock_load_readers(config, serialization_dir)
    return first, _for_evaluation(other)


TrainModel.from_partial_objects = classmethod(_build_job)  # type: ignore
archival._load_dataset_readers = _load_readers
