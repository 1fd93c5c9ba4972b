"""Rewrites an ONNX graph's weight products to int8, with results that ignore the batch.

ONNX Runtime's dynamic quantization takes one scale from the whole batch, so a sentence's tags would
depend on its neighbours. Here each row of activations has a scale of its own.
"""

import hashlib
from collections.abc import Iterable

import numpy
import onnx
import torch
from onnx.helper import make_node, make_opsetid
from onnx.numpy_helper import from_array, to_array

from allennlp_srl_tc.archives.small_weights import (
    SCALES_SUFFIX,
    WEIGHT_LEVELS,
    State,
    expand_weights,
)

_RUNTIME_DOMAIN = "com.microsoft"
_FLOAT = onnx.TensorProto.FLOAT


def quantize(model: onnx.ModelProto, matrices: Iterable[numpy.ndarray]) -> None:
    """Replaces, in place, each product with one of these weights of shape (outputs, inputs)."""
    graph = model.graph
    constants = {tensor.name: tensor for tensor in graph.initializer}
    # By contents, since only some exporters name a node after its module.
    wanted = set(map(_identify, matrices))
    chosen = {name for name, tensor in constants.items() if _identify(to_array(tensor)) in wanted}
    sources = {name: name for name in chosen}
    for node in graph.node:  # The tracer keeps equal weights once.
        if node.op_type in ("Identity", "Transpose") and node.input[0] in sources:
            sources[node.output[0]] = sources[node.input[0]]
    nodes: list[onnx.NodeProto] = []
    added: dict[str, numpy.ndarray] = {
        "int8/step": numpy.array(1 / 127, numpy.float32),
        "int8/zero": numpy.array(128, numpy.uint8),
        "int8/floor": numpy.array(1e-12, numpy.float32),
    }
    quantized_inputs: set[str] = set()
    for node in graph.node:
        if node.op_type != "MatMul" or node.input[1] not in sources:
            nodes += [] if node.output[0] in sources else [node]
            continue
        rows, matrix = node.input
        if rows not in quantized_inputs:
            quantized_inputs.add(rows)
            nodes += _quantize_rows(rows)
        weights = to_array(constants[sources[matrix]])
        scales = numpy.abs(weights).max(axis=1).clip(min=1e-12) / WEIGHT_LEVELS
        added[f"{matrix}/rows"] = numpy.round(weights / scales[:, None]).astype(numpy.int8)
        added[f"{matrix}/scales"] = scales.astype(numpy.float32)
        operands = [f"{rows}/uint8", f"{matrix}/int8", "int8/step", f"{matrix}/scales", "int8/zero"]
        product = f"{node.output[0]}/unscaled"
        nodes += [
            make_node("Transpose", [f"{matrix}/rows"], [f"{matrix}/int8"]),
            make_node("MatMulIntegerToFloat", operands, [product], domain=_RUNTIME_DOMAIN),
            make_node("Mul", [product, f"{rows}/peak"], node.output),
        ]

    _rebuild(graph, nodes, added)
    model.opset_import.append(make_opsetid(_RUNTIME_DOMAIN, 1))


def store_small(model: onnx.ModelProto, stored: State) -> None:
    """Keeps each weight that the archive has as int8 or float16 in that form, which loses nothing.

    An embedding stays int8 in memory too: only the rows that are looked up are expanded.
    """
    graph = model.graph
    names = {
        _identify(weight.float().numpy()): name
        for name, weight in expand_weights(stored).items()
        if stored[name].dtype in (torch.int8, torch.float16)
    }
    nodes, expansions, added = list(graph.node), [], {}
    for tensor in graph.initializer if names else ():
        if (name := names.get(_identify(to_array(tensor)))) is None:
            continue
        own = tensor.name
        added[f"{own}/small"] = stored[name].numpy()
        if name + SCALES_SUFFIX not in stored:
            expansions.append(make_node("Cast", [f"{own}/small"], [own], to=_FLOAT))
            continue
        added[f"{own}/scales"] = stored[name + SCALES_SUFFIX].numpy()
        [user, *others] = [node for node in nodes if own in node.input]
        if others or user.op_type != "Gather":
            expansions += _expand(own)
            continue
        [rows], place = user.output, nodes.index(user)
        lookups = [
            make_node("Gather", [f"{own}/{part}", user.input[1]], [f"{rows}/{part}"])
            for part in ("small", "scales")
        ]
        nodes[place : place + 1] = [*lookups, *_expand(rows)]
    _rebuild(graph, [*expansions, *nodes], added)


def _expand(name: str) -> list[onnx.NodeProto]:
    return [
        make_node("Cast", [f"{name}/small"], [f"{name}/levels"], to=_FLOAT),
        make_node("Mul", [f"{name}/levels", f"{name}/scales"], [name]),
    ]


def _rebuild(
    graph: onnx.GraphProto, nodes: list[onnx.NodeProto], added: dict[str, numpy.ndarray]
) -> None:
    """Gives the graph these nodes, with those of the old and the added constants that they need."""
    constants = [*graph.initializer, *(from_array(array, name) for name, array in added.items())]
    needed = {name for node in nodes for name in node.input}
    needed -= {name for node in nodes for name in node.output}
    kept = [tensor for tensor in constants if tensor.name in needed]
    graph.CopyFrom(onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, kept))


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
