"""ESIM for words with role tags."""

from typing import Any, Optional

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import FeedForward
from allennlp.nn import Activation
from allennlp_models.pair_classification.models.esim import ESIM
from overrides import overrides

from allennlp_srl_tc.alignment.claims import FRAME_MATCHES
from allennlp_srl_tc.archives.starting import start_from
from allennlp_srl_tc.layers.pair_embedding import embed_pair
from allennlp_srl_tc.layers.precision import bfloat16_if, keep_float32

_FRAME_HIDDEN = 32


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
    frame_matches : Whether a small network adds its own scores, from how far the premise asserts
        each frame of the hypothesis. It needs the reader's option of this name.
    pretrained_file : The archive of a model with the same settings to start from.
    """

    default_predictor = "srl_esim"

    def __init__(
        self,
        vocab: Vocabulary,
        output_feedforward: FeedForward,
        output_logit: Optional[FeedForward] = None,
        mixed_precision: bool = False,
        frame_matches: bool = False,
        pretrained_file: str | None = None,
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
        self._frame_scores = None
        if frame_matches:
            activations = [Activation.by_name(name)() for name in ("relu", "linear")]
            widths = [_FRAME_HIDDEN, output_logit.get_output_dim()]
            self._frame_scores = FeedForward(FRAME_MATCHES, 2, widths, activations)
        if pretrained_file is not None:
            start_from(pretrained_file, self)

    @overrides(check_signature=False)
    def forward(
        self,
        premise: TextFieldTensors,
        hypothesis: TextFieldTensors,
        label: Any = None,
        metadata: Any = None,
        frame_matches: torch.Tensor | None = None,
    ) -> dict[str, torch.Tensor]:
        with bfloat16_if(self._mixed_precision, next(self.parameters()).device):
            texts = embed_pair(self._text_field_embedder, premise, hypothesis)
            logits = super().forward(*texts, metadata=metadata)["label_logits"].float()
        # The frames' scores are also trained alone, or the words would leave them nothing to learn.
        trained = []
        if self._frame_scores is not None:
            if frame_matches is None:
                raise ConfigurationError(
                    "The model has frame_matches, so its reader needs them too."
                )
            own = self._frame_scores(frame_matches).float()
            logits, trained = logits + own, [own] * self.training
        output = {"label_logits": logits, "label_probs": logits.softmax(dim=1)}
        if label is not None:
            output["loss"] = sum(self._loss(scores, label) for scores in (logits, *trained))
            self._accuracy(logits, label)
        return output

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
