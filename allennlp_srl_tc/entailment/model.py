"""ESIM for words with role tags."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors
from allennlp.models import Model
from allennlp_models.pair_classification.models.esim import ESIM
from overrides import overrides

from allennlp_srl_tc.encoding.pairs import embed_pair
from allennlp_srl_tc.runtime.devices import bfloat16_if


@Model.register("srl_esim")
class SrlEsim(ESIM):
    """allennlp-models' ESIM, whose output also names its `probabilities`.

    As in the paper, roles enter through the `text_field_embedder` alone.

    Registered as a `Model` with name "srl_esim".

    # Parameters

    mixed_precision : Whether to compute in bfloat16, where the hardware has it.
    """

    default_predictor = "srl_esim"

    def __init__(self, *args: Any, mixed_precision: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._mixed_precision = mixed_precision
        self._matrix_attention.register_forward_hook(_above_padding)

    @overrides(check_signature=False)
    def forward(
        self,
        premise: TextFieldTensors,
        hypothesis: TextFieldTensors,
        label: Any = None,
        metadata: Any = None,
    ) -> dict[str, torch.Tensor]:
        with bfloat16_if(self._mixed_precision, next(self.parameters()).device):
            texts = embed_pair(self._text_field_embedder, premise, hypothesis)
            output = super().forward(*texts, label, metadata)
        return {name: tensor.float() for name, tensor in output.items()}

    @overrides(check_signature=False)
    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        labels = self.vocab.get_index_to_token_vocabulary("labels")
        output_dict["probabilities"] = [
            {labels.get(number, str(number)): value for number, value in enumerate(row)}
            for row in output_dict["label_probs"].tolist()
        ]
        return super().make_output_human_readable(output_dict)


def _above_padding(module: Any, inputs: Any, scores: torch.Tensor) -> torch.Tensor:
    """ESIM's softmax scores padding as zero, which would swamp scores far below that."""
    return scores - scores.detach().amin(dim=(1, 2), keepdim=True).clamp_max(0)
