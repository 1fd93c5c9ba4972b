"""What can be told about this machine without importing PyTorch, which takes seconds."""

import os
import platform
import re
import shutil
import sys
import zlib
from importlib.util import find_spec

from srl_tc.files.errors import InputError
from srl_tc.text.fields import whole_number

AUTO, CPU = "auto", "cpu"
# Threads beyond these only wait for Python's lock.
_MOST_THREADS = 16
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/kfd")


def device_name(device: object) -> str:
    """`auto`, `cpu`, `cuda` or `cuda:N`, which AllenNLP's number may stand for (-1 is the CPU)."""
    match = re.fullmatch(r"auto|cpu|-1|cuda|(?:cuda:)?(\d+)", str(device).lower())
    if match is None:
        raise InputError(f"Expected auto, cpu, cuda or cuda:N as device, got {device!r}.")
    return f"cuda:{match[1]}" if match[1] else match[0].replace("-1", CPU)


def may_have_gpu() -> bool:
    """False only where PyTorch would surely find none."""
    if torch := sys.modules.get("torch"):
        return torch.cuda.device_count() > 0
    has_driver = shutil.which("nvidia-smi") or any(map(os.path.exists, _GPU_DRIVERS))
    is_hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    return bool(has_driver and not is_hidden and find_spec("torch"))


def thread_count() -> int:
    """As many as PyTorch has, if it is in use, or else as `OMP_NUM_THREADS` or the cores allow."""
    if torch := sys.modules.get("torch"):
        return min(torch.get_num_threads(), _MOST_THREADS)
    asked = whole_number(os.environ.get("OMP_NUM_THREADS"))
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return max(1, min(asked or cores or 1, _MOST_THREADS))


def cpu_arithmetic() -> str:
    """A name for the kernels that run on this processor. Others round in other ways."""
    import onnxruntime

    kernels = f"{platform.machine()} {_instruction_sets()} {onnxruntime.__version__}"
    return f"cpu{zlib.crc32(kernels.encode()):08x}"


def _instruction_sets() -> list[str]:
    """numpy has found them out, and keeps them under one of two names."""
    modules = (sys.modules.get(f"numpy.{core}._multiarray_umath") for core in ("_core", "core"))
    features = next(filter(None, modules)).__cpu_features__
    return sorted(name for name, present in features.items() if present)
