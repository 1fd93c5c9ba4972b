"""The trainable labeler."""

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

from allennlp_srl_tc.archives.small_weights import State, expand_weights
from allennlp_srl_tc.labeling.batches import (
    KINDS_TASK,
    MEANINGS_TASK,
    ROLES_TASK,
    SENSES_TASK,
    Batch,
    BatchMaker,
    Likeliest,
)
from allennlp_srl_tc.labeling.lexicons import FORMS_NAMESPACE, ConfiguredLexicon, LexiconOfForms
from allennlp_srl_tc.labeling.metric import FrameScorer
from allennlp_srl_tc.labeling.network import RoleStage, WordStage, torch_runner
from allennlp_srl_tc.labeling.reader import KINDS_NAMESPACE, ROLES_NAMESPACE, SYNTAX_NAMESPACES
from allennlp_srl_tc.labeling.roleset_lexicon import LexiconOfRolesets
from allennlp_srl_tc.labeling.senses import DescribedSenseStage, SenseStage
from allennlp_srl_tc.layers.backbone import Backbone
from allennlp_srl_tc.layers.vocabularies import FixedVocabularyModel
from srl_tc.frames.frame import KINDS, Annotated
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.pipeline import Pipeline, Query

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
    _batch_maker = BatchMaker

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
        learned_kinds = [kind for kind in KINDS if kind in annotated]
        if not learned_kinds:
            raise ConfigurationError(
                "The training data annotates only chosen predicates, so nothing shows which words "
                "are none. Add a fully annotated corpus, or set the reader's annotated_kinds."
            )
        self._syntax_weight = syntax_weight
        syntax_labels = {
            namespace: vocab.get_token_to_index_vocabulary(namespace)
            for namespace in SYNTAX_NAMESPACES
            if syntax_weight and vocab.get_vocab_size(namespace)
        }
        self.syntax = torch.nn.ModuleList(
            torch.nn.Linear(width, len(labels)) for labels in syntax_labels.values()
        )
        self.fix_namespaces([ROLES_NAMESPACE, FORMS_NAMESPACE, KINDS_NAMESPACE, *SYNTAX_NAMESPACES])
        self.make_batch = self._batch_maker(
            self.wordpieces,
            self.lexicon,
            self.tag_set,
            syntax_labels,
            learned_kinds,
            case_noise,
            hyphen_noise,
        )
        self._gold_predicates = FrameScorer()
        self._own_predicates = FrameScorer()
        if initializer is not None:
            initializer(self)

    def pipeline(self) -> Pipeline:
        """The stages as PyTorch runs them."""
        words, roles, senses = map(torch_runner, (self.words, self.roles, self.senses))
        return Pipeline(words, roles, senses, self.tag_set, self.lexicon)

    @overrides(check_signature=False)
    def forward(self, sentences: list[Annotated] | Batch) -> dict[str, Any]:
        """Returns the `loss` and, outside training, the `words` and `frames` of each sentence."""
        pipeline = self.pipeline()
        batch = (
            sentences if isinstance(sentences, Batch) else self.make_batch(sentences, self.training)
        )
        inputs = batch.inputs
        encoded = pipeline.words(*inputs, batch.hints)
        loss = self._loss(pipeline, batch, *encoded)
        output: dict[str, Any] = {"loss": loss / int(inputs.word_mask.sum())}
        if not (self.training or isinstance(sentences, Batch)):
            sentences = [self.make_batch.joined(sentence, False) for sentence in sentences]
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

    def _loss(
        self, pipeline: Pipeline, batch: Batch, states: torch.Tensor, kind_scores: torch.Tensor
    ) -> torch.Tensor:
        """The negative log-likelihood of the kinds, the tags, the senses and the syntax, summed."""
        rows, predicates, full = batch.rows, batch.predicates, batch.full
        senses, slots = pipeline.senses(states, rows, predicates, *batch.candidates)
        tags = pipeline.roles(
            states, batch.inputs.word_mask, rows[full], predicates[full], slots[full]
        )[0]
        tasks = {
            KINDS_TASK: (1.0, kind_scores),
            SENSES_TASK: (1.0, senses[:, None]),
            ROLES_TASK: (1.0, tags),
        }
        for task, head in zip(self.make_batch.syntax_labels, self.syntax, strict=True):
            tasks[task] = self._syntax_weight, head(states)
        if isinstance(self.senses, DescribedSenseStage):
            every = self.senses.score_every_meaning(states[rows, predicates])
            tasks[MEANINGS_TASK] = _MEANING_WEIGHT, every[:, None]
        loss = open_class_loss(kind_scores.float(), batch.closed_kinds)
        for task, (weight, scores) in tasks.items():
            if task in batch.targets:
                loss = loss + weight * _summed_entropy(scores, batch.targets[task])
        return loss


def open_class_loss(scores: torch.Tensor, closed: numpy.ndarray) -> torch.Tensor:
    """Minus the log of the probability that each word has one of the classes left open to it."""
    open_scores = scores.masked_fill(torch.as_tensor(closed, device=scores.device), -torch.inf)
    return (scores.logsumexp(2) - open_scores.logsumexp(2)).sum()


def _summed_entropy(scores: torch.Tensor, targets: Likeliest) -> torch.Tensor:
    labels, probabilities = (torch.as_tensor(array, device=scores.device) for array in targets)
    return -(scores.float().log_softmax(2).gather(2, labels.long()) * probabilities).sum()
