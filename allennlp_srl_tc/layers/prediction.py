"""What our predictors share: batches, and records that are checked before they are answered."""

from collections.abc import Iterable, Iterator

from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from srl_tc.files.lines import read_json_lines
from srl_tc.files.tables import column_name
from srl_tc.jobs.streams import chunks

_ID_NAMES = ("id", "pairid", "pair_id", "idx", "index", "uid", "guid")


def ids_of(record: JsonDict) -> JsonDict:
    """The keys that name a record, which its answer repeats."""
    return {key: value for key, value in record.items() if column_name(key) in _ID_NAMES}


def to_json(output: JsonDict) -> JsonDict:
    """A model's output for one instance. `sanitize` would visit every number in Python."""
    return {
        key: value.tolist() if hasattr(value, "tolist") else value for key, value in output.items()
    }


class RecordPredictor(Predictor):
    """A predictor that can check a record first. The batch changes only an answer's rounding."""

    default_batch_size: int

    def read_records(self, path: str) -> Iterator[tuple[int | None, JsonDict]]:
        return read_json_lines(path)

    def batches(self, records: Iterable[JsonDict], size: int) -> Iterator[list[JsonDict]]:
        """The records of a file that are answered together, given the user's `--batch-size`."""
        return chunks(records, size)

    def check_record(self, record: JsonDict) -> None:
        """Raises an `InputError` if the record cannot be answered."""
        raise NotImplementedError

    @overrides
    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    @overrides
    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]


class InstancePredictor(RecordPredictor):
    """One that makes its instances many at a time, in `_batch_json_to_instances`."""

    @overrides
    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self._batch_json_to_instances([json_dict])[0]

    @overrides
    def _batch_json_to_instances(self, json_dicts: list[JsonDict]) -> list[Instance]:
        raise NotImplementedError
