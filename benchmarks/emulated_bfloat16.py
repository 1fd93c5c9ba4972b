"""Runs `srl-tc` with the rounding of bfloat16, on a processor that lacks its instructions.

It shows what mixed precision does to accuracy, and nothing about speed. Its LSTM is PyTorch's
plain one, which may round otherwise than the fused kernel that such hardware runs.
"""

from unittest.mock import patch

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from allennlp_srl_tc.layers import precision
from srl_tc.__main__ import main

aten = torch.ops.aten
_PRODUCTS = {aten.mm.default, aten.addmm.default, aten.bmm.default}


class ProductsInFloat32(TorchDispatchMode):
    """The instructions also add in float32, and round once. PyTorch's own fallback is too slow."""

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        if operation in _PRODUCTS and args[0].dtype == torch.bfloat16:
            return operation(*(each.float() for each in args), **kwargs or {}).bfloat16()
        return operation(*args, **kwargs or {})


if __name__ == "__main__":
    torch.backends.mkldnn.enabled = False  # It has no bfloat16 LSTM without the instructions.
    with patch.object(precision, "has_bfloat16", lambda device: True), ProductsInFloat32():
        main()
