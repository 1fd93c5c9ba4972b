"""Has AllenNLP's `predict` and `evaluate` write their outputs as our commands do.

`predict` also reads files as our readers do, in batches, if the predictor is a `RecordPredictor`.
AllenNLP has chosen a subcommand's function before it imports plugins, so importing this module
replaces what those functions call.
"""

import argparse
import inspect
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from allennlp.commands import evaluate, predict
from allennlp.common.params import parse_overrides
from allennlp.common.util import JsonDict
from allennlp.predictors import Predictor
from overrides import overrides

from allennlp_srl_tc.runtime.streams import chunks
from allennlp_srl_tc.text.archives import CHECK_EVERY_ARCHIVE, only_components
from allennlp_srl_tc.text.files import STANDARD_INPUT, local_path, located
from allennlp_srl_tc.text.outputs import Output, check_output, open_output
from allennlp_srl_tc.text.prediction import RecordPredictor

_stock_get_predictor = predict._get_predictor
_stock_evaluate = evaluate.evaluate_from_archive
# Each output of `evaluate`, the values of `auto_names` that name it, and the suffix that they give.
_EVALUATION_OUTPUTS = {
    "metrics_output_file": (("METRICS", "ALL"), ".outputs"),
    "predictions_output_file": (("PREDS", "ALL"), ".preds"),
}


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
        # The parsed arguments do not tell the default of 1 from a 1 that was asked for.
        asked = self._batch_size > 1 or any(word.startswith("--b") for word in sys.argv)
        if not asked and self._input_file != STANDARD_INPUT:
            self._batch_size = predictor.default_batch_size
        if self._dataset_reader is not None:
            return super().run()
        answers = (
            answer
            for batch in chunks(self._checked_records(predictor), self._batch_size)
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


def _evaluate(archive_file: Any, input_file: str, **options: Any) -> dict[str, Any]:
    """AllenNLP writes to scratch files, which are copied once all has gone well."""
    try:
        data = json.loads(f"[{input_file}]")
    except json.JSONDecodeError:
        data = input_file.split(",")
    changes = options.get("cmd_overrides") or {}
    changes = parse_overrides(changes) if isinstance(changes, str) else changes
    inputs = [archive_file, data, options.get("weights_file"), changes]
    auto_names = options.pop("auto_names", "NONE")

    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        copies: dict[Path, Output] = {}
        for option, (automatic, suffix) in _EVALUATION_OUTPUTS.items():
            if options.get(option) is not None:
                paths = options[option].split(",")
                if auto_names in automatic:
                    paths = [Path(path).with_suffix(suffix) for path in data]
                own = {folder / f"{n}{suffix}": open_output(p, inputs) for n, p in enumerate(paths)}
                copies |= {file: cleanup.enter_context(output) for file, output in own.items()}
                options[option] = ",".join(map(str, own))
        if os.environ.get(CHECK_EVERY_ARCHIVE):  # The data loader is built from its config too.
            cleanup.enter_context(only_components(archive_file))
        metrics = _stock_evaluate(str(local_path(archive_file)), input_file, **options)
        for file, output in copies.items():
            with file.open(encoding="utf-8") as lines:
                output.write_lines(lines)
    return metrics


def _evaluate_from_archive(*args: Any, **kwargs: Any) -> Any:
    return _evaluate(**inspect.signature(_stock_evaluate).bind(*args, **kwargs).arguments)


predict._get_predictor = _get_predictor
predict._PredictManager = _PredictManager  # type: ignore[misc, assignment]
evaluate.evaluate_from_archive = _evaluate_from_archive
