"""ESIM for words with role tags."""

from typing import Any

from allennlp.models import Model
from allennlp_models.pair_classification.models.esim import ESIM
from overrides import overrides


@Model.register("srl_esim")
class SrlEsim(ESIM):
    """allennlp-models' ESIM, whose output also names its `probabilities`.

    As in the paper, roles enter through the `text_field_embedder` alone.

    Registered as a `Model` with name "srl_esim".
    """

    default_predictor = "srl_esim"

    @overrides(check_signature=False)
    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        labels = self.vocab.get_index_to_token_vocabulary("labels")
        output_dict["probabilities"] = [
            {labels.get(number, str(number)): value for number, value in enumerate(row)}
            for row in output_dict["label_probs"].tolist()
        ]
        return super().make_output_human_readable(output_dict)
