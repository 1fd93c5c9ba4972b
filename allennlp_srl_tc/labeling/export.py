"""Traces a labeler's network into the graphs that the core runs."""

import os
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy
import torch

from allennlp_srl_tc.archives.small_weights import State
from allennlp_srl_tc.compatibility.versions import OLD_TORCH
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.network import torch_runner
from allennlp_srl_tc.layers.adapters import merged_copy
from srl_tc.labeler.exports import Export, describe_engine
from srl_tc.labeler.pipeline import Array, as_numpy
from srl_tc.labeler.wordpieces import collate

# The tracer needs no further packages and takes about a second.
_TRACER_OPTIONS: dict[str, Any] = (
    {"opset_version": 16} if OLD_TORCH else {"opset_version": 17, "dynamo": False}
)


def export_of(model: SrlLabeler, stored_weights: Path | None = None) -> Export:
    """Given the archive's file of weights, the graphs keep each one in as few bits as it does."""
    stored = torch.load(stored_weights, map_location="cpu") if stored_weights else {}
    export = describe_engine(model.wordpieces, model.lexicon, model.tag_set)
    for stage, example in _examples(model.eval()).items():
        module = merged_copy(getattr(model, stage))
        export[f"{stage}.onnx"] = trace(
            module, example, getattr(module, "transformer", None), stored
        )
    return export


def trace(
    module: torch.nn.Module,
    example: Sequence[Array],
    in_int8: torch.nn.Module | None,
    stored: State,
) -> bytes:
    """An ONNX graph for inputs of any size, in which the linear maps `in_int8` are quantized."""
    import onnx  # Imported late to keep `allennlp --help` quick.

    from allennlp_srl_tc.labeling.quantization import quantize, store_small

    inputs = {f"input{number}": torch.as_tensor(array) for number, array in enumerate(example)}
    axes = {
        name: {axis: f"{name}_{axis}" for axis in range(tensor.dim())}
        for name, tensor in inputs.items()
    }
    # Through a file, since the weights may be a gigabyte.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(), torch.no_grad():
        exported = os.path.join(folder, "graph.onnx")
        warnings.simplefilter("ignore")  # Tracing warns of every shape check in transformers.
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            exported,
            input_names=list(inputs),
            dynamic_axes=axes,
            do_constant_folding=False,  # Weights keep their form, and ONNX Runtime folds them.
            **_TRACER_OPTIONS,
        )
        graph = onnx.load(exported)
    layers = in_int8.modules() if in_int8 else ()
    quantize(graph, (as_numpy(n.weight) for n in layers if isinstance(n, torch.nn.Linear)))
    store_small(graph, stored)
    return graph.SerializeToString()


@torch.no_grad()
def _examples(model: SrlLabeler) -> dict[str, Sequence[Array]]:
    """Inputs for each stage."""
    inputs = collate([model.wordpieces.split(["a"] * length) for length in (5, 3)])
    states = torch.zeros(*inputs.word_mask.shape, model.words.width)
    rows, predicates = numpy.array([0, 0, 1]), numpy.array([0, 2, 1])
    candidates = numpy.zeros((len(rows), 2), numpy.int64)
    senses = (states, rows, predicates, candidates, candidates.copy(), candidates == 0)
    slots = torch_runner(model.senses)(*senses)[1]
    return {
        "words": (*inputs, inputs.first_pieces * 0),
        "senses": senses,
        "roles": (states, inputs.word_mask, rows, predicates, slots),
    }
