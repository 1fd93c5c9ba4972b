"""Files that travel inside a model archive, and the archive's format version.

They live in a hidden folder under `vocabulary/`. AllenNLP archives that folder whole, whatever the
config says and after Ctrl-C too, and skips hidden names when it reads the vocabulary back.
`include_in_archive` offers neither guarantee.
"""

import json
from os import PathLike
from pathlib import Path

import torch
from allennlp.common.checks import ConfigurationError

from allennlp_srl_tc.runtime.storage import text_digest, written_whole

FORMAT_VERSION = 1
_SCALES_SUFFIX = ".row_scales"
_LARGE_MATRIX = 30_000
# Without VNNI, x86 adds pairs of int8 products in 16 bits. Weights of 7 bits cannot overflow that.
WEIGHT_LEVELS = 63

State = dict[str, torch.Tensor]


def carried_folder(serialization_dir: str | PathLike[str]) -> Path:
    """The folder of carried files: stamped if the run is new, checked if it is being loaded."""
    folder = Path(serialization_dir) / "vocabulary" / ".srl_tc"
    stamp = folder / "format.json"
    if not stamp.exists():
        with written_whole(stamp) as scratch:
            scratch.write_text(json.dumps({"format_version": FORMAT_VERSION}))
    version = json.loads(stamp.read_text())["format_version"]
    if version > FORMAT_VERSION:
        raise ConfigurationError(
            f"This archive has format version {version}, but this release reads up to "
            f"{FORMAT_VERSION}. Upgrade allennlp_srl_tc."
        )
    return folder


def carried_copy(serialization_dir: str | PathLike[str], kind: str, name: str, suffix: str) -> Path:
    """Where the copy of what a config names is kept. Overriding that name finds no copy."""
    key = text_digest(name)
    return carried_folder(serialization_dir) / f"{kind}-{key}{suffix}"


def shrink_weights(state: State) -> State:
    """Large matrices as int8 with a scale per row, and the rest as float16."""
    shrunk = {}
    for name, weight in state.items():
        if weight.dim() == 2 and weight.numel() > _LARGE_MATRIX:
            # On the levels of the CPU runtime, its own rounding then loses nothing more.
            levels = WEIGHT_LEVELS if "encoder.layer" in name and name.endswith("weight") else 127
            scales = weight.abs().amax(dim=1, keepdim=True).clamp_min(1e-12) / levels
            shrunk[name] = (weight / scales).round().to(torch.int8)
            shrunk[name + _SCALES_SUFFIX] = scales
        else:
            shrunk[name] = weight.half() if weight.is_floating_point() else weight
    return shrunk


def expand_weights(state: State) -> State:
    """The inverse of `shrink_weights`, up to rounding. Ordinary weights pass through."""
    return {
        name: weight * state[name + _SCALES_SUFFIX] if name + _SCALES_SUFFIX in state else weight
        for name, weight in state.items()
        if not name.endswith(_SCALES_SUFFIX)
    }
