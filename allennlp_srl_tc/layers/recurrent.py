"""Recurrent encoders that are quick on the CPU."""

from typing import Any

import torch
from allennlp.modules.seq2seq_encoders import (
    GruSeq2SeqEncoder,
    LstmSeq2SeqEncoder,
    PytorchSeq2SeqWrapper,
    Seq2SeqEncoder,
)
from overrides import overrides

from allennlp_srl_tc.layers.gru import gru_states


class _Padded(PytorchSeq2SeqWrapper):
    """Gives the packed result without packing.

    PyTorch's fused CPU kernel and its ONNX exporter need padded input. The backward direction
    would then read the padding first, so each sequence is reversed within its own length instead.
    """

    _module: Any

    @overrides(check_signature=False)
    def forward(
        self, inputs: torch.Tensor, mask: torch.BoolTensor, hidden_state: Any = None
    ) -> torch.Tensor:
        if inputs.is_cuda or self.stateful or hidden_state is not None or mask is None:
            return super().forward(inputs, mask, hidden_state)

        rnn = self._module
        rows, length = mask.shape
        positions = torch.arange(length).unsqueeze(0)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        order = (mirrored + length * torch.arange(rows).unsqueeze(1)).flatten()

        def reverse(states: torch.Tensor) -> torch.Tensor:
            return states.flatten(0, 1).index_select(0, order).view(rows, length, states.size(2))

        directions = iter(rnn.all_weights)
        for layer in range(rnn.num_layers):
            if layer:
                inputs = torch.dropout(inputs, rnn.dropout, self.training)
            outputs = [self._run(inputs, next(directions))]
            if rnn.bidirectional:
                outputs.append(reverse(self._run(reverse(inputs), next(directions))))
            inputs = torch.cat(outputs, dim=2)
        return inputs * mask.unsqueeze(2)

    def _run(self, inputs: torch.Tensor, weights: list[torch.Tensor]) -> torch.Tensor:
        """One direction of one layer."""
        is_lstm = self._module.mode == "LSTM"
        if self.training and self._module.bias and not is_lstm:
            return gru_states(inputs, weights)
        start = inputs.new_zeros(1, inputs.size(0), self._module.hidden_size)
        cells: Any = torch.lstm if is_lstm else torch.gru
        return cells(
            inputs,
            (start, start) if is_lstm else start,
            weights,
            has_biases=self._module.bias,
            num_layers=1,
            dropout=0.0,
            train=self.training,
            bidirectional=False,
            batch_first=True,
        )[0]


@Seq2SeqEncoder.register("padded_lstm")
class PaddedLstm(_Padded, LstmSeq2SeqEncoder):
    """AllenNLP's `lstm`, with the same options, weights and results.

    ```jsonnet
    encoder: { type: 'padded_lstm', input_size: 55, hidden_size: 100, bidirectional: true }
    ```

    Registered as a `Seq2SeqEncoder` with name "padded_lstm".
    """


@Seq2SeqEncoder.register("padded_gru")
class PaddedGru(_Padded, GruSeq2SeqEncoder):
    """AllenNLP's `gru`, with the same options, weights and results.

    ```jsonnet
    encoder: { type: 'padded_gru', input_size: 55, hidden_size: 90, bidirectional: true }
    ```

    Registered as a `Seq2SeqEncoder` with name "padded_gru".
    """
