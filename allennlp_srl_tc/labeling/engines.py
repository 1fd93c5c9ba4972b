"""Engines that hold a PyTorch model, and so can use a GPU."""

import hashlib
import os
from typing import Any

import torch

from allennlp_srl_tc.labeling.export import export_of
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.network import torch_runner
from allennlp_srl_tc.layers.adapters import merged_copy
from allennlp_srl_tc.layers.devices import current_gpu, resolve_device
from srl_tc.labeler.engine import Engine, OnePassEngine
from srl_tc.labeler.exports import cache_export, cached_export, onnx_runner
from srl_tc.labeler.hardware import CPU, device_name
from srl_tc.labeler.pipeline import STAGES, Runner


class TorchEngine(Engine):
    """Chooses a device in each process, since one that was forked cannot use its parent's GPU."""

    def use_device(self, device: str | int) -> None:
        self._device = device_name(device)
        self._chosen: dict[int, str] = {}
        # A loader's workers are new processes, which do not know their rank's GPU.
        self._own_gpu = current_gpu()

    @property
    def arithmetic(self) -> str:
        on_gpu = f"cuda{torch.version.cuda}-{torch.__version__}"
        return super().arithmetic if self.device == CPU else on_gpu

    def choose_device(self) -> str:
        process = os.getpid()
        if process not in self._chosen:
            if process != self._loading_process:
                torch.set_num_threads(1)  # The OpenMP threads of a parent would hang its child.
            self._chosen[process] = str(resolve_device(self._device, self._own_gpu))
        return self._chosen[process]

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_chosen": {}}


class ModelEngine(TorchEngine, OnePassEngine):
    """Runs an `srl_labeler`: in float16 on a GPU, or through its export on the CPU."""

    def __init__(self, model: SrlLabeler, device: str | int) -> None:
        super().__init__(model.wordpieces, model.lexicon, model.tag_set)
        self.use_device(device)
        self.model = model.eval()

    def _stages(self, device: str) -> list[Runner]:
        if device == CPU:
            key = _identify(self.model)
            export = cached_export(key) or cache_export(key, export_of(self.model))
            return [onnx_runner(export[f"{stage}.onnx"]) for stage in STAGES]
        model = merged_copy(self.model).to(device)
        model.words.transformer.half()
        return [torch.inference_mode()(torch_runner(getattr(model, stage))) for stage in STAGES]


def _identify(model: torch.nn.Module) -> str:
    identity = hashlib.sha256(f"{model} {torch.__version__}".encode())
    for weight in (*model.parameters(), *model.buffers()):
        identity.update(weight.detach().numpy().tobytes())
    return identity.hexdigest()[:24]
