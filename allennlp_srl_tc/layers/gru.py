"""A GRU for training on the CPU, where PyTorch has no fused kernel for one."""

from typing import Any

import torch
from torch import Tensor, nn


def gru_states(inputs: Tensor, weights: list[Tensor]) -> Tensor:
    """One direction of one layer of `torch.nn.GRU`, from a zero state and with the batch first."""
    input_weights, state_weights, input_bias, state_bias = weights
    gates = nn.functional.linear(inputs.transpose(0, 1).contiguous(), input_weights, input_bias)
    states = _Recurrence.apply(gates.to(state_weights.dtype), state_weights, state_bias)
    return states.transpose(0, 1)


class _Recurrence(torch.autograd.Function):
    """Autograd would take some thirty small operations to go back one step. This takes four, and
    does all else for the whole sequence at once."""

    @staticmethod
    def forward(context: Any, from_inputs: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
        (length, rows, _), size = from_inputs.shape, weights.size(1)
        states = from_inputs.new_zeros(length + 1, rows, size)
        from_states = torch.empty_like(from_inputs)
        gates = from_inputs[..., : 2 * size].clone(memory_format=torch.contiguous_format)
        news = from_inputs[..., 2 * size :].clone(memory_format=torch.contiguous_format)
        transposed = weights.T.contiguous()
        steps = states[:-1], states[1:], from_states, gates, news
        for before, after, from_state, gate, new in zip(*steps, strict=True):
            torch.addmm(bias, before, transposed, out=from_state)
            reset, keep = gate.add_(from_state[:, : 2 * size]).sigmoid_().chunk(2, dim=1)
            new.addcmul_(reset, from_state[:, 2 * size :]).tanh_()
            torch.lerp(new, before, keep, out=after)
        context.save_for_backward(weights, states, from_states[..., 2 * size :], gates, news)
        return states[1:]

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        weights, states, before_reset, gates, news = context.saved_tensors
        (reset, keep), before = gates.chunk(2, dim=2), states[:-1]
        tanh, sigmoid = torch.ops.aten.tanh_backward, torch.ops.aten.sigmoid_backward
        # How each state changes with the three parts of its step's product.
        by_new = tanh(1 - keep, news)
        parts = sigmoid(by_new * before_reset, reset), sigmoid(before - news, keep), by_new * reset
        for_parts = torch.stack(parts, dim=2)
        for_states = gradient.clone(memory_format=torch.contiguous_format)
        steps, passed = [*zip(for_states, for_parts, keep, strict=True)], 0
        for for_state, for_part, kept in reversed(steps):
            for_part.mul_(for_state.add_(passed).unsqueeze(1))
            passed = (for_state * kept).addmm_(for_part.flatten(1), weights)
        flat = for_parts.flatten(2).flatten(0, 1)
        for_weights, for_bias = flat.T @ before.flatten(0, 1), flat.sum(0)
        torch.mul(for_states, by_new, out=for_parts[:, :, 2])  # The inputs' share is not reset.
        return for_parts.flatten(2), for_weights, for_bias
