"""The choice of a precision."""

import functools
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from allennlp.modules.seq2vec_encoders import CnnEncoder

from allennlp_srl_tc.compatibility.versions import OLD_TORCH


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
