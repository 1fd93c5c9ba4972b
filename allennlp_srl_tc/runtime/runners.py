"""Two ways to run a PyTorch module on numpy arrays: as it is, or compiled for the CPU."""

import hashlib
import logging
import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy
import torch

from allennlp_srl_tc.runtime.stacks import OLD_TORCH
from allennlp_srl_tc.runtime.storage import (
    cache_directory,
    code_digest,
    drop_old_files,
    written_whole,
)

logger = logging.getLogger(__name__)

Array = numpy.ndarray | torch.Tensor
Runner = Callable[..., Sequence[Array]]

_CACHE_BYTES = 2**30
# The tracer needs no further packages and takes about a second.
_EXPORT_OPTIONS: dict[str, Any] = (
    {"opset_version": 16} if OLD_TORCH else {"opset_version": 17, "dynamo": False}
)


def as_numpy(array: Array) -> numpy.ndarray:
    return array.detach().cpu().numpy() if isinstance(array, torch.Tensor) else array


def torch_runner(module: torch.nn.Module) -> Runner:
    """Runs on the module's device, where the outputs stay."""

    def run(*arrays: Array) -> Sequence[Array]:
        device = next(module.parameters()).device
        return module(*(torch.as_tensor(array, device=device) for array in arrays))

    return run


def onnx_runner(
    module: torch.nn.Module,
    example: Sequence[Array],
    int8_scope: str,
    prepare: Callable[[torch.nn.Module], torch.nn.Module] = lambda module: module,
) -> Runner:
    """Runs in ONNX Runtime on the calling thread, so callers use a thread for each core.

    Submodules under the attribute `int8_scope` are quantized. The graph is traced from
    `prepare(module)`, and cached.
    """
    import onnxruntime  # Imported late, like onnx below, to keep `allennlp --help` quick.

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every input shape ever seen.

    def start(graph: str | bytes) -> Any:
        return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    cache_file = cache_directory() / "graphs" / f"{_identify(module)}.onnx"
    try:
        session = start(str(cache_file))
    except Exception:  # Missing or damaged. ONNX Runtime's errors share no narrower class.
        graph = _compile(prepare(module), example, int8_scope)
        session = start(graph)
        try:
            drop_old_files(cache_file.parent.glob("*.onnx"), _CACHE_BYTES)
            with written_whole(cache_file) as scratch:
                scratch.write_bytes(graph)
        except OSError as error:
            logger.warning("The compiled labeler is not cached: %s", error)

    # The graph lacks any input that the module ignores.
    used = {entry.name: int(entry.name.removeprefix("input")) for entry in session.get_inputs()}
    return lambda *arrays: session.run(None, {name: arrays[n] for name, n in used.items()})


def _identify(module: torch.nn.Module) -> str:
    identity = hashlib.sha256(f"{module} {code_digest()} {torch.__version__}".encode())
    for weight in (*module.parameters(), *module.buffers()):
        identity.update(weight.detach().contiguous().numpy().data)
    return identity.hexdigest()[:24]


def _compile(module: torch.nn.Module, example: Sequence[Array], int8_scope: str) -> bytes:
    import onnx

    from allennlp_srl_tc.runtime.quantization import quantize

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
            **_EXPORT_OPTIONS,
        )
        model = onnx.load(exported)
    layers = getattr(module, int8_scope).modules() if hasattr(module, int8_scope) else ()
    quantize(model, (as_numpy(n.weight).T for n in layers if isinstance(n, torch.nn.Linear)))
    return model.SerializeToString()
