"""The choice of a device for PyTorch."""

import torch
from allennlp.common.checks import ConfigurationError

from srl_tc.labeler.hardware import AUTO, CPU, device_name


def resolve_device(device: str | int = "auto", gpu: int | None = None) -> torch.device:
    """Reads `auto`, `cpu`, `cuda`, `cuda:N`, or AllenNLP's number (-1 is the CPU).

    Where no GPU is named, it takes `gpu`, or else this thread's current one.
    """
    name = device_name(device)
    if name == CPU:
        return torch.device(CPU)
    number = name.partition(":")[2]
    # A process forked after its parent touched CUDA, as data loader workers are, cannot use it.
    gpus = 0 if torch.cuda._is_in_bad_fork() else torch.cuda.device_count()
    if name == AUTO and not (gpus and torch.cuda.is_available()):
        return torch.device("cpu")
    if int(number or 0) >= gpus:
        raise ConfigurationError(
            f"Device {device!r} was asked for, but this process can use {gpus} GPUs."
        )
    index = int(number) if number else gpu
    return torch.device("cuda", torch.cuda.current_device() if index is None else index)


def current_gpu() -> int | None:
    """The one that this thread has chosen, without starting CUDA to find out."""
    return torch.cuda.current_device() if torch.cuda.is_initialized() else None
