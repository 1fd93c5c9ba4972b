"""Weights as int8 and float16, for the archives that the package ships."""

import torch

SCALES_SUFFIX = ".row_scales"
_LARGE_MATRIX = 30_000
# Without VNNI, x86 adds pairs of int8 products in 16 bits. Weights of 7 bits cannot overflow that.
WEIGHT_LEVELS = 63
State = dict[str, torch.Tensor]


def shrink_weights(state: State) -> State:
    """Large matrices as int8 with a scale per row, and the rest as float16."""
    shrunk = {}
    for name, weight in state.items():
        if weight.dim() == 2 and weight.numel() > _LARGE_MATRIX:
            # On the levels of the CPU runtime, its own rounding then loses nothing more.
            levels = WEIGHT_LEVELS if "encoder.layer" in name and name.endswith("weight") else 127
            scales = weight.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / levels
            shrunk[name] = (weight / scales).round().to(torch.int8)
            shrunk[name + SCALES_SUFFIX] = scales
        else:
            shrunk[name] = weight.half() if weight.is_floating_point() else weight
    return shrunk


def expand_weights(state: State) -> State:
    """The inverse of `shrink_weights`, up to rounding. Ordinary weights pass through."""
    return {
        name: weight * state[name + SCALES_SUFFIX] if name + SCALES_SUFFIX in state else weight
        for name, weight in state.items()
        if not name.endswith(SCALES_SUFFIX)
    }
