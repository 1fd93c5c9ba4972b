"""The trainable labeler."""

import random
from collections.abc import Sequence
from typing import Any, Optional

import numpy
import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import InitializerApplicator
from overrides import overrides
from torch.nn.functional import cross_entropy

from allennlp_srl_tc.labeling.backbone import Backbone
from allennlp_srl_tc.labeling.decoding import TagSet
from allennlp_srl_tc.labeling.frames import AUXILIARY, KINDS, Annotated, Frame
from allennlp_srl_tc.labeling.lexicon import Lexicon
from allennlp_srl_tc.labeling.network import RoleStage, SenseStage, WordStage
from allennlp_srl_tc.labeling.pipeline import Pipeline, Query
from allennlp_srl_tc.labeling.reader import ROLES_NAMESPACE, SYNTAX_NAMESPACES
from allennlp_srl_tc.labeling.scorer import FrameScorer
from allennlp_srl_tc.labeling.wordpieces import collate, pad
from allennlp_srl_tc.runtime.archives import State, expand_weights
from allennlp_srl_tc.runtime.runners import torch_runner

IGNORED = -100
KINDS_TASK, ROLES_TASK = "kinds", "roles"


@Model.register("srl_labeler")
class SrlLabeler(Model):
    """Finds predicates, their senses and their arguments with one pass of its transformer.

    Registered as a `Model` with name "srl_labeler".

    # Parameters

    backbone : The pretrained transformer.
    role_encoder : Reads the sentence once for each predicate, so it should be small.
    word_encoder : Reads the transformer's words once. Its output is joined to them.
    lexicon : The rolesets that each word can have.
    min_confidence : Arguments with a tag less likely than this are dropped, since most are wrong.
    syntax_weight : The weight of a second task, predicting the treebank's parts of speech and
        phrase boundaries. Arguments are phrases, and this teaches those on every word.
    case_noise : The share of training sentences turned to upper or lower case.
    """

    default_predictor = "srl_labeler"

    def __init__(
        self,
        vocab: Vocabulary,
        backbone: Backbone,
        role_encoder: Seq2SeqEncoder,
        word_encoder: Optional[Seq2SeqEncoder] = None,
        lexicon: Lazy[Lexicon] = Lazy(Lexicon),  # noqa: B008
        dropout: float = 0.1,
        min_confidence: float = 0.4,
        syntax_weight: float = 0.0,
        case_noise: float = 0.0,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.wordpieces = backbone.wordpieces
        self.tag_set = TagSet(
            [*vocab.get_token_to_index_vocabulary(ROLES_NAMESPACE)], min_confidence
        )
        self.lexicon = lexicon.construct(vocab=vocab)
        self.words = WordStage(backbone.transformer, word_encoder, dropout)
        self.roles = RoleStage(self.words.width, role_encoder, len(self.tag_set.tags), dropout)
        self.senses = SenseStage(self.words.width, len(self.lexicon.senses))
        self._syntax_weight = syntax_weight
        self.syntax = torch.nn.ModuleList(
            torch.nn.Linear(self.words.width, vocab.get_vocab_size(namespace))
            for namespace in SYNTAX_NAMESPACES
            if syntax_weight and vocab.get_vocab_size(namespace)
        )
        self._case_noise = case_noise
        self._gold_predicates = FrameScorer()
        self._own_predicates = FrameScorer()
        if initializer is not None:
            initializer(self)

    def pipeline(self) -> Pipeline:
        """The stages as PyTorch runs them."""
        words, roles, senses = map(torch_runner, (self.words, self.roles, self.senses))
        return Pipeline(words, roles, senses, self.tag_set, self.lexicon)

    @overrides(check_signature=False)
    def forward(self, sentences: list[Annotated]) -> dict[str, Any]:
        """Returns the `loss` and, outside training, the `frames` found in each sentence."""
        pipeline = self.pipeline()
        inputs = collate([self.wordpieces.split(self._recased(s.words)) for s in sentences])
        encoded: Any = pipeline.words(*inputs)
        loss = self._loss(pipeline, sentences, inputs.word_mask, *encoded)
        loss += self._syntax_weight * self._syntax_loss(sentences, encoded[0])
        output: dict[str, Any] = {"loss": loss / int(inputs.word_mask.sum())}
        if not self.training:
            gold = [sentence.frames for sentence in sentences]
            named = [Query(tuple(s.words), tuple(f.predicate for f in s.frames)) for s in sentences]
            self._gold_predicates(pipeline.frames(named, inputs.word_mask, encoded), gold)
            unnamed = [Query(query.words) for query in named]
            output["frames"] = pipeline.frames(unnamed, inputs.word_mask, encoded)
            self._own_predicates(output["frames"], gold)
        return output

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        if self.training:
            return {}
        named, own = self._gold_predicates.get_metric(reset), self._own_predicates.get_metric(reset)
        return {
            "span_f1": named["span_f1"],
            "span_f1_own_predicates": own["span_f1"],
            "predicate_f1": own["predicate_f1"],
            "sense_accuracy": named["sense_accuracy"],
        }

    @overrides(check_signature=False)
    def load_state_dict(self, state_dict: State, strict: bool = True) -> Any:
        return super().load_state_dict(expand_weights(state_dict), strict)

    def _recased(self, words: Sequence[str]) -> Sequence[str]:
        if self.training and random.random() < self._case_noise:
            return list(map(random.choice([str.upper, str.lower]), words))
        return words

    def _syntax_loss(self, sentences: list[Annotated], states: torch.Tensor) -> torch.Tensor:
        loss = states.new_zeros(())
        for task, head in enumerate(self.syntax):
            numbers = self.vocab.get_token_to_index_vocabulary(SYNTAX_NAMESPACES[task])
            targets = numpy.full(states.shape[:2], IGNORED)
            for row, sentence in zip(targets, sentences, strict=True):
                known = [numbers.get(labels[task], IGNORED) for labels in sentence.syntax]
                row[: len(known)] = known
            loss += self._task_loss(SYNTAX_NAMESPACES[task], sentences, head(states), targets)
        return loss

    def _loss(
        self,
        pipeline: Pipeline,
        sentences: list[Annotated],
        word_mask: numpy.ndarray,
        states: torch.Tensor,
        kind_scores: torch.Tensor,
    ) -> torch.Tensor:
        """The negative log-likelihood of the kinds, the tags and the senses, summed."""
        frames = [(row, frame) for row, s in enumerate(sentences) for frame in s.frames]
        kinds = numpy.where(word_mask, 0, IGNORED)
        kinds[_locate(frames)] = [1 + KINDS.index(frame.kind) for _, frame in frames]
        loss = self._task_loss(KINDS_TASK, sentences, kind_scores, kinds)

        # Distributed training needs every stage to run, so an ignored frame is always added.
        spare = [(0, Frame(0, ()))]
        full = [entry for entry in frames if entry[1].kind != AUXILIARY] + spare
        rows, predicates = _locate(full)
        tags = self.tag_set.encode([frame.spans for _, frame in full], word_mask.shape[1])
        tags[~word_mask[rows]] = tags[-1] = IGNORED
        tag_scores = pipeline.roles(states, word_mask, rows, predicates)[0]
        loss += self._task_loss(ROLES_TASK, sentences, tag_scores, tags)

        options, answers = [], []
        for row, frame in frames:
            allowed = self.lexicon.candidates(sentences[row].words[frame.predicate], frame.kind)
            sense = self.lexicon.sense_numbers.get(frame.sense or "")
            options.append(allowed)
            answers.append(allowed.index(sense) if sense in allowed else IGNORED)
        candidates, mask = pad([*options, []])
        scores: Any = pipeline.senses(states, *_locate(frames + spare), candidates)[0]
        scores = scores.masked_fill(~torch.as_tensor(mask, device=scores.device), -1e4)
        return loss + _summed_entropy(scores, numpy.array([*answers, IGNORED]))

    def _task_loss(
        self, task: str, sentences: Sequence[Annotated], scores: Any, targets: numpy.ndarray
    ) -> torch.Tensor:
        """The loss of a task with a label for each word. A distilled model has other targets."""
        return _summed_entropy(scores, targets)


def _locate(frames: Sequence[tuple[int, Frame]]) -> tuple[numpy.ndarray, numpy.ndarray]:
    return (
        numpy.array([row for row, _ in frames], numpy.int64),
        numpy.array([frame.predicate for _, frame in frames], numpy.int64),
    )


def _summed_entropy(scores: Any, targets: numpy.ndarray) -> torch.Tensor:
    flat_targets = torch.as_tensor(targets, device=scores.device).flatten()
    return cross_entropy(scores.flatten(0, -2), flat_targets, ignore_index=IGNORED, reduction="sum")
