"""The reader and the loss of a labeler that learns from a teacher's probabilities."""

import pickle
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy
import torch
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from overrides import overrides

from allennlp_srl_tc.labeling.frames import AUXILIARY, Annotated
from allennlp_srl_tc.labeling.model import IGNORED, ROLES_TASK, SrlLabeler
from allennlp_srl_tc.labeling.reader import SentenceField
from scripts.lessons import LABELS_KEPT, Lesson


@DatasetReader.register("srl_lessons")
class LessonReader(DatasetReader):
    """Reads the folder that `scripts.build_labeler` wrote. Its files are pickles: trust them."""

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        for file in sorted(Path(file_path).glob("*.pickle")):
            for sentence in pickle.loads(file.read_bytes()):
                yield Instance({"sentences": SentenceField(sentence)})


@Model.register("srl_student")
class SrlStudent(SrlLabeler):
    """An `srl_labeler` in all but its loss, in which a `Lesson` has soft labels."""

    @overrides
    def _task_loss(
        self, task: str, sentences: Sequence[Annotated], scores: Any, targets: numpy.ndarray
    ) -> torch.Tensor:
        labels = numpy.zeros((*targets.shape, LABELS_KEPT), numpy.int64)
        weights = numpy.zeros(labels.shape, numpy.float32)
        labels[..., 0], weights[..., 0] = targets.clip(min=0), targets != IGNORED
        end = 0
        for sentence in sentences:
            predicates = sum(frame.kind != AUXILIARY for frame in sentence.frames)
            start, end = end, end + (predicates if task == ROLES_TASK else 1)
            if isinstance(sentence, Lesson):
                given = sentence.likeliest[task]
                own = numpy.s_[start:end, : len(sentence.words), : given.labels.shape[2]]
                labels[own], weights[own] = given
        chosen = scores.log_softmax(2).gather(2, torch.as_tensor(labels, device=scores.device))
        return -(chosen * torch.as_tensor(weights, device=scores.device)).sum()
