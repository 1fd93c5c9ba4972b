"""FES-LM."""

import math
from typing import Any, Optional

import torch
from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp.models.archival import load_archive
from overrides import overrides

from allennlp_srl_tc.archives.checks import opened_archive
from allennlp_srl_tc.fes.baselines import FrameCounts, recalled
from allennlp_srl_tc.fes.contexts import ContextEncoder, LogBilinear
from allennlp_srl_tc.fes.endings import (
    EndingScorer,
    LikelihoodRatio,
    MajorityVote,
    MostInformative,
    credit,
)
from allennlp_srl_tc.fes.indexing import FRAMES, PAIRS, UNKNOWN_MARKER, WORDS, Sequences
from allennlp_srl_tc.fes.network import Encoded, EventNetwork
from allennlp_srl_tc.fes.space import ASPECTS, EventSpace
from allennlp_srl_tc.fes.transfer import copy_weights
from allennlp_srl_tc.fes.words import KnownWords
from allennlp_srl_tc.layers.metrics import OUTCOMES, Means
from allennlp_srl_tc.layers.vocabularies import FixedVocabularyModel
from srl_tc.files.errors import error_at
from srl_tc.files.paths import PathLike

_RECALL_RANK = 30
_RECALLS = {
    "model": "recall_at_30",
    "unigram": "unigram_recall_at_30",
    "bigram": "bigram_recall_at_30",
}


