"""The paper's reading comprehension model."""

import math
from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError, check_dimensions_match
from allennlp.common.util import JsonDict
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import InputVariationalDropout, Seq2SeqEncoder, TextFieldEmbedder
from allennlp.nn import InitializerApplicator
from allennlp.nn.util import get_text_field_mask
from overrides import overrides
from torch import Tensor, nn

from allennlp_srl_tc.archives.starting import start_from
from allennlp_srl_tc.layers.pair_embedding import embed_pair, token_embedders_of
from allennlp_srl_tc.layers.precision import bfloat16_if, keep_float32
from allennlp_srl_tc.reading.attention import BiAttention, SelfAttention
from allennlp_srl_tc.reading.overlap import MATCH_FEATURES
from allennlp_srl_tc.reading.spans import SquadScorer, best_spans, top_spans
from allennlp_srl_tc.reading.threshold import NoAnswerThreshold

_MASKED = -1e7


@Model.register("srl_bidaf")
class SrlBidaf(Model):
    """BiDAF with residual self-attention (Clark and Gardner, 2018), for words with role tags.

    It answers with the empty string only if its training data had unanswerable questions. How
    readily it does so is chosen on the validation data.

    ```jsonnet
    (import 'training_configs/squad/bidaf_small.jsonnet') { hidden:: 64 }
    ```

    Registered as a `Model` with name "srl_bidaf".

    # Parameters

    phrase_layer : Encodes the question and the passage alike.
    residual_encoder : Reads the passage before it attends to itself.
    span_start_encoder, span_end_encoder : The second also reads the output of the first.
    dropout : Variational dropout on the input of every encoder and attention.
    max_answer_length : In words.
    attention_reach : How many words to each side self-attention looks.
    word_matches : Whether each word's vector says how it matches the other text. It makes up for
        little training data, and needs the reader's option of this name.
    direct_scores : Whether the word vectors also score spans themselves, which lets a pretrained
        transformer learn before the layers above it have.
    mixed_precision : Whether to compute in bfloat16, where the hardware has it.
    pretrained_file : The archive of a model with the same settings to start from.
    """

    default_predictor = "srl_bidaf"
    _may_abstain: Tensor

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        phrase_layer: Seq2SeqEncoder,
        residual_encoder: Seq2SeqEncoder,
        span_start_encoder: Seq2SeqEncoder,
        span_end_encoder: Seq2SeqEncoder,
        dropout: float = 0.2,
        max_answer_length: int = 17,
        attention_reach: int = 400,
        word_matches: bool = False,
        direct_scores: bool = False,
        mixed_precision: bool = False,
        initializer: Optional[InitializerApplicator] = None,
        pretrained_file: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if max_answer_length < 1 or attention_reach < 1:
            raise ConfigurationError("max_answer_length and attention_reach must be at least 1.")
        self._text_field_embedder = text_field_embedder
        self._late_elmos = {
            name: module
            for name, module in token_embedders_of(text_field_embedder).items()
            if getattr(module, "second_mix", False)
        }
        embedded = text_field_embedder.get_output_dim() + MATCH_FEATURES * word_matches
        late = sum(elmo.get_output_dim() for elmo in self._late_elmos.values())
        width, start_width = residual_encoder.get_input_dim(), span_start_encoder.get_output_dim()
        for name, encoder, expected in (
            ("phrase_layer", phrase_layer, embedded),
            ("span_start_encoder", span_start_encoder, width),
            ("span_end_encoder", span_end_encoder, width + start_width),
        ):
            check_dimensions_match(encoder.get_input_dim(), expected, f"{name} input", "its source")

        self._phrase_layer = phrase_layer
        self._bi_attention = BiAttention(phrase_layer.get_output_dim() + late, width)
        self._residual_encoder = residual_encoder
        self._self_attention = SelfAttention(
            residual_encoder.get_output_dim(), width, attention_reach
        )
        self._span_start_encoder, self._span_end_encoder = span_start_encoder, span_end_encoder
        self._start_scores = nn.Linear(start_width, 1)
        self._end_scores = nn.Linear(span_end_encoder.get_output_dim(), 1)
        self._direct_scores = nn.Linear(embedded, 2) if direct_scores else None
        self._no_answer_scores = nn.Sequential(
            nn.Linear(start_width + span_end_encoder.get_output_dim(), width),
            nn.ReLU(),
            nn.Linear(width, 2),
        )
        self.register_buffer("_may_abstain", torch.tensor(False))
        self._threshold = NoAnswerThreshold()
        self._dropout = InputVariationalDropout(dropout) if dropout else nn.Identity()
        self._max_answer_length = max_answer_length
        self._word_matches = word_matches
        self._mixed_precision = mixed_precision
        keep_float32(self)
        self._scorer, self._unanswerable_scorer = SquadScorer(), SquadScorer()
        if initializer is not None:
            initializer(self)
        if pretrained_file is not None:
            start_from(pretrained_file, self)

    @overrides(check_signature=False)
    def forward(
        self,
        question: TextFieldTensors,
        passage: TextFieldTensors,
        metadata: list[JsonDict],
        span_start: Tensor | None = None,
        span_end: Tensor | None = None,
        question_matches: Tensor | None = None,
        passage_matches: Tensor | None = None,
    ) -> dict[str, Any]:
        """Gives stock BiDAF's outputs, `best_span_offsets` and `best_span_probability`."""
        if self._word_matches and passage_matches is None:
            raise ConfigurationError("The model has word_matches, so its reader needs them too.")
        masks = get_text_field_mask(question), get_text_field_mask(passage)
        with bfloat16_if(self._mixed_precision, masks[0].device):
            logits, attention = self._logits(
                embed_pair(self._text_field_embedder, question, passage),
                (question_matches, passage_matches),
                masks,
            )

        output: dict[str, Any] = {}
        if span_start is not None and span_end is not None:
            targets = torch.cat([span_start, span_end], dim=1) + 1
            output["loss"] = 2 * nn.functional.cross_entropy(logits, targets)
            if self.training:
                self._may_abstain = self._may_abstain | (targets == 0).any()
                self._threshold.may_learn = True
        output |= self._answers(logits.detach(), metadata)
        if "answer_texts" in metadata[0]:
            said, gold = output["best_span_str"], [entry["answer_texts"] for entry in metadata]
            self._scorer(said, gold)
            guesses = [answer for answer, texts in zip(said, gold, strict=True) if not texts]
            self._unanswerable_scorer(guesses, [[]] * len(guesses))
        if not self.training:
            lengths = zip(*(mask.sum(dim=1).tolist() for mask in masks), strict=True)
            for row, (asked, read) in enumerate(lengths):
                # Cut to each row's length, so that no output shows the padding of its batch.
                own = logits[row, : read + 1].detach().cpu()
                for key, value in {
                    "span_start_logits": own[1:, 0],
                    "span_end_logits": own[1:, 1],
                    "span_start_probs": own.softmax(dim=0)[1:, 0],
                    "span_end_probs": own.softmax(dim=0)[1:, 1],
                    "passage_question_attention": attention[row, :read, :asked].detach().cpu(),
                }.items():
                    output.setdefault(key, []).append(value)
            output["token_offsets"] = [entry["token_offsets"] for entry in metadata]
        return output

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        """With unanswerable questions, also each kind apart: never answering scores about half."""
        count, unanswerable = self._scorer._count, self._unanswerable_scorer._count
        metrics = dict(zip(("em", "f1"), self._scorer.get_metric(reset), strict=True))
        if reset:
            self._threshold.choose()
        abstained, _ = self._unanswerable_scorer.get_metric(reset)
        if unanswerable:
            for name, mean in list(metrics.items()):
                total = mean * count - abstained * unanswerable
                metrics[f"answerable_{name}"] = total / max(count - unanswerable, 1)
            metrics["unanswerable_accuracy"] = abstained
        return metrics

    def top_answers(self, output: JsonDict, passage: str, count: int) -> list[JsonDict]:
        """The likeliest answers, best first, from this model's output for one question."""
        starts, ends = (
            torch.tensor([output[f"span_{side}_probs"]], dtype=torch.float64)
            for side in ("start", "end")
        )
        scores, spans = top_spans(starts.log(), ends.log(), self._max_answer_length, count)
        offsets = output["token_offsets"]
        found = [
            (probability, offsets[first][0], offsets[last][1])
            for probability, (first, last) in zip(
                scores[0].exp().tolist(), spans[0].tolist(), strict=True
            )
            if probability > 0
        ]
        if self._may_abstain:
            found.append((max(float((1 - starts.sum()) * (1 - ends.sum())), 0), 0, 0))
        handicap = math.exp(-float(self._threshold.value))  # So that the first is `best_span`.
        found.sort(key=lambda entry: -entry[0] * (1 if entry[2] else handicap))
        return [
            {"text": passage[start:end], "offsets": [start, end], "probability": probability}
            for probability, start, end in found[:count]
        ]

    def _logits(
        self,
        texts: tuple[TextFieldTensors, ...],
        matches: tuple[Tensor | None, ...],
        masks: tuple[Any, ...],
    ) -> tuple[Tensor, Tensor]:
        """Start and end scores (rows, 1 + words, 2), those of no answer first; and attention."""
        (_, question), (embedded, passage) = map(self._encode, texts, matches, masks)
        question_mask, mask = masks
        drop = self._dropout
        merged, attention = self._bi_attention(passage, question, mask, question_mask)
        residual = drop(self._residual_encoder(drop(merged), mask))
        merged = drop(merged + self._self_attention(residual, mask))
        starts = self._span_start_encoder(merged, mask)
        ends = self._span_end_encoder(torch.cat([merged, drop(starts)], dim=2), mask)
        logits = torch.cat([self._start_scores(drop(starts)), self._end_scores(drop(ends))], dim=2)
        if self._direct_scores is not None:
            logits = logits + self._direct_scores(embedded)
        logits = logits.float().masked_fill(~mask.unsqueeze(2), _MASKED)

        focus = logits.detach().softmax(dim=1).mT
        pooled = torch.cat([focus[:, :1] @ starts.float(), focus[:, 1:] @ ends.float()], dim=2)
        return torch.cat([self._no_answer_scores(pooled).float(), logits], dim=1), attention.float()

    def _encode(self, text: TextFieldTensors, matches: Any, mask: Any) -> tuple[Tensor, Tensor]:
        """A text's word vectors, and their encoding."""
        late = []
        for name, elmo in self._late_elmos.items():
            vectors, second_mix = elmo.mixes(**text[name])
            text = text | {name: text[name] | {"vectors": vectors}}
            late.append(second_mix)
        embedded = self._dropout(self._text_field_embedder(text))
        if self._word_matches:
            embedded = torch.cat([embedded, matches], dim=2)
        encoded = self._phrase_layer(embedded, mask)
        return embedded, self._dropout(torch.cat([encoded, *late], dim=2) if late else encoded)

    def _answers(self, logits: Tensor, metadata: list[JsonDict]) -> dict[str, list[Any]]:
        log_probabilities = logits.log_softmax(dim=1)
        starts, ends = log_probabilities[:, 1:].unbind(2)
        scores, spans = best_spans(starts, ends, self._max_answer_length)
        no_answer = log_probabilities[:, 0].sum(dim=1)
        abstains = (no_answer - scores > self._threshold.value) & self._may_abstain
        is_validating = self._threshold.may_learn and not self.training
        if is_validating and self._may_abstain and "answer_texts" in metadata[0]:
            offsets = _offsets(spans.tolist(), metadata)
            gold = [entry["answer_texts"] for entry in metadata]
            self._threshold.observe((no_answer - scores).tolist(), _texts(offsets, metadata), gold)
        chosen = spans.masked_fill(abstains.unsqueeze(1), -1).tolist()
        offsets = _offsets(chosen, metadata)
        return {
            "best_span": chosen,
            "best_span_offsets": offsets,
            "best_span_str": _texts(offsets, metadata),
            "best_span_probability": torch.where(abstains, no_answer, scores).exp().tolist(),
        }


def _offsets(spans: list[list[int]], metadata: list[JsonDict]) -> list[list[int]]:
    return [
        [int(entry["token_offsets"][first][0]), int(entry["token_offsets"][last][1])]
        if first >= 0
        else [0, 0]
        for entry, (first, last) in zip(metadata, spans, strict=True)
    ]


def _texts(offsets: list[list[int]], metadata: list[JsonDict]) -> list[str]:
    pairs = zip(metadata, offsets, strict=True)
    return [entry["original_passage"][start:end] for entry, (start, end) in pairs]
