"""Narrows a trained labeler's BERT to the attention heads and neurons that its loss needs most.

This is Optimal Brain Surgeon, with the curvature of each output layer taken as the covariance of
its inputs times that of its gradients. What is kept makes up, by least squares, for what goes.
"""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import prune_linear_layer

from allennlp_srl_tc.labeling.frames import Annotated
from allennlp_srl_tc.labeling.model import SrlLabeler

_DAMPING = 0.01
# Removing a few groups at a time is much quicker, and nearly as good.
_SHARE_PER_STEP = 0.04


class Curvature:
    """Watches a linear layer while gradients flow through it."""

    def __init__(self, layer: nn.Linear) -> None:
        self._layer = layer
        # The bias is the weight of a last input that is always 1.
        self._inputs = torch.zeros(layer.in_features + 1, layer.in_features + 1)
        self._gradients = torch.zeros(layer.out_features, layer.out_features)
        layer.register_forward_hook(self._watch)

    def _watch(self, layer: nn.Linear, arguments: tuple[Tensor], output: Tensor) -> None:
        def add(gradient: Tensor) -> None:
            counted = gradient.any(dim=-1)  # Padding has no gradient.
            inputs = nn.functional.pad(arguments[0].detach()[counted], (0, 1), value=1)
            self._inputs += inputs.T @ inputs
            self._gradients += gradient[counted].T @ gradient[counted]

        if output.requires_grad:
            output.register_hook(add)

    @torch.no_grad()
    def narrowed(self, groups: int, size: int = 1) -> tuple[list[int], nn.Linear]:
        """Which `groups` runs of `size` inputs to keep, and the layer that reads those alone."""
        covariance = self._inputs.double()
        covariance += _DAMPING * covariance.diagonal().mean() * torch.eye(len(covariance))
        whole = torch.cat([self._layer.weight, self._layer.bias[:, None]], dim=1).double()
        kept = torch.arange(self._layer.in_features).view(-1, size)
        while True:
            columns = torch.cat([kept.flatten(), torch.tensor([-1])])
            inverse = torch.linalg.inv(covariance[columns][:, columns])
            weights = whole @ covariance[:, columns] @ inverse
            if len(kept) <= groups:
                break
            effects = weights.T @ self._gradients.double() @ weights
            costs = torch.linalg.solve(_blocks(inverse, size), _blocks(effects, size))
            count = max(groups, int(len(kept) * (1 - _SHARE_PER_STEP)))
            kept = kept[costs.diagonal(dim1=1, dim2=2).sum(1).topk(count).indices.sort().values]
        layer = nn.Linear(kept.numel(), len(whole))
        layer.load_state_dict({"weight": weights[:, :-1], "bias": weights[:, -1]})
        return (kept[:, 0] // size).tolist(), layer


def _blocks(matrix: Tensor, size: int) -> Tensor:
    """The squares along the diagonal, without the bias."""
    count = (len(matrix) - 1) // size
    return matrix[:-1, :-1].reshape(count, size, count, size).diagonal(0, 0, 2).permute(2, 0, 1)


def prune(model: SrlLabeler, batches: Iterable[list[Annotated]], heads: int, neurons: int) -> None:
    """Leaves each layer with this many attention heads and feed-forward neurons."""
    transformer: Any = model.words.transformer
    layers = transformer.encoder.layer
    watched = [(Curvature(n.attention.output.dense), Curvature(n.output.dense)) for n in layers]
    model.train().requires_grad_(False)
    transformer.embeddings.LayerNorm.requires_grad_(True)
    for dropout in model.modules():
        if isinstance(dropout, nn.Dropout):
            dropout.eval()
    for batch in batches:
        model(batch)["loss"].backward()

    for number, (layer, (attention, feedforward)) in enumerate(zip(layers, watched, strict=True)):
        own = layer.attention.self
        kept, mixer = attention.narrowed(heads, own.attention_head_size)
        transformer.prune_heads(
            {number: [n for n in range(own.num_attention_heads) if n not in kept]}
        )
        layer.attention.output.dense = mixer
        kept, layer.output.dense = feedforward.narrowed(neurons)
        layer.intermediate.dense = prune_linear_layer(layer.intermediate.dense, torch.tensor(kept))
    transformer.config.intermediate_size = neurons
