"""The trainable labeler."""

import random
from collections.abc import Sequence
from typing import Any, Optional

import numpy
import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.modules import Seq2SeqEncoder
from allennlp.nn import InitializerApplicator
from overrides import overrides
from torch.nn.functional import cross_entropy

from allennlp_srl_tc.archives.small_weights import State, expand_weights
from allennlp_srl_tc.labeling.lexicons import FORMS_NAMESPACE, ConfiguredLexicon, LexiconOfForms
from allennlp_srl_tc.labeling.metric import FrameScorer
from allennlp_srl_tc.labeling.network import RoleStage, WordStage, torch_runner
from allennlp_srl_tc.labeling.reader import KINDS_NAMESPACE, ROLES_NAMESPACE, SYNTAX_NAMESPACES
from allennlp_srl_tc.labeling.roleset_lexicon import LexiconOfRolesets
from allennlp_srl_tc.labeling.senses import DescribedSenseStage, SenseStage
from allennlp_srl_tc.layers.backbone import Backbone
from allennlp_srl_tc.layers.vocabularies import FixedVocabularyModel
from srl_tc.frames.frame import AUXILIARY, KINDS, VERB, Annotated, Frame
from srl_tc.frames.hyphens import hyphenated_runs, join_annotated
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.pipeline import Pipeline, Query
from srl_tc.labeler.wordpieces import collate

IGNORED = -100
KINDS_TASK, ROLES_TASK, SENSES_TASK = "kinds", "roles", "senses"
_MEANING_WEIGHT = 0.15


