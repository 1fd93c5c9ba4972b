"""Turns annotated sentences into the arrays that the labeler's loss needs.

It uses no weights, so a loader's workers can do it while a GPU trains.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy

from srl_tc.frames.frame import AUXILIARY, KINDS, VERB, Annotated, Frame
from srl_tc.frames.hyphens import hyphenated_runs, join_annotated
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.lexicon import Lexicon
from srl_tc.labeler.pipeline import candidate_arrays
from srl_tc.labeler.wordpieces import EncoderInput, WordPieces, collate, pad

IGNORED = -100
KINDS_TASK, ROLES_TASK, SENSES_TASK, MEANINGS_TASK = "kinds", "roles", "senses", "meanings"


class Likeliest(NamedTuple):
    """Two arrays of shape (rows, words, labels kept).

    Roles and senses have a row for each predicate, and senses have one word in it.
    """

    labels: numpy.ndarray
    probabilities: numpy.ndarray


@dataclass(frozen=True)
class Batch:
    """`rows` and `predicates` locate the frames, and `full` lists those that take arguments."""

    inputs: EncoderInput
    hints: numpy.ndarray
    rows: numpy.ndarray
    predicates: numpy.ndarray
    candidates: tuple[numpy.ndarray, ...]
    full: numpy.ndarray
    closed_kinds: numpy.ndarray
    targets: dict[str, Likeliest]


@dataclass(frozen=True)
class BatchMaker:
    """`syntax_labels` numbers the labels of each task of syntax. See `SrlLabeler` for the noise."""

    wordpieces: WordPieces
    lexicon: Lexicon
    tag_set: TagSet
    syntax_labels: dict[str, dict[str, int]]
    learned_kinds: Sequence[str]
    case_noise: float
    hyphen_noise: float

    def joined(self, sentence: Annotated, noisy: bool) -> Annotated:
        """The sentence with the words that the network reads."""
        whole = noisy and self.hyphen_noise and random.random() < self.hyphen_noise
        find_runs = hyphenated_runs if whole else self.lexicon.compounds
        return join_annotated(sentence, find_runs(sentence.words))

    def __call__(self, sentences: Sequence[Annotated], noisy: bool) -> Batch:
        sentences = [self.joined(sentence, noisy) for sentence in sentences]
        texts = [self._recased(s.words) if noisy else s.words for s in sentences]
        inputs = collate([*map(self.wordpieces.split, texts)])
        frames = [(row, frame) for row, s in enumerate(sentences) for frame in s.frames]
        options, senses, answers = [], [], []
        for row, frame in frames:
            options.append(
                self.lexicon.candidates(sentences[row].words, frame.predicate, frame.kind)
            )
            allowed = [candidate.sense for candidate in options[-1]]
            senses.append(self.lexicon.sense_numbers.get(frame.sense or "", IGNORED))
            answers.append(allowed.index(senses[-1]) if senses[-1] in allowed else IGNORED)

        # Distributed training needs every stage to run, so an ignored frame is always added.
        frames.append((0, Frame(0, ())))
        rows = numpy.array([row for row, _ in frames])
        full = numpy.flatnonzero([frame.kind != AUXILIARY for _, frame in frames])
        tags = self.tag_set.encode([frames[n][1].spans for n in full], inputs.word_mask.shape[1])
        tags[~inputs.word_mask[rows[full]]] = tags[-1] = IGNORED
        labels = self._syntax(sentences, inputs.word_mask.shape) | {
            ROLES_TASK: tags,
            SENSES_TASK: numpy.array([*answers, IGNORED])[:, None],
            MEANINGS_TASK: numpy.array([*senses, IGNORED])[:, None],
        }
        return Batch(
            inputs,
            pad([self.lexicon.hints(sentence.words) for sentence in sentences])[0],
            rows,
            numpy.array([frame.predicate for _, frame in frames]),
            candidate_arrays([*options, []]),
            full,
            self.closed_kinds(sentences, inputs.word_mask.shape[1]),
            self._targets(sentences, labels),
        )

    def closed_kinds(self, sentences: Sequence[Annotated], words: int) -> numpy.ndarray:
        """For each word, which of "no predicate" and the `KINDS` its annotation rules out.

        A kind that no corpus annotates is always closed, since nothing would limit its use.
        """
        is_open = numpy.ones((len(sentences), words, 1 + len(KINDS)), bool)
        for classes, sentence in zip(is_open, sentences, strict=True):
            self._close_kinds(classes, sentence)
        return ~is_open

    def _close_kinds(self, is_open: numpy.ndarray, sentence: Annotated) -> None:
        own = is_open[: len(sentence.words), 1:]
        own[:] = [k in self.learned_kinds and not sentence.rules_out(-1, k) for k in KINDS]
        own[list(sentence.unannotated)] = True
        for frame in sentence.frames:
            is_open[frame.predicate] = [False, *self._kinds_of(sentence, frame)]

    def _kinds_of(self, sentence: Annotated, frame: Frame) -> list[bool]:
        """Lists of chosen predicates seldom give kinds, and `verb` is then only the default."""
        if sentence.annotated_kinds == frozenset() and frame.kind == VERB:
            [hint] = self.lexicon.hints([sentence.words[frame.predicate]])
            if hint:
                return [bool(hint >> bit & 1) for bit in range(len(KINDS))]
        return [kind == frame.kind for kind in KINDS]

    def _recased(self, words: Sequence[str]) -> Sequence[str]:
        if random.random() < self.case_noise:
            return list(map(random.choice([str.upper, str.lower]), words))
        return words

    def _syntax(
        self, sentences: Sequence[Annotated], shape: tuple[int, ...]
    ) -> dict[str, numpy.ndarray]:
        found = {task: numpy.full(shape, IGNORED) for task in self.syntax_labels}
        for column, (task, numbers) in enumerate(self.syntax_labels.items()):
            for row, sentence in enumerate(sentences):
                if known := [numbers.get(labels[column], IGNORED) for labels in sentence.syntax]:
                    found[task][row, : len(known)] = known
        return found

    def _targets(
        self, sentences: Sequence[Annotated], labels: dict[str, numpy.ndarray]
    ) -> dict[str, Likeliest]:
        """Gold labels are certain. A distilled model has other targets."""
        return {task: certain(own, kept=1) for task, own in labels.items()}


def certain(labels: numpy.ndarray, kept: int) -> Likeliest:
    """All of the probability on each label that is not `IGNORED`, with room for `kept` in all."""
    shape = (*labels.shape, kept)
    targets = Likeliest(numpy.zeros(shape, numpy.int32), numpy.zeros(shape, numpy.float16))
    targets.labels[..., 0], targets.probabilities[..., 0] = labels.clip(min=0), labels != IGNORED
    return targets
