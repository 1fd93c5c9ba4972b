"""The classifier of discourse senses."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from overrides import overrides

from allennlp_srl_tc.discourse.reader import FEATURES
from allennlp_srl_tc.layers.metrics import OUTCOMES, Means
from allennlp_srl_tc.layers.vocabularies import FixedVocabularyModel


@Model.register("discourse_sense_classifier")
class DiscourseSenseClassifier(FixedVocabularyModel):
    """Logistic regression over the reader's features, each of which training drops at random.

    A prediction is right if it is any of a relation's senses. Every relation gets one, so
    `accuracy` is the shared task's micro-averaged F1. As there, `implicit_accuracy` covers all
    relations that are not explicit.

    ```jsonnet
    model: { type: 'discourse_sense_classifier' }
    ```

    Registered as a `Model` with name "discourse_sense_classifier".
    """

    default_predictor = "discourse_sense_classifier"

    def __init__(self, vocab: Vocabulary, dropout: float = 0.3, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.fix_namespaces([FEATURES, "labels"])
        self._labels = [
            vocab.get_token_from_index(n, "labels") for n in range(vocab.get_vocab_size("labels"))
        ]
        self._weights = torch.nn.Parameter(
            torch.zeros(vocab.get_vocab_size(FEATURES), len(self._labels))
        )
        self._dropout = torch.nn.Dropout(dropout)
        self._means = Means("accuracy", "explicit_accuracy", "implicit_accuracy")

    @overrides(check_signature=False)
    def forward(
        self,
        names: TextFieldTensors,
        values: torch.Tensor,
        explicit: list[bool],
        senses: list[list[str]] | None = None,
    ) -> dict[str, Any]:
        ids = names["names"]["tokens"]
        known = self._dropout(values) * (ids > 1)
        logits = torch.nn.functional.embedding_bag(
            ids, self._weights, mode="sum", per_sample_weights=known
        )
        log_probabilities = logits.log_softmax(dim=1)
        labels = [self._labels[number] for number in logits.argmax(dim=1).tolist()]
        output: dict[str, Any] = {"label": labels}
        if not self.training:
            rows = log_probabilities.exp().tolist()
            output["probabilities"] = [dict(zip(self._labels, row, strict=True)) for row in rows]
        if senses is not None:
            right = logits.new_tensor(
                [[label in own for label in self._labels] for own in senses]
            ).bool()
            likelihoods = log_probabilities.masked_fill(~right, -1e4).logsumexp(dim=1)
            output["loss"] = -(likelihoods * right.any(dim=1)).mean()
            hits = [label in own for label, own in zip(labels, senses, strict=True)]
            output["accuracy" + OUTCOMES] = [*map(int, hits)]
            explicit_hits = sum(hit and own for hit, own in zip(hits, explicit, strict=True))
            self._means(
                {
                    "accuracy": (sum(hits), len(hits)),
                    "explicit_accuracy": (explicit_hits, sum(explicit)),
                    "implicit_accuracy": (sum(hits) - explicit_hits, len(hits) - sum(explicit)),
                }
            )
        return output

    @overrides
    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return self._means.get_metric(reset)
