"""ESIM for words with role tags."""

from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward
from allennlp.nn import Activation
from allennlp_models.pair_classification.models.esim import ESIM
from overrides import overrides

from allennlp_srl_tc.layers.pair_embedding import embed_pair
from allennlp_srl_tc.layers.precision import bfloat16_if, keep_float32


@Model.register("srl_esim")
class SrlEsim(ESIM):
    """allennlp-models' ESIM, whose output also names its `probabilities`.

    As in the paper, roles enter through the `text_field_embedder` alone.

    ```jsonnet
    (import 'training_configs/snli/esim_small.jsonnet') { srl_dim:: 10 }
    ```

    Registered as a `Model` with name "srl_esim".

    # Parameters

    output_logit : By default a linear layer with an output for each label in the vocabulary.
    mixed_precision : Whether to compute in bfloat16, where the hardware has it.
    """

    default_predictor = "srl_esim"

    def __init__(
        self,
        vocab: Vocabulary,
        output_feedforward: FeedForward,
        output_logit: Optional[FeedForward] = None,
        mixed_precision: bool = False,
        **kwargs: Any,
    ) -> None:
        if output_logit is None:
            sizes = output_feedforward.get_output_dim(), 1, vocab.get_vocab_size("labels")
            output_logit = FeedForward(*sizes, Activation.by_name("linear")())
        super().__init__(
            vocab, output_feedforward=output_feedforward, output_logit=output_logit, **kwargs
        )
        keep_float32(self)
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
