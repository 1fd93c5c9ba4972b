"""Keeps AllenNLP's `evaluate` from writing over its input, or leaving part of an output.

AllenNLP has chosen a subcommand's function before it imports plugins, so importing this module
replaces what that function calls.
"""

import inspect
import json
import os
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from allennlp.commands import evaluate
from allennlp.common.params import parse_overrides

from allennlp_srl_tc.archives.checks import CHECK_EVERY_ARCHIVE, only_components
from srl_tc.files.outputs import Output, open_output
from srl_tc.files.paths import local_path

_stock_evaluate = evaluate.evaluate_from_archive
# Each output of `evaluate`, the values of `auto_names` that name it, and the suffix that they give.
_EVALUATION_OUTPUTS = {
    "metrics_output_file": (("METRICS", "ALL"), ".outputs"),
    "predictions_output_file": (("PREDS", "ALL"), ".preds"),
}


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


evaluate.evaluate_from_archive = _evaluate_from_archive
