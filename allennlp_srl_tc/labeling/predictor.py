"""The labeler behind `allennlp predict`."""

import copy
import itertools
from typing import Any

from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.predictors import Predictor
from allennlp_models.structured_prediction.predictors import SemanticRoleLabelerPredictor
from overrides import overrides

from allennlp_srl_tc.labeling.engines import ModelEngine
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.layers.prediction import RecordPredictor
from srl_tc.files.errors import InputError
from srl_tc.frames.frame import check_kinds
from srl_tc.frames.requests import to_request
from srl_tc.labeler.labeler import Labeler


@Predictor.register("srl_labeler")
class SrlLabelerPredictor(RecordPredictor):
    """Gives the records of `srl-label`, through the methods of AllenNLP's SRL predictor.

    ```python
    Predictor.from_path("ready://fast").predict("Ida sang.")["verbs"][0]["sense"]  # sing.01
    ```

    Registered as a `Predictor` with name "srl_labeler".
    """

    default_batch_size = 2048

    def __init__(self, model: SrlLabeler, dataset_reader: DatasetReader) -> None:
        super().__init__(model, dataset_reader)
        on_cpu = model if self.cuda_device < 0 else copy.deepcopy(model).cpu()
        self._labeler = Labeler(ModelEngine(on_cpu, self.cuda_device))

    def predict(self, sentence: str) -> JsonDict:
        return self.predict_json({"sentence": sentence})

    def predict_tokenized(self, tokenized_sentence: list[str]) -> JsonDict:
        return self.predict_json({"tokens": tokenized_sentence})

    @overrides
    def check_record(self, record: JsonDict) -> None:
        to_request(record)
        _kinds_of(record)

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        """A record's `kinds` chooses predicates, as in `Labeler.label`."""
        runs = itertools.groupby(inputs, _kinds_of)
        return [
            answer
            for kinds, run in runs
            for answer in self._labeler.label(map(to_request, run), kinds)
        ]

    @overrides
    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        sentences = [instance["sentences"].metadata for instance in instances]  # type: ignore[attr-defined]
        return self._labeler.label([sentence.words for sentence in sentences])


@Predictor.register("semantic_role_labeling", exist_ok=True)
class AnyLabelerPredictor(SemanticRoleLabelerPredictor):
    """allennlp-models' SRL predictor, which hands an `srl_labeler` over to its own."""

    def __new__(
        cls, model: Any = None, dataset_reader: Any = None, *args: Any, **kwargs: Any
    ) -> Any:
        if isinstance(model, SrlLabeler):
            return SrlLabelerPredictor(model, dataset_reader)
        return super().__new__(cls)


def _kinds_of(record: JsonDict) -> frozenset[str] | None:
    kinds = record.get("kinds")
    if not isinstance(kinds, str | list | tuple | None):
        raise InputError(f"expected 'kinds' to be a list, got {kinds!r:.40}")
    return None if kinds is None else check_kinds(kinds)
