"""Answers for premises and hypotheses."""

from collections.abc import Iterator

from allennlp.common.util import JsonDict
from allennlp.predictors import Predictor
from allennlp_models.pair_classification.predictors import TextualEntailmentPredictor
from overrides import overrides

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.tagging.predictor import TaggedPredictor


@Predictor.register("srl_esim")
class SrlEsimPredictor(TaggedPredictor, TextualEntailmentPredictor):
    """Gives the `label`, the named `probabilities`, and each side's words and role tags.

    ```python
    predictor.predict("A dog runs.", "An animal moves.")["probabilities"]["entailment"]
    ```

    Registered as a `Predictor` with name "srl_esim".
    """

    @overrides
    def read_records(self, path: str) -> Iterator[tuple[int, JsonDict]]:
        return read_rows(path)

    @overrides
    def texts_of(self, record: JsonDict) -> tuple[str, ...]:
        return pair_of(record)
