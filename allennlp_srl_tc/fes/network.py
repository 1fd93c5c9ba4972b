"""The language model over events, without AllenNLP's training around it."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import lazy_groups_of
from overrides import overrides
from torch import Tensor, nn

from allennlp_srl_tc.fes.contexts import ContextEncoder
from allennlp_srl_tc.fes.indexing import PLACES, UNKNOWN_FRAME, Indexed, collate
from allennlp_srl_tc.fes.repeats import RepeatedFrames
from allennlp_srl_tc.fes.sample import SequenceSample
from allennlp_srl_tc.fes.softmax import EventSoftmax
from allennlp_srl_tc.fes.space import EventSpace, EventVectors
from allennlp_srl_tc.fes.words import KnownWords
from allennlp_srl_tc.layers.precision import bfloat16_if

_REMEMBERED_CONTEXTS = 2048
_ANY_EVENT = Indexed(UNKNOWN_FRAME, 0)


class Encoded(NamedTuple):
    """A context vector for each event. Context `sources[i]` predicts the event `targets[i]`."""

    positions: Tensor
    frames: Tensor
    combinations: Tensor
    words: Tensor
    word_owners: Tensor
    contexts: Tensor
    sources: Tensor
    targets: Tensor
    recent_frames: Tensor

    def mean_over_experts(self, values: Tensor) -> Tensor:
        """From a value for each entry of `targets` to one for each event."""
        if len(self.targets) == len(self.frames):
            return values
        sums = values.new_zeros(len(self.frames), *values.shape[1:])
        counts = self.targets.bincount().view(-1, *[1] * (values.dim() - 1))
        return sums.index_add(0, self.targets, values) / counts

    def only(self, chosen: Tensor) -> "Encoded":
        """Just the events where `chosen` is true, with their words and the contexts they need."""
        numbers = chosen.cumsum(dim=0) - 1
        pairs, words = chosen[self.targets], chosen[self.word_owners]
        needed, sources = self.sources[pairs].unique(return_inverse=True)
        return Encoded(
            self.positions[chosen],
            self.frames[chosen],
            self.combinations[chosen],
            self.words[words],
            numbers[self.word_owners[words]],
            self.contexts[needed],
            sources,
            numbers[self.targets[pairs]],
            self.recent_frames[chosen],
        )


class EventNetwork(nn.Module):
    """Predicts each event from those before it and, if it has `words`, that event's words too."""

    # Contexts from all over the training data, whose mean prediction is the prior.
    usual_contexts: Tensor

    def __init__(
        self,
        space: EventSpace,
        width: int,
        context: ContextEncoder,
        words: int,
        sentence_positions: bool,
        dropout: float,
        known_words: KnownWords | None = None,
        tied_frames: bool = False,
        repeat_share: float = 0.0,
    ) -> None:
        super().__init__()
        if words and context.experts > 1:
            raise ConfigurationError("skip_gram cannot model words; set the reader's to none.")
        if known_words is not None and not words:
            raise ConfigurationError(
                "word_vectors need words; set the reader's option of that name."
            )
        self.space = space
        self.known_words = known_words
        self.inputs = EventVectors(space, width)
        self.context = context
        self.repeats = RepeatedFrames(repeat_share)
        self.softmax = EventSoftmax(space, width)
        if tied_frames:
            self.softmax.targets.frames = self.inputs.frames
        self.places = nn.Parameter(0.1 * torch.randn(PLACES, width)) if sentence_positions else None
        self.word_vectors = nn.Parameter(0.1 * torch.randn(words, width)) if words else None
        self.word_softmax = nn.Linear(width, words) if words else None
        self.dropout = nn.Dropout(dropout)
        self.register_buffer("usual_contexts", torch.zeros(_REMEMBERED_CONTEXTS, width))
        self._sample, self._is_stale = SequenceSample(), False
        self._usual: tuple[Tensor, Tensor | None] | None = None

    def encode(self, sequences: Sequence[Sequence[Indexed]]) -> Encoded:
        batch = collate(sequences, self.usual_contexts.device)
        frames, combinations = self.space.reduce(batch.frames, batch.combinations)
        vectors = self.inputs(self.space, frames, combinations)
        if self.places is not None:
            vectors = vectors + self.places.index_select(0, batch.places)
        if self.word_vectors is not None:
            words = self.word_vectors.index_select(0, batch.words)
            if (known := self.known_words) is not None:
                words = words + known.vectors.index_select(0, batch.words) @ known.as_input
            vectors = vectors.index_add(0, batch.word_owners, words)

        # Each vector moves one step on in its sequence, where it is the latest known event.
        rows, positions = batch.mask.nonzero().T
        length = batch.mask.size(1)
        inputs = vectors.new_zeros(len(sequences) * (length + 1), vectors.size(1))
        inputs = inputs.index_copy(0, rows * (length + 1) + positions + 1, self.dropout(vectors))
        contexts = self.context(inputs.view(len(sequences), length + 1, -1)[:, :-1], batch.mask)
        contexts = contexts.flatten(0, 1).index_select(0, rows * length + positions)

        # The context of a sequence's first position holds no event, and serves that one alone.
        backs = torch.arange(self.context.experts, device=positions.device)
        targets, back = (backs < positions.clamp_min(1)[:, None]).nonzero().T
        return Encoded(
            positions,
            frames,
            combinations,
            batch.words,
            batch.word_owners,
            self.dropout(contexts),
            targets - back,
            targets,
            self.repeats.recent(frames, self.space.is_marker[frames], positions),
        )

    def encode_endings(
        self, pairs: Sequence[tuple[Sequence[Indexed], Sequence[Indexed]]]
    ) -> Encoded:
        """The events of the second sequence of each pair, as they follow those of the first."""
        encoded = self.encode([[*first, *second] for first, second in pairs])
        chosen = [
            own for first, second in pairs for own in [False] * len(first) + [True] * len(second)
        ]
        return encoded.only(torch.tensor(chosen, device=encoded.frames.device))

    def expert_log_probabilities(self, encoded: Encoded, sampled_frames: int = 0) -> Tensor:
        """log p for each entry of `encoded.targets`: exact, or else from a sample of frames."""
        _, frames, combinations, _, _, contexts, sources, targets, _ = encoded
        scores = self.softmax.scores(
            contexts.index_select(0, sources), frames[targets], combinations[targets]
        )
        if sampled_frames:
            return (
                scores - self.softmax.sampled_log_total(contexts, frames, sampled_frames)[sources]
            )
        return scores - self.softmax.log_total(contexts)[sources]

    def log_probabilities(self, encoded: Encoded) -> Tensor:
        """log p(event | the events before it), for each event."""
        experts = self.expert_log_probabilities(encoded).double().exp()
        if self.repeats.share:
            _, factors = self._frame_terms(encoded)
            experts = experts * factors.gather(1, encoded.frames[encoded.targets, None])[:, 0]
        return encoded.mean_over_experts(experts).log().float()

    def frame_probabilities(self, encoded: Encoded) -> Tensor:
        """p(frame | the events before, the event is no marker), as (events, frames)."""
        own, factors = self._frame_terms(encoded)
        return encoded.mean_over_experts(own * factors)

    def word_log_probabilities(self, encoded: Encoded) -> Tensor:
        """log p(word | the events before its own), for each word."""
        if self.word_softmax is None:
            return encoded.contexts.new_zeros(0)
        owners, inverse = encoded.word_owners.unique_consecutive(return_inverse=True)
        scores = self._word_scores(self.word_softmax, encoded.contexts.index_select(0, owners))
        return scores.log_softmax(dim=1)[inverse, encoded.words]

    def log_ratios(self, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """How much likelier its context makes each event, and each event's words together.

        The prior is the model's own mean over contexts from training, so that whatever it has
        learned amiss about an event regardless of context cancels out.
        """
        log_totals, word_priors = self._usual_terms()
        vectors = self.softmax.targets(self.space, encoded.frames, encoded.combinations)
        priors = (vectors @ self.usual_contexts.T - log_totals).logsumexp(dim=1)
        priors += self.softmax.biases(encoded.frames, encoded.combinations)
        events = self.log_probabilities(encoded) - priors + math.log(len(log_totals))
        words = torch.zeros_like(events)
        if word_priors is not None:
            ratios = self.word_log_probabilities(encoded) - word_priors[encoded.words]
            words.index_add_(0, encoded.word_owners, ratios)
        return events, words

    def marker_log_ratios(self, histories: Sequence[Sequence[Indexed]]) -> tuple[list[str], Tensor]:
        """The markers, and how much likelier than usual each is to follow each history."""
        markers = self.space.markers

        def probabilities(contexts: Tensor, log_totals: Tensor) -> Tensor:
            scores = contexts @ self.softmax.targets.frames[markers].T - log_totals[:, None]
            return scores.double().exp()  # Without the biases, which the ratio cancels.

        encoded = self.encode_endings([(history, [_ANY_EVENT]) for history in histories])
        own = probabilities(encoded.contexts, self.softmax.log_total(encoded.contexts))
        usual = probabilities(self.usual_contexts, self._usual_terms()[0]).mean(dim=0)
        ratios = (encoded.mean_over_experts(own[encoded.sources]) / usual).log().float()
        return [self.space.names[number] for number in markers.tolist()], ratios

    def next_log_probabilities(self, events: Sequence[Indexed]) -> Tensor:
        """For every event that could follow these, by its key in the space."""
        encoded = self.encode_endings([(events, [_ANY_EVENT])])
        tables = map(self.softmax.table, encoded.contexts[encoded.sources])
        if self.repeats.share:
            tables = map(Tensor.add_, tables, self._frame_terms(encoded)[1].log().unsqueeze(2))
        total = functools.reduce(torch.logaddexp, tables)
        return total.flatten().sub_(math.log(len(encoded.sources)))

    def remember(self, sequences: Sequence[Sequence[Indexed]]) -> None:
        """Offers training's sequences for the prior."""
        self._sample.add(sequences)
        self._is_stale = True

    @overrides(check_signature=False)
    def train(self, mode: bool = True) -> "EventNetwork":
        self._usual = None  # The weights may have changed.
        if not mode:
            self._update_usual_contexts()
        return super().train(mode)

    @overrides(check_signature=False)
    def _save_to_state_dict(self, *args: Any, **kwargs: Any) -> None:
        self._update_usual_contexts()
        super()._save_to_state_dict(*args, **kwargs)

    @torch.no_grad()
    def _update_usual_contexts(self) -> None:
        """From the latest weights, without dropout, and evenly from the sample's positions."""
        if self._is_stale:
            self._is_stale, was_training = False, self.training
            super().train(False)
            groups = lazy_groups_of(sorted(self._sample.sequences, key=len), 64)
            contexts = torch.cat([self.encode(group).contexts for group in groups])
            chosen = torch.linspace(0, len(contexts) - 1, _REMEMBERED_CONTEXTS).round().long()
            self.usual_contexts.copy_(contexts[chosen])
            super().train(was_training)

    def _frame_terms(self, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """For each entry of `targets`, the softmax's frames and the factors of the repeats."""
        own = self.softmax.frame_probabilities(encoded.contexts)[encoded.sources]
        factors = self.repeats.factors(own, encoded.recent_frames[encoded.targets])
        return own, factors.index_fill_(1, self.space.markers, 1)

    def _word_scores(self, own: nn.Linear, contexts: Tensor) -> Tensor:
        with bfloat16_if(self.training, contexts.device):
            known, weights = self.known_words, own.weight
            if known is not None:
                weights = weights.addmm(known.vectors, known.as_target)
            return nn.functional.linear(contexts, weights, own.bias).float()

    def _usual_terms(self) -> tuple[Tensor, Tensor | None]:
        if self._usual is None or self._usual[0].device != self.usual_contexts.device:
            words = None
            if self.word_softmax is not None:
                words = self._word_scores(self.word_softmax, self.usual_contexts)
                words = words.softmax(dim=1).mean(dim=0).log()
            self._usual = self.softmax.log_total(self.usual_contexts), words
        return self._usual
