"""Keeps AllenNLP's `predict` from writing over its input, or leaving part of an output.

A `RecordPredictor` also gets to read the file itself, in batches. AllenNLP has chosen a
subcommand's function before it imports plugins, so importing this module replaces what that calls.
"""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from allennlp.commands import predict
from allennlp.common.params import parse_overrides
from allennlp.common.util import JsonDict
from allennlp.predictors import Predictor
from overrides import overrides

from allennlp_srl_tc.layers.prediction import RecordPredictor
from srl_tc.files.errors import located
from srl_tc.files.outputs import check_output, open_output
from srl_tc.files.paths import STANDARD_INPUT, local_path
from srl_tc.jobs.streams import chunks

_stock_get_predictor = predict._get_predictor


def _get_predictor(args: argparse.Namespace) -> Predictor:
    named = [args.archive_file, args.input_file, args.weights_file, parse_overrides(args.overrides)]
    check_output(args.output_file, named)
    args.archive_file = str(local_path(args.archive_file))
    return _stock_get_predictor(args)


class _PredictManager(predict._PredictManager):
    def __init__(
        self, predictor: Predictor, input_file: str, output_file: str | None, *args: Any
    ) -> None:
        super().__init__(predictor, input_file, None, *args)
        self._output_path = output_file

    @overrides
    def run(self) -> None:
        with ExitStack() as cleanup:
            self._output = None
            if self._output_path is not None:
                opened = open_output(self._output_path, self._input_file)
                self._output = cleanup.enter_context(opened)
            if isinstance(self._predictor, RecordPredictor):
                self._run_on_records(self._predictor)
            else:
                super().run()

    @overrides(check_signature=False)
    def _maybe_print_to_console_and_file(self, index: int, prediction: str, *shown: Any) -> None:
        super()._maybe_print_to_console_and_file(index, prediction, *shown)
        if self._output is not None:
            self._output.stream().write(prediction)

    def _run_on_records(self, predictor: RecordPredictor) -> None:
        # 1 is AllenNLP's default, and changes no answer. Someone who types wants each at once.
        is_typed = self._input_file == STANDARD_INPUT
        if self._batch_size == 1 and not is_typed:
            self._batch_size = predictor.default_batch_size
        if self._dataset_reader is not None:
            return super().run()
        records = self._checked_records(predictor)
        answers = (
            answer
            for batch in (chunks if is_typed else predictor.batches)(records, self._batch_size)
            for answer in zip(batch, self._predict_json(batch), strict=True)
        )
        for index, (record, line) in enumerate(answers):
            shown = str(record) if self._print_to_console else ""
            self._maybe_print_to_console_and_file(index, line, shown)

    def _checked_records(self, predictor: RecordPredictor) -> Iterator[JsonDict]:
        for number, record in predictor.read_records(self._input_file):
            with located(self._input_file, number):
                predictor.check_record(record)
            yield record


predict._get_predictor = _get_predictor
predict._PredictManager = _PredictManager  # type: ignore[misc, assignment]
