"""Rewrites an ONNX graph's weight products to int8, with results that ignore the batch.

ONNX Runtime's dynamic quantization takes one scale from the whole batch, so a sentence's tags would
depend on its neighbours. Here each row of activations has a scale of its own.
"""

import hashlib
from collections.abc import Iterable

import numpy
import onnx
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

from allennlp_srl_tc.runtime.archives import WEIGHT_LEVELS

_RUNTIME_DOMAIN = "com.microsoft"


def quantize(model: onnx.ModelProto, matrices: Iterable[numpy.ndarray]) -> None:
    """Replaces, in place, each product with one of these constant matrices."""
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    # By contents, since only some exporters name a node after its module.
    wanted = set(map(_identify, matrices))
    chosen = {name for name, tensor in constants.items() if _identify(to_array(tensor)) in wanted}
    nodes: list[onnx.NodeProto] = []
    added: dict[str, numpy.ndarray] = {
        "int8/step": numpy.array(1 / 127, numpy.float32),
        "int8/zero": numpy.array(128, numpy.uint8),
        "int8/floor": numpy.array(1e-12, numpy.float32),
    }
    quantized_inputs: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in chosen:
            nodes.append(node)
            continue
        rows, matrix = node.input
        if rows not in quantized_inputs:
            quantized_inputs.add(rows)
            nodes += _quantize_rows(rows)
        weights = to_array(constants[matrix])
        scales = numpy.abs(weights).max(axis=0).clip(min=1e-12) / WEIGHT_LEVELS
        added[f"{matrix}/int8"] = numpy.round(weights / scales).astype(numpy.int8)
        added[f"{matrix}/scales"] = scales.astype(numpy.float32)
        operands = [f"{rows}/uint8", f"{matrix}/int8", "int8/step", f"{matrix}/scales", "int8/zero"]
        product = f"{node.output[0]}/unscaled"
        nodes += [
            make_node("MatMulIntegerToFloat", operands, [product], domain=_RUNTIME_DOMAIN),
            make_node("Mul", [product, f"{rows}/peak"], node.output),
        ]

    constants.update({name: from_array(array, name) for name, array in added.items()})
    used = {name for node in nodes for name in node.input}
    kept = [tensor for name, tensor in constants.items() if name in used]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))
    model.opset_import.append(make_opsetid(_RUNTIME_DOMAIN, 1))


def _identify(matrix: numpy.ndarray) -> bytes:
    return hashlib.sha256(matrix.tobytes()).digest()


def _quantize_rows(rows: str) -> list[onnx.NodeProto]:
    return [
        make_node("Abs", [rows], [f"{rows}/abs"]),
        make_node("ReduceMax", [f"{rows}/abs"], [f"{rows}/max"], axes=[-1]),
        make_node("Max", [f"{rows}/max", "int8/floor"], [f"{rows}/peak"]),
        make_node("Reciprocal", [f"{rows}/peak"], [f"{rows}/inverse"]),
        make_node("Mul", [rows, f"{rows}/inverse"], [f"{rows}/unit"]),
        make_node("QuantizeLinear", [f"{rows}/unit", "int8/step", "int8/zero"], [f"{rows}/uint8"]),
    ]
