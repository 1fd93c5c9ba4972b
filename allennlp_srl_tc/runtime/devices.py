"""The choice of a device and of a precision."""

import functools
import platform
import re
import sys
import zlib
from contextlib import AbstractContextManager, nullcontext
from importlib import metadata
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules.seq2vec_encoders import CnnEncoder

from allennlp_srl_tc.runtime.stacks import OLD_TORCH


def resolve_device(device: str | int = "auto", gpu: int | None = None) -> torch.device:
    """Reads `auto`, `cpu`, `cuda`, `cuda:N`, or AllenNLP's number (-1 is the CPU).

    Where no GPU is named, it takes `gpu`, or else this thread's current one.
    """
    match = re.fullmatch(r"auto|cpu|-1|cuda|(?:cuda:)?(\d+)", str(device).lower())
    if match is None:
        raise ConfigurationError(f"Expected auto, cpu, cuda or cuda:N as device, got {device!r}.")
    if match[0] in ("cpu", "-1"):
        return torch.device("cpu")
    # A process forked after its parent touched CUDA, as data loader workers are, cannot use it.
    gpus = 0 if torch.cuda._is_in_bad_fork() else torch.cuda.device_count()
    if match[0] == "auto" and not (gpus and torch.cuda.is_available()):
        return torch.device("cpu")
    if int(match[1] or 0) >= gpus:
        raise ConfigurationError(
            f"Device {device!r} was asked for, but this process can use {gpus} GPUs."
        )
    index = int(match[1]) if match[1] else gpu
    return torch.device("cuda", torch.cuda.current_device() if index is None else index)


def current_gpu() -> int | None:
    """The one that this thread has chosen, without starting CUDA to find out."""
    return torch.cuda.current_device() if torch.cuda.is_initialized() else None


@functools.cache
def arithmetic_of(device: torch.device) -> str:
    """A name for the kernels that run on this device. Others round in other ways."""
    if device.type == "cuda":
        return f"cuda{torch.version.cuda}-{torch.__version__}"
    kernels = f"{platform.machine()} {_instruction_sets()} {metadata.version('onnxruntime')}"
    return f"cpu{zlib.crc32(kernels.encode()):08x}"


def _instruction_sets() -> list[str]:
    """numpy has found them out, and keeps them under one of two names."""
    modules = (sys.modules.get(f"numpy.{core}._multiarray_umath") for core in ("_core", "core"))
    features = next(filter(None, modules)).__cpu_features__
    return sorted(name for name, present in features.items() if present)


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware has instructions for it. Emulated, it is slower than float32."""
    if OLD_TORCH:
        return False
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.cpu._is_avx512_bf16_supported()


def bfloat16_if(wanted: bool, device: torch.device) -> AbstractContextManager[Any]:
    """Mixed precision, where it is wanted and the hardware has it."""
    if wanted and has_bfloat16(device):
        return torch.autocast(device.type, torch.bfloat16)
    return nullcontext()


def keep_float32(model: torch.nn.Module) -> None:
    """Takes out of mixed precision those of the model's layers that go wrong in it."""
    for module in model.modules():
        if isinstance(module, torch.nn.RNNBase | CnnEncoder):
            module.forward = functools.partial(_forward_in_float32, module)  # type: ignore[method-assign]


def _forward_in_float32(module: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    """`CnnEncoder` masks with float32's minimum. On CUDA an RNN that is asked for bfloat16 runs in
    float16, whose gradients vanish without the loss scaling that `use_amp` has."""
    device = next(module.parameters()).device
    in_bfloat16 = device.type == "cuda" and _cuda_autocast_type() == torch.bfloat16
    if not (in_bfloat16 or isinstance(module, CnnEncoder)):
        return type(module).forward(module, inputs, *args, **kwargs)
    with torch.autocast(device.type, enabled=False):
        return type(module).forward(module, inputs.float(), *args, **kwargs)


def _cuda_autocast_type() -> torch.dtype:
    return torch.get_autocast_gpu_dtype() if OLD_TORCH else torch.get_autocast_dtype("cuda")
