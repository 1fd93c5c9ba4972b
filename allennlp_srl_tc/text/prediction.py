"""Lets `allennlp predict` read files as our readers do, in batches, with errors that name a line.

AllenNLP has no hook for this, so its private `_PredictManager` is extended. Predictors other than
a `RecordPredictor` keep the stock behaviour.
"""

import sys
from collections.abc import Iterator
from typing import Any

from allennlp.commands import predict
from allennlp.common.util import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor
from overrides import overrides

from allennlp_srl_tc.runtime.streams import chunks
from allennlp_srl_tc.text.files import (
    STANDARD_INPUT,
    check_input_and_output,
    located,
    read_json_lines,
)


def to_json(output: JsonDict) -> JsonDict:
    """A model's output for one instance. `sanitize` would visit every number in Python."""
    return {
        key: value.tolist() if hasattr(value, "tolist") else value for key, value in output.items()
    }


class RecordPredictor(Predictor):
    """A predictor whose answer does not depend on the batch, and which can check a record first."""

    default_batch_size: int
    reads_folders = False

    def read_records(self, path: str) -> Iterator[tuple[int | None, JsonDict]]:
        return read_json_lines(path)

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


class _PredictManager(predict._PredictManager):
    def __init__(
        self, predictor: Predictor, input_file: str, output_file: str | None, *args: Any
    ) -> None:
        if isinstance(predictor, RecordPredictor):
            check_input_and_output(input_file, output_file, predictor.reads_folders)
        super().__init__(predictor, input_file, output_file, *args)

    @overrides
    def run(self) -> None:
        predictor = self._predictor
        if not isinstance(predictor, RecordPredictor):
            return super().run()
        # The parsed arguments do not tell the default of 1 from a 1 that was asked for.
        asked = self._batch_size > 1 or any(word.startswith("--b") for word in sys.argv)
        if not asked and self._input_file != STANDARD_INPUT:
            self._batch_size = predictor.default_batch_size
        if self._dataset_reader is not None:
            return super().run()
        try:
            answers = (
                answer
                for batch in chunks(self._checked_records(predictor), self._batch_size)
                for answer in zip(batch, self._predict_json(batch), strict=True)
            )
            for index, (record, line) in enumerate(answers):
                self._maybe_print_to_console_and_file(
                    index, line, str(record) if self._print_to_console else ""
                )
        finally:
            if self._output_file is not None:
                self._output_file.close()

    def _checked_records(self, predictor: RecordPredictor) -> Iterator[JsonDict]:
        for number, record in predictor.read_records(self._input_file):
            with located(self._input_file, number):
                predictor.check_record(record)
            yield record


predict._PredictManager = _PredictManager  # type: ignore[misc, assignment]