@Model.register("srl_labeler")
class SrlLabeler(FixedVocabularyModel):
    """Finds predicates, their senses and their arguments with one pass of its transformer.

    ```jsonnet
    (import 'training_configs/srl/small.jsonnet') { model+: { min_confidence: 0.3 } }
    ```

    Registered as a `Model` with name "srl_labeler".

    # Parameters

    backbone : The pretrained transformer.
    role_encoder : Reads the sentence once for each predicate, so it should be small.
    word_encoder : Reads the transformer's words once. Its output is joined to them.
    lexicon : The rolesets that each word can have.
    min_confidence : Arguments with less confidence than this are dropped, since most are wrong.
    calibration : Weights that make a confidence the chance of being right. `fit_calibration`
        fits them.
    syntax_weight : The weight of a second task, predicting the treebank's parts of speech and
        phrase boundaries. Arguments are phrases, and this teaches those on every word.
    case_noise : The share of training sentences turned to upper or lower case.
    hyphen_noise : The share of training sentences whose hyphenated words are left whole, as some
        tokenizers leave them.
    """

    default_predictor = "srl_labeler"

    def __init__(
        self,
        vocab: Vocabulary,
        backbone: Backbone,
        role_encoder: Seq2SeqEncoder,
        word_encoder: Optional[Seq2SeqEncoder] = None,
        lexicon: Lazy[ConfiguredLexicon] = Lazy(LexiconOfForms),  # noqa: B008
        dropout: float = 0.1,
        min_confidence: float = 0.4,
        calibration: list[float] | None = None,
        syntax_weight: float = 0.0,
        case_noise: float = 0.0,
        hyphen_noise: float = 0.0,
        initializer: Optional[InitializerApplicator] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.wordpieces = backbone.wordpieces
        self.tag_set = TagSet(
            [*vocab.get_token_to_index_vocabulary(ROLES_NAMESPACE)], min_confidence, calibration
        )
        self.lexicon = lexicon.construct(vocab=vocab)
        known = self.lexicon.descriptions if isinstance(self.lexicon, LexiconOfRolesets) else None
        self.words = WordStage(backbone.transformer, word_encoder, dropout, known is not None)
        width, slot_width = self.words.width, 0 if known is None else DescribedSenseStage.slot_width
        self.roles = RoleStage(width, role_encoder, self.tag_set.tags, dropout, slot_width)
        self.senses = (
            SenseStage(width, len(self.lexicon.senses))
            if known is None
            else DescribedSenseStage(width, known)
        )
        annotated = vocab.get_token_to_index_vocabulary(KINDS_NAMESPACE) or KINDS
        self._learned_kinds = [kind for kind in KINDS if kind in annotated]
        if not self._learned_kinds:
            raise ConfigurationError(
                "The training data annotates only chosen predicates, so nothing shows which words "
                "are none. Add a fully annotated corpus, or set the reader's annotated_kinds."
            )
        self._syntax_weight = syntax_weight
        self.syntax = torch.nn.ModuleList(
            torch.nn.Linear(self.words.width, vocab.get_vocab_size(namespace))
            for namespace in SYNTAX_NAMESPACES
            if syntax_weight and vocab.get_vocab_size(namespace)
        )
        self.fix_namespaces([ROLES_NAMESPACE, FORMS_NAMESPACE, KINDS_NAMESPACE, *SYNTAX_NAMESPACES])
        self._case_noise, self._hyphen_noise = case_noise, hyphen_noise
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
        """Returns the `loss` and, outside training, the `words` and `frames` of each sentence."""
        pipeline = self.pipeline()
        sentences = [self._joined(sentence) for sentence in sentences]
        inputs = collate([self.wordpieces.split(self._recased(s.words)) for s in sentences])
        encoded: Any = pipeline.encode([sentence.words for sentence in sentences], inputs)
        loss = self._loss(pipeline, sentences, inputs.word_mask, *encoded)
        loss += self._syntax_weight * self._syntax_loss(sentences, encoded[0])
        output: dict[str, Any] = {"loss": loss / int(inputs.word_mask.sum())}
        if not self.training:
            named = [Query(tuple(s.words), tuple(f.predicate for f in s.frames)) for s in sentences]
            self._gold_predicates(pipeline.frames(named, inputs.word_mask, encoded), sentences)
            unnamed = [Query(query.words) for query in named]
            output["words"] = [list(query.words) for query in named]
            output["frames"] = pipeline.frames(unnamed, inputs.word_mask, encoded)
            self._own_predicates(output["frames"], sentences)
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

    def _joined(self, sentence: Annotated) -> Annotated:
        noisy = self.training and self._hyphen_noise and random.random() < self._hyphen_noise
        find_runs = hyphenated_runs if noisy else self.lexicon.compounds
        return join_annotated(sentence, find_runs(sentence.words))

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
        loss = self._kind_loss(sentences, kind_scores)

        # Distributed training needs every stage to run, so an ignored frame is always added.
        rows, predicates = _locate([*frames, (0, Frame(0, ()))])
        options, senses, answers = [], [], []
        for row, frame in frames:
            options.append(
                self.lexicon.candidates(sentences[row].words, frame.predicate, frame.kind)
            )
            allowed = [candidate.sense for candidate in options[-1]]
            senses.append(self.lexicon.sense_numbers.get(frame.sense or "", IGNORED))
            answers.append(allowed.index(senses[-1]) if senses[-1] in allowed else IGNORED)
        scores, slots = pipeline.score_senses(states, rows, predicates, [*options, []])
        loss += self._task_loss(SENSES_TASK, sentences, scores, numpy.array([*answers, IGNORED]))
        if isinstance(self.senses, DescribedSenseStage):
            every = self.senses.score_every_meaning(states[rows, predicates])
            loss += _MEANING_WEIGHT * _summed_entropy(every, numpy.array([*senses, IGNORED]))

        full = [n for n, (_, frame) in enumerate(frames) if frame.kind != AUXILIARY]
        tags = self.tag_set.encode([*(frames[n][1].spans for n in full), ()], word_mask.shape[1])
        full.append(len(frames))
        tags[~word_mask[rows[full]]] = tags[-1] = IGNORED
        tag_scores = pipeline.roles(states, word_mask, rows[full], predicates[full], slots[full])[0]
        return loss + self._task_loss(ROLES_TASK, sentences, tag_scores, tags)

    def _kind_loss(self, sentences: Sequence[Annotated], scores: torch.Tensor) -> torch.Tensor:
        """Minus the log of the probability that each word has one of the classes left open to it.

        A kind that no corpus annotates is never open, since nothing would limit its use.
        """
        is_open = numpy.ones(scores.shape, bool)
        for classes, sentence in zip(is_open, sentences, strict=True):
            own = classes[: len(sentence.words), 1:]
            own[:] = [k in self._learned_kinds and not sentence.rules_out(-1, k) for k in KINDS]
            own[list(sentence.unannotated)] = True
            for frame in sentence.frames:
                classes[frame.predicate] = [False, *self._kinds_of(sentence, frame)]
        closed = torch.as_tensor(~is_open, device=scores.device)
        return (scores.logsumexp(2) - scores.masked_fill(closed, -torch.inf).logsumexp(2)).sum()

    def _kinds_of(self, sentence: Annotated, frame: Frame) -> list[bool]:
        """Lists of chosen predicates seldom give kinds, and `verb` is then only the default."""
        if sentence.annotated_kinds == frozenset() and frame.kind == VERB:
            [hint] = self.lexicon.hints([sentence.words[frame.predicate]])
            if hint:
                return [bool(hint >> bit & 1) for bit in range(len(KINDS))]
        return [kind == frame.kind for kind in KINDS]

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
