"""Starts a model from an archive, which the archive that it trains into does not need."""

from typing import Any

import torch
from allennlp.models import Model

from allennlp_srl_tc.archives.checks import opened_archive
from allennlp_srl_tc.compatibility.versions import OLD_TORCH
from srl_tc.files.errors import error_at
from srl_tc.files.models import weights_file
from srl_tc.files.paths import PathLike


def start_from(archive: PathLike, model: Model) -> None:
    """Copies every weight that the model learns. Its vocabulary must be the archive's."""
    with opened_archive(archive) as (folder, _):
        guard: dict[str, Any] = {} if OLD_TORCH else {"weights_only": True}
        weights = torch.load(weights_file(folder), map_location="cpu", **guard)
    for name, own in model.named_parameters():
        if name not in weights or weights[name].shape != own.shape:
            cause = "give the model the settings and the vocabulary of that archive"
            raise error_at(archive, None, f"has no {name} of shape {list(own.shape)}; {cause}")
    model.load_state_dict(weights, strict=False)
