"""Runs a transformer on sentences laid end to end, so that training spends little on padding."""

from typing import Any

import numpy
import torch
from torch import Tensor

# The models known to take explicit positions and a mask for each pair of pieces.
PACKABLE_MODELS = ("bert", "roberta", "xlm-roberta")
# Wider rows leave smaller gaps, but attention grows with the square of the width.
_ROW_PIECES = 128


def run_packed(transformer: Any, piece_ids: Tensor, piece_mask: Tensor) -> Tensor:
    """What the transformer gives each real piece in the padded batch."""
    lengths = piece_mask.sum(dim=1).numpy()
    rows, starts, shape = _arrange(lengths)
    positions = torch.arange(piece_ids.size(1)).expand_as(piece_ids)
    places = (torch.as_tensor(rows * shape[1] + starts).unsqueeze(1) + positions) * piece_mask

    def packed(values: Tensor) -> Tensor:
        empty = values.new_zeros(shape[0] * shape[1])
        return empty.index_put((places[piece_mask],), values[piece_mask]).view(shape)

    owners = packed(torch.arange(1, len(lengths) + 1).unsqueeze(1).expand_as(piece_ids))
    # RoBERTa counts positions from its padding id.
    first_position = getattr(transformer.embeddings, "padding_idx", -1) + 1
    states = transformer(
        input_ids=packed(piece_ids),
        position_ids=packed(positions) + first_position,
        token_type_ids=torch.zeros_like(owners),
        attention_mask=(owners.unsqueeze(1) == owners.unsqueeze(2)).long(),
    )[0]
    return torch.nn.functional.embedding(places, states.flatten(0, 1))


def _arrange(lengths: numpy.ndarray) -> tuple[numpy.ndarray, numpy.ndarray, tuple[int, int]]:
    """Each sentence's row and first column, and the shape of the whole."""
    count = max(1, int(lengths.sum()) // max(_ROW_PIECES, int(lengths.max())))
    filled = numpy.zeros(count, numpy.int64)
    rows, starts = numpy.zeros_like(lengths), numpy.zeros_like(lengths)
    for sentence in numpy.argsort(-lengths):  # The longest one left goes into the emptiest row.
        row = filled.argmin()
        rows[sentence], starts[sentence] = row, filled[row]
        filled[row] += lengths[sentence]
    return rows, starts, (count, int(filled.max()))
