"""On PyTorch 1.12, distributed training on the CPU fails if a model has a buffer of booleans."""

from functools import partial
from typing import Any

import torch
import torch.distributed

from allennlp_srl_tc.compatibility.versions import OLD_TORCH


def _broadcast_as_bytes(stock: Any, group: Any, tensors: list[torch.Tensor], *rest: Any) -> None:
    stock(group, [t.view(torch.uint8) if t.dtype == torch.bool else t for t in tensors], *rest)


if OLD_TORCH and torch.distributed.is_available():
    torch.distributed._broadcast_coalesced = partial(
        _broadcast_as_bytes, torch.distributed._broadcast_coalesced
    )