@Model.register("fes_lm")
class FesLm(FixedVocabularyModel):
    """A language model over frames, entities and sentiment (Peng, Chaturvedi and Roth, 2017).

    Its defaults are the paper's. It models words too if its reader gives events any.

    ```jsonnet
    (import 'training_configs/fes/paper.jsonnet') { aspects:: ['frames', 'sentiment'] }
    ```

    Registered as a `Model` with name "fes_lm".

    # Parameters

    context : `log_bilinear`, `cbow`, `skip_gram` or `recurrent`.
    aspects : Which of `frames`, `entities` and `sentiment` to model.
    sentence_positions : Whether a context also tells where its sentences end, and how many it has.
    endings : How endings are scored: `likelihood_ratio`, `most_informative` or `majority_vote`.
    sampled_frames : Training sums the softmax over a batch's own frames and this many others, or
        with 0 over all. Evaluation is always exact.
    word_vectors : The `pretrained_file` and `embedding_dim` of vectors for the events' words.
    tied_frames : Whether a frame has one vector as input and as target, so that even a rare one
        makes itself likelier to recur.
    repeat_share : Outside training, the most of the frames' probability that goes to those which
        the text has used already.
    pretrained_file : The archive of an `fes_lm` to start from.
    """

    default_predictor = "fes_lm"

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 200,
        context: Lazy[ContextEncoder] = Lazy(LogBilinear),  # noqa: B008
        aspects: list[str] | None = None,
        sentence_positions: bool = False,
        dropout: float = 0.0,
        endings: Optional[EndingScorer] = None,
        pretrained_file: str | None = None,
        sampled_frames: int = 256,
        word_vectors: Optional[Lazy[KnownWords]] = None,
        tied_frames: bool = False,
        repeat_share: float = 0.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.fix_namespaces([FRAMES, PAIRS, WORDS])
        words = vocab.get_vocab_size(WORDS)
        self.network = EventNetwork(
            EventSpace(vocab, ASPECTS if aspects is None else aspects),
            embedding_dim,
            context.construct(width=embedding_dim),
            words if words > 2 else 0,  # A namespace always has a padding and an unknown entry.
            sentence_positions,
            dropout,
            word_vectors.construct(vocab=vocab, width=embedding_dim) if word_vectors else None,
            tied_frames,
            repeat_share,
        )
        if sampled_frames < 0:
            raise ConfigurationError(f"Expected sampled_frames of 0 or more, got {sampled_frames}.")
        self._sampled_frames = sampled_frames
        self.endings = endings or LikelihoodRatio()
        self._counts = FrameCounts(len(self.network.space.names))
        self._scorers = {
            "likelihood_ratio_accuracy": LikelihoodRatio(),
            "most_informative_accuracy": MostInformative(),
            "majority_vote_accuracy": MajorityVote(),
            "most_informative_without_biases_accuracy": MostInformative(biases=False),
            "majority_vote_without_biases_accuracy": MajorityVote(biases=False),
        }
        self._means = Means("entropy", "accuracy", *self._scorers, *_RECALLS.values())
        if pretrained_file is not None:
            old, _ = load_fes_lm(pretrained_file)
            copy_weights(old.network, old.vocab, self.network, vocab)

    @overrides(check_signature=False)
    def forward(self, sequences: list[Sequences]) -> dict[str, Any]:
        """Gives the `loss` of the documents' events. Endings count only towards the metrics.

        Outside training it also gives each document's `log_probabilities`, one for each event, and
        the `scores` of any endings that have an answer.
        """
        # The softmax sums millions of terms, which 16 bits cannot hold.
        with torch.autocast(self.network.usual_contexts.device.type, enabled=False):
            return self._forward(sequences)

    def _forward(self, sequences: list[Sequences]) -> dict[str, Any]:
        stories = [entry for entry in sequences if entry.endings]
        if stories and self.training:
            raise ConfigurationError("Story Cloze items only evaluate: train on whole stories.")
        output: dict[str, Any] = {}
        observed: dict[str, tuple[Any, Any]] = {}
        events = torch.zeros(0)
        if documents := [entry.events for entry in sequences if entry.events]:
            output["loss"], events = self._loss(self.network.encode(documents), observed)
            if self.training:
                self.network.remember(documents)
        scores: list[torch.Tensor] = []
        if labeled := [story for story in stories if story.answer is not None]:
            for name, scorer in (self._scorers | {"accuracy": self.endings}).items():
                scores = scorer(self.network, labeled)
                right = [
                    float(credit(own)[s.answer]) for own, s in zip(scores, labeled, strict=True)
                ]
                observed[name] = sum(right), len(labeled)
                of_story = dict(zip(map(id, labeled), right, strict=True))
                output[name + OUTCOMES] = [of_story.get(id(entry)) for entry in sequences]
        if not self.training:
            sizes = [len(entry.events) for entry in sequences]
            output["log_probabilities"] = [*events.detach().cpu().split(sizes)]
            found = dict(zip(map(id, labeled), scores, strict=True))
            output["scores"] = [found.get(id(entry), []) for entry in sequences]
        self._means(observed)
        return output

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        metrics = self._means.get_metric(reset)
        if "entropy" in metrics:
            metrics["perplexity"] = math.exp(metrics.pop("entropy"))
        return metrics

    def _loss(
        self, encoded: Encoded, observed: dict[str, tuple[Any, Any]]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The loss, and the log probability of each event."""
        network, frames = self.network, encoded.frames
        is_first = encoded.positions == 0
        previous = frames.roll(1).masked_fill(is_first, UNKNOWN_MARKER)
        # Narrative cloze asks for frames, never for markers.
        asked = ~network.space.is_marker[frames]
        if self.training:
            experts = network.expert_log_probabilities(encoded, self._sampled_frames)
            events = encoded.mean_over_experts(experts)
            self._counts.count(previous, frames, asked)
        else:
            events = network.log_probabilities(encoded)
        if not self.training and network.space.has_frames:
            guesses = self._counts(previous) | {"model": network.frame_probabilities(encoded)}
            for name, probabilities in guesses.items():
                hits = recalled(probabilities, frames, _RECALL_RANK) & asked
                observed[_RECALLS[name]] = hits.sum(), asked.sum()
        observed["entropy"] = -events.detach().sum(), len(events)
        return -(events.sum() + network.word_log_probabilities(encoded).sum()) / len(events), events


def load_fes_lm(path: PathLike) -> tuple[FesLm, DatasetReader]:
    """The model and the reader of an archive."""
    with opened_archive(path) as (folder, _):
        archive = load_archive(folder)
    if not isinstance(archive.model, FesLm):
        raise error_at(path, None, "expected the archive of an fes_lm")
    return archive.model, archive.dataset_reader
