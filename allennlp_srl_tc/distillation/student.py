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

from allennlp_srl_tc.distillation.lessons import LABELS_KEPT, Lesson, rows_of
from allennlp_srl_tc.labeling.model import IGNORED, KINDS_TASK, SENSES_TASK, SrlLabeler
from allennlp_srl_tc.labeling.reader import SentenceField
from allennlp_srl_tc.layers.precision import bfloat16_if
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Annotated


@DatasetReader.register("srl_lessons")
class LessonReader(DatasetReader):
    """Reads gold frames, or the lessons of `scripts.build_labeler`. Those are pickles."""

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        files = sorted(Path(file_path).glob("*.pickle"))
        found = (s for file in files for s in pickle.loads(file.read_bytes()))
        for sentence in found if files else read_corpus(file_path):
            yield Instance({"sentences": SentenceField(sentence)})


@Model.register("srl_student")
class SrlStudent(SrlLabeler):
    """An `srl_labeler` in all but its loss, in which a `Lesson` has soft labels."""

    @overrides(check_signature=False)
    def forward(self, sentences: list[Annotated]) -> dict[str, Any]:
        """Beside so small a transformer, heads in float32 would take half of a CPU's time."""
        device = self.words.kinds.weight.device
        with bfloat16_if(self.training and device.type == "cpu", device):
            return super().forward(sentences)

    @overrides
    def _joined(self, sentence: Annotated) -> Annotated:
        return sentence if isinstance(sentence, Lesson) else super()._joined(sentence)

    @overrides
    def _kind_loss(self, sentences: Sequence[Annotated], scores: torch.Tensor) -> torch.Tensor:
        gold = [n for n, sentence in enumerate(sentences) if not isinstance(sentence, Lesson)]
        taught = self._task_loss(
            KINDS_TASK, sentences, scores, numpy.full(scores.shape[:2], IGNORED)
        )
        return taught + super()._kind_loss([sentences[n] for n in gold], scores[gold].float())

    @overrides
    def _task_loss(
        self, task: str, sentences: Sequence[Annotated], scores: Any, targets: numpy.ndarray
    ) -> torch.Tensor:
        if task == SENSES_TASK:
            scores, targets = scores[:, None], targets[:, None]
        labels = numpy.zeros((*targets.shape, LABELS_KEPT), numpy.int64)
        weights = numpy.zeros(labels.shape, numpy.float32)
        labels[..., 0], weights[..., 0] = targets.clip(min=0), targets != IGNORED
        end = 0
        for sentence in sentences:
            start, end = end, end + rows_of(task, sentence.frames)
            if isinstance(sentence, Lesson):
                given = sentence.likeliest[task]
                own = numpy.s_[start:end, : given.labels.shape[1], : given.labels.shape[2]]
                labels[own], weights[own] = given
        chosen = (
            scores.float().log_softmax(2).gather(2, torch.as_tensor(labels, device=scores.device))
        )
        return -(chosen * torch.as_tensor(weights, device=scores.device)).sum()
