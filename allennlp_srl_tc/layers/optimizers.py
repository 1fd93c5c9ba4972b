"""An optimizer whose step costs little beside a small model's."""

from typing import Any

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups

from allennlp_srl_tc.compatibility.versions import OLD_TORCH


@Optimizer.register("fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    """AdamW in one pass over each weight. With the default `weight_decay` it is Adam.

    ```jsonnet
    optimizer: { type: 'fused_adamw', lr: 0.001 }
    ```

    Registered as an `Optimizer` with name "fused_adamw".
    """

    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        parameter_groups: list[tuple[list[str], dict[str, Any]]] = None,  # type: ignore[assignment]
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.0,
    ) -> None:
        groups = make_parameter_groups(model_parameters, parameter_groups)
        fused: dict[str, Any] = {} if OLD_TORCH else {"fused": True}
        super().__init__(groups, lr=lr, betas=betas, eps=eps, weight_decay=weight_decay, **fused)
