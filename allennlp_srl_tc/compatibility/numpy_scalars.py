"""`--recover` cannot read AllenNLP's own checkpoints on current PyTorch."""

from typing import Any

import numpy
import torch

from allennlp_srl_tc.compatibility.versions import OLD_TORCH


def _allow_numpy_scalars_in_checkpoints() -> None:
    """Trainer states hold metrics as numpy scalars, which `torch.load` refuses by default."""
    rebuild_scalar: Any = numpy.float64().__reduce__()[0]
    dtypes = [type(numpy.dtype(name)) for name in ("float32", "float64", "int32", "int64", "bool")]
    torch.serialization.add_safe_globals([rebuild_scalar, numpy.dtype, *dtypes])


if not OLD_TORCH:
    _allow_numpy_scalars_in_checkpoints()
