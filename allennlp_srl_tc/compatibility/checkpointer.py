"""Lets `--recover` go on after a kill or a full disk at any point."""

import zipfile
from pathlib import Path
from typing import Any

import torch
from allennlp.training import Checkpointer
from allennlp.training.trainer import TrainerCheckpoint
from overrides import overrides

from srl_tc.files.storage import written_whole


@Checkpointer.register("default", exist_ok=True)
class RecoveringCheckpointer(Checkpointer):
    """AllenNLP's checkpointer, which on its own fails at a half-written checkpoint."""

    @overrides
    def load_checkpoint(self) -> TrainerCheckpoint | None:
        if self.state_is_sharded or self._serialization_dir is None:
            return super().load_checkpoint()
        while (files := self.find_latest_checkpoint()) and any(map(_is_torn, files)):
            for file in filter(Path.exists, map(Path, files)):
                file.replace(file.with_name(f"torn_{file.name}"))
        checkpoint = super().load_checkpoint()
        if checkpoint is not None and self._is_primary:
            self._mend_best_weights(*checkpoint)
        return checkpoint

    def _mend_best_weights(self, weights: dict[str, Any], state: dict[str, Any]) -> None:
        """The trainer writes `best.th` after the checkpoint, so it may be stale, torn or absent."""
        is_best = state.get("metric_tracker", {}).get("is_best_so_far")
        if is_best and state["epochs_completed"] and not state["batches_in_epoch_completed"]:
            averages = state.get("moving_average", {}).get("shadows", {})
            best = Path(self._serialization_dir) / "best.th"
            with written_whole(best) as scratch:
                torch.save(
                    {name: averages.get(name, own) for name, own in weights.items()}, scratch
                )
            state["best_model_filename"] = str(best)


def _is_torn(file: str) -> bool:
    """PyTorch writes zip files, whose directory comes last. Another format is not torn."""
    if not Path(file).exists():
        return True
    with open(file, "rb") as stream:
        return b"PK\3\4".startswith(stream.read(4)) and not zipfile.is_zipfile(stream)
