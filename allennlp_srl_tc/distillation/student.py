"""The reader and the targets of a labeler that learns from a teacher's probabilities."""

import pickle
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.training import TrainerCallback
from overrides import overrides

from allennlp_srl_tc.distillation.lessons import LABELS_KEPT, Lesson, rows_of
from allennlp_srl_tc.labeling.batches import (
    IGNORED,
    KINDS_TASK,
    MEANINGS_TASK,
    Batch,
    BatchMaker,
    Likeliest,
    certain,
)
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.reader import SentenceField
from allennlp_srl_tc.layers.precision import bfloat16_if
from srl_tc.frames.frame import Annotated


@DatasetReader.register("srl_lessons")
class LessonReader(DatasetReader):
    """Reads the pickles of `scripts.build_labeler`, in a new order each time."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        files = [*self.shard_iterable(sorted(Path(file_path).glob("*.pickle")))]
        for file in random.sample(files, len(files)):
            for sentence in pickle.loads(file.read_bytes()):
                yield Instance({"sentences": SentenceField(sentence)})


class _LessonBatchMaker(BatchMaker):
    @overrides
    def joined(self, sentence: Annotated, noisy: bool) -> Annotated:
        return sentence if isinstance(sentence, Lesson) else super().joined(sentence, noisy)

    @overrides
    def _close_kinds(self, is_open: numpy.ndarray, sentence: Annotated) -> None:
        if not isinstance(sentence, Lesson):
            super()._close_kinds(is_open, sentence)

    @overrides
    def _targets(
        self, sentences: Sequence[Annotated], labels: dict[str, numpy.ndarray]
    ) -> dict[str, Likeliest]:
        shape = len(sentences), max(len(sentence.words) for sentence in sentences)
        labels = labels | {KINDS_TASK: numpy.full(shape, IGNORED)}
        targets = {task: certain(own, LABELS_KEPT) for task, own in labels.items()}
        for task in targets.keys() - {MEANINGS_TASK}:
            (numbers, probabilities), end = targets[task], 0
            for sentence in sentences:
                start, end = end, end + rows_of(task, sentence.frames)
                if isinstance(sentence, Lesson):
                    given = sentence.likeliest[task]
                    own = numpy.s_[start:end, : given.labels.shape[1], : given.labels.shape[2]]
                    numbers[own], probabilities[own] = given
        return targets


@Model.register("srl_student")
class SrlStudent(SrlLabeler):
    """An `srl_labeler` in all but its targets, in which a `Lesson` has soft labels."""

    _batch_maker = _LessonBatchMaker

    @overrides(check_signature=False)
    def forward(self, sentences: list[Annotated] | Batch) -> dict[str, Any]:
        """Beside so small a transformer, heads in float32 would take half of a CPU's time."""
        device = self.words.kinds.weight.device
        with bfloat16_if(self.training and device.type == "cpu", device):
            return super().forward(sentences)


@TrainerCallback.register("srl_batches_in_loader")
class BatchesInLoader(TrainerCallback):
    """Has the loader's workers make a labeler's batches, which would keep a GPU waiting."""

    @overrides(check_signature=False)
    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        make_batch = trainer.model.make_batch

        def collate(instances: list[Any]) -> dict[str, Batch]:
            return {
                "sentences": make_batch([each["sentences"].metadata for each in instances], True)
            }

        trainer.data_loader.collate_fn = collate
