"""The choice of a device and of a precision."""

import re
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError

from allennlp_srl_tc.runtime.stacks import OLD_TORCH


def resolve_device(device: str | int = "auto") -> torch.device:
    """Reads `auto`, `cpu`, `cuda`, `cuda:N`, or AllenNLP's number (-1 is the CPU)."""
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
    return torch.device("cuda", int(match[1]) if match[1] else torch.cuda.current_device())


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
