"""The sense of each relation."""

from collections.abc import Iterator

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from allennlp_srl_tc.discourse.reader import DiscourseSensesReader
from allennlp_srl_tc.discourse.relations import read_relations, relation_of, to_shared_task
from allennlp_srl_tc.layers.prediction import InstancePredictor
from srl_tc.files.errors import located

_NAMES = ("id", "ID", "DocID", "doc", "unit1_toks", "unit2_toks")


@Predictor.register("discourse_sense_classifier")
class DiscourseSensePredictor(InstancePredictor):
    """For `arg1`, `arg2` and any `connective`, or a corpus's relation: `label` and `probabilities`.

    ```python
    predictor.predict("Ida left", "it was late", "because")["label"]
    ```

    Registered as a `Predictor` with name "discourse_sense_classifier".
    """

    default_batch_size = 1024
    _dataset_reader: DiscourseSensesReader

    def predict(self, arg1: str, arg2: str, connective: str = "") -> JsonDict:
        return self.predict_json({"arg1": arg1, "arg2": arg2, "connective": connective})

    @overrides
    def read_records(self, path: str) -> Iterator[tuple[int | None, JsonDict]]:
        for file, number, record in read_relations(path):
            with located(file, number):  # In a folder, only this place knows the file.
                self.check_record(record)
            yield number, record

    @overrides
    def check_record(self, record: JsonDict) -> None:
        relation_of(record)

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return [
            {key: record[key] for key in _NAMES if key in record} | answer
            for record, answer in zip(inputs, super().predict_batch_json(inputs), strict=True)
        ]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        return self._dataset_reader.instances([*map(relation_of, json_dicts)])


@Predictor.register("conll16_senses")
class SharedTaskPredictor(DiscourseSensePredictor):
    """Writes the lines of the shared task's `output.json`.

    ```sh
    srl-tc predict model.tar.gz conll16st-en-dev --predictor conll16_senses
    ```

    Registered as a `Predictor` with name "conll16_senses".
    """

    @overrides
    def check_record(self, record: JsonDict) -> None:
        super().check_record(record)
        to_shared_task(record, "")

    @overrides
    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        labels = (answer["label"] for answer in super().predict_batch_json(inputs))
        return list(map(to_shared_task, inputs, labels))
