"""Low-rank adapters over a frozen transformer (Hu et al. 2021), quick enough to train on a CPU."""

import copy
import functools
from collections.abc import Callable
from typing import Any, TypeVar

import torch
from allennlp.common import FromParams
from allennlp.common.checks import ConfigurationError
from torch import Tensor, nn

Module = TypeVar("Module", bound=nn.Module)


class Adapters(FromParams):
    """Freezes a BERT-style transformer, and lets each linear map of its top layers learn a change.

    ```jsonnet
    backbone: { pretrained_file: 'FacebookAI/roberta-large', adapters: { rank: 32, layers: 12 } }
    ```

    # Parameters

    rank : The rank of each change.
    layers : How many of the top layers adapt. Their layer norms are trained too.
    int8 : Whether training on the CPU multiplies by the frozen weights in int8. With VNNI that is
        twice as fast as bfloat16. It uses `torch.compile`, which needs a C++ compiler.
    """

    def __init__(self, rank: int, layers: int, int8: bool = False) -> None:
        self._rank, self._layers, self._int8 = rank, layers, int8

    def attach(self, transformer: Any, stored: bool) -> None:
        """Frozen weights become buffers, which are left out of the state unless `stored`."""
        # DistilBERT has another name for its stack of layers.
        stack = getattr(transformer, "encoder", None) or getattr(transformer, "transformer", None)
        if stack is None or not hasattr(stack, "layer"):
            raise ConfigurationError("Adapters need a transformer such as BERT or RoBERTa.")
        transformer.requires_grad_(False)
        for depth, layer in enumerate(reversed(stack.layer)):
            rank = self._rank if depth < self._layers else 0
            for parent in list(layer.modules()):
                for name, child in parent.named_children():
                    if isinstance(child, nn.Linear):
                        setattr(parent, name, AdaptedLinear(child, rank, self._int8))
                    elif isinstance(child, nn.LayerNorm):
                        child.requires_grad_(bool(rank))
        for module in transformer.modules():
            for name, weight in list(module.named_parameters(recurse=False)):
                if not weight.requires_grad:
                    delattr(module, name)
                    module.register_buffer(name, weight.detach(), persistent=stored)


class AdaptedLinear(nn.Module):
    """`x (W + up down)ᵀ + b`, where only `up` and `down` are learned.

    A few channels of a pretrained transformer are far larger than the rest, and would take up all
    of int8's levels. `damping` shrinks them, and the weights grow to match (Xiao et al. 2023,
    SmoothQuant). It is measured on the first training batch.
    """

    weight: Tensor
    damping: Tensor

    def __init__(self, frozen: nn.Linear, rank: int, int8: bool) -> None:
        super().__init__()
        self.weight, self.bias = frozen.weight, frozen.bias
        self.register_buffer("damping", torch.zeros(frozen.in_features))
        self.down: Any = None
        self.up: Any = None
        if rank:
            bound = frozen.in_features**-0.5
            self.down = nn.Parameter(torch.empty(rank, frozen.in_features).uniform_(-bound, bound))
            self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))
        self._int8 = int8
        self._measured = False

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        if self.training and not self._measured:
            self._measure(rows.detach().float())
        change = None if self.up is None else rows @ self.down.T @ self.up.T
        if self._int8 and self._measured and not inputs.is_cuda:
            outputs = _Int8Product.apply(rows, change, self)
            outputs = outputs if torch.is_autocast_enabled("cpu") else outputs.float()
        else:
            outputs = nn.functional.linear(rows, self.weight, self.bias)
            outputs = outputs if change is None else outputs + change
        return outputs.view(*inputs.shape[:-1], -1)

    @torch.no_grad()
    def merged(self) -> nn.Module:
        """The same map as a scaling and one matrix, which is the form to quantize or to halve."""
        damping = self.damping.masked_fill(self.damping == 0, 1)
        weight = self.weight if self.up is None else self.weight.addmm(self.up, self.down)
        linear = nn.Linear(weight.size(1), weight.size(0), device="meta")
        linear.weight, linear.bias = nn.Parameter(weight / damping), nn.Parameter(self.bias.clone())
        return nn.Sequential(_Scale(damping), linear).eval()

    def _measure(self, rows: Tensor) -> None:
        self._measured = True
        if not self.damping.any():  # A recovered run has it already.
            sizes = rows.square().mean(0).sqrt()
            self.damping.copy_((sizes / sizes.mean().clamp_min(1e-9)).clamp_min(1).rsqrt())

    @functools.cached_property
    def forward_weights(self) -> tuple[Tensor, Tensor]:
        return _quantize(self.weight, 1 / self.damping)

    @functools.cached_property
    def backward_weights(self) -> tuple[Tensor, Tensor]:
        return _quantize(self.weight.T.contiguous(), torch.ones(()))


class _Scale(nn.Module):
    def __init__(self, factors: Tensor) -> None:
        super().__init__()
        self.factors = nn.Parameter(factors)

    def forward(self, inputs: Tensor) -> Tensor:
        return inputs * self.factors


class _Int8Product(torch.autograd.Function):
    """The frozen product plus `change`. Its gradient is an int8 product as well."""

    @staticmethod
    def forward(context: Any, rows: Tensor, change: Tensor | None, layer: Any) -> Tensor:
        context.layer = layer
        added = () if change is None else (change.detach(),)
        return _product(rows.detach(), layer.damping, layer.forward_weights, layer.bias, *added)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        for_rows, for_change, _ = context.needs_input_grad
        passed = None
        if for_rows:
            weights = context.layer.backward_weights
            passed = _product(gradient.contiguous(), torch.ones(gradient.size(1)), weights)
        return passed, gradient if for_change else None, None


def _product(
    rows: Tensor, factors: Tensor, weights: tuple[Tensor, Tensor], *added: Tensor
) -> Tensor:
    with torch.autocast("cpu", enabled=False):
        levels, steps = _fused(_quantize)(rows, factors)
        return _fused(_rescale)(torch._int_mm(levels, weights[0].T), steps, weights[1], *added)


def _quantize(rows: Tensor, factors: Tensor) -> tuple[Tensor, Tensor]:
    """Each row as int8, and the size of its step."""
    rows = rows.float() * factors
    steps = rows.abs().amax(dim=1).clamp_min(1e-30) / 127
    return (rows * steps.reciprocal().unsqueeze(1)).round().to(torch.int8), steps


def _rescale(sums: Tensor, row_steps: Tensor, column_steps: Tensor, *added: Tensor) -> Tensor:
    return sum(added, sums * row_steps.unsqueeze(1) * column_steps).bfloat16()


@functools.cache
def _fused(function: Callable[..., Any]) -> Callable[..., Any]:
    """One pass over memory. Run step by step, these would cost most of what int8 saves."""
    return torch.compile(function, dynamic=True)


def merged_copy(model: Module) -> Module:
    """A copy for inference, in which each adapted map has its plain form."""
    plain = {id(part): part.merged() for part in model.modules() if isinstance(part, AdaptedLinear)}
    return copy.deepcopy(model, plain)
