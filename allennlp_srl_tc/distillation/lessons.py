"""What a teacher makes of a sentence: its frames, and the likeliest labels of each word."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy
import torch
from overrides import overrides

from allennlp_srl_tc.labeling.batches import KINDS_TASK, ROLES_TASK, SENSES_TASK, Likeliest
from allennlp_srl_tc.labeling.engines import ModelEngine
from allennlp_srl_tc.labeling.reader import SYNTAX_NAMESPACES
from allennlp_srl_tc.labeling.senses import IMPOSSIBLE
from srl_tc.frames.frame import AUXILIARY, Annotated, Frame, project
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.engine import Label
from srl_tc.labeler.pipeline import Array, Pipeline, Query

LABELS_KEPT = 4
_ARTICLES = ("a", "an", "the")


@dataclass(frozen=True)
class Lesson(Annotated):
    """A model-labelled sentence, with the teacher's doubts in each task."""

    likeliest: dict[str, Likeliest] = field(default_factory=dict)


class Teacher(ModelEngine):
    """Gives a `Lesson` for each query, in the place of its frames."""

    @overrides
    def _joining_hyphens(self, label: Label) -> Label:
        return label  # Lessons are over the words as the network reads them.

    @torch.inference_mode()
    @overrides(check_signature=False)
    def _decode(
        self,
        pipeline: Pipeline,
        queries: Sequence[Query],
        word_mask: numpy.ndarray,
        encoded: Sequence[Array],
    ) -> list[Lesson]:
        states = torch.as_tensor(encoded[0])
        heads = zip(SYNTAX_NAMESPACES, self.model.syntax.to(states.device), strict=False)
        found = {task: _likeliest(head(states)) for task, head in heads}
        found[KINDS_TASK] = _likeliest(encoded[1])
        found[ROLES_TASK] = found[SENSES_TASK] = _likeliest(torch.zeros(0, 1, 1))

        def roles(*arrays: Array) -> Sequence[Array]:
            output = pipeline.roles(*arrays)
            found[ROLES_TASK] = _likeliest(output[0])
            return output

        def senses(*arrays: Array) -> Sequence[Array]:
            output = pipeline.senses(*arrays)
            found[SENSES_TASK] = _likeliest(output[0][:, None])
            return output

        # To a student, a doubtful argument that was dropped would look like a sure `O`.
        watched = replace(pipeline, roles=roles, senses=senses, tag_set=TagSet(self.roles))
        lessons = []
        ends = dict.fromkeys(found, 0)
        for query, frames in zip(queries, watched.frames(queries, word_mask, encoded), strict=True):
            own = {}
            for task, arrays in found.items():
                start, ends[task] = ends[task], ends[task] + rows_of(task, frames)
                own[task] = Likeliest(*(a[start : ends[task], : len(query.words)] for a in arrays))
            lessons.append(Lesson(query.words, frames, likeliest=own))
        return lessons


def rows_of(task: str, frames: Sequence[Frame]) -> int:
    """How many rows of a task's scores belong to a sentence with these frames."""
    if task == ROLES_TASK:
        return sum(frame.kind != AUXILIARY for frame in frames)
    return len(frames) if task == SENSES_TASK else 1


def _likeliest(scores: Array) -> Likeliest:
    values, labels = torch.as_tensor(scores).topk(min(LABELS_KEPT, scores.shape[2]))
    possible = values > IMPOSSIBLE  # The rest pad a predicate's rolesets.
    probabilities = values.softmax(2) * possible
    return Likeliest((labels * possible).short().cpu().numpy(), probabilities.half().cpu().numpy())


def as_headline(sentence: Annotated) -> Annotated:
    """Drops articles and the final period. The labels come from the easier, full sentence."""
    words = sentence.words
    predicates = {frame.predicate for frame in sentence.frames}
    dropped = {n for n, word in enumerate(words) if word.lower() in _ARTICLES}
    dropped |= {len(words) - 1} if words[-1] == "." else set()
    kept = [n for n in range(len(words)) if n not in dropped or n in predicates]
    frames = [
        frame._replace(
            predicate=kept.index(frame.predicate), spans=tuple(project(frame.spans, kept))
        )
        for frame in sentence.frames
    ]
    return Annotated([words[n] for n in kept], frames) if kept else sentence
