"""The choice of a device."""

import re

import torch
from allennlp.common.checks import ConfigurationError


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
