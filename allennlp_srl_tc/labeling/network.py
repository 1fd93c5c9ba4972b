"""The one-pass network, in three stages, since what the first finds decides the others' input.

These modules are its only definition: training runs them, and the CPU runtime is traced from them.
"""

from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from allennlp_srl_tc.labeling.frames import KINDS
from allennlp_srl_tc.labeling.packing import PACKABLE_MODELS, run_packed
from allennlp_srl_tc.runtime.devices import bfloat16_if

_FARTHEST_DISTANCE = 16
_SENSE_WIDTH = 64


def _pick(states: Tensor, rows: Tensor, positions: Tensor) -> Tensor:
    """`states[rows, positions]`, in the form that is quick both backwards and in ONNX."""
    return nn.functional.embedding(rows * states.size(1) + positions, states.flatten(0, 1))


class WordStage(nn.Module):
    """Encodes each sentence once, and scores each word as no predicate or as one of `KINDS`."""

    def __init__(self, transformer: Any, encoder: Seq2SeqEncoder | None, dropout: float) -> None:
        super().__init__()
        self.transformer = transformer
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self.width = transformer.config.hidden_size + (encoder.get_output_dim() if encoder else 0)
        self.kinds = nn.Linear(self.width, 1 + len(KINDS))

    def forward(
        self, piece_ids: Tensor, piece_mask: Tensor, first: Tensor, last: Tensor, word_mask: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Returns states (sentences, words, width) and scores (sentences, words, 1 + kinds)."""
        pieces = self._encode_pieces(piece_ids, piece_mask)
        rows = torch.arange(pieces.size(0), device=pieces.device).unsqueeze(1)
        # The last piece holds the inflection.
        states = self.dropout((_pick(pieces, rows, first) + _pick(pieces, rows, last)) / 2)
        if self.encoder is not None:
            states = torch.cat([states, self.dropout(self.encoder(states, word_mask))], dim=2)
        return states, self.kinds(states)

    def _encode_pieces(self, ids: Tensor, mask: Tensor) -> Tensor:
        packable = self.transformer.config.model_type in PACKABLE_MODELS
        with bfloat16_if(self.training, ids.device):
            if self.training and packable and not ids.is_cuda:
                return run_packed(self.transformer, ids, mask).float()
            return self.transformer(input_ids=ids, attention_mask=mask.long())[0].float()


class RoleStage(nn.Module):
    """Scores the tags of every word, once for each predicate."""

    def __init__(self, width: int, encoder: Seq2SeqEncoder, tags: int, dropout: float) -> None:
        super().__init__()
        inner = encoder.get_input_dim()
        self.word = nn.Linear(width, inner)
        self.gate = nn.Linear(width, inner)
        self.shift = nn.Linear(width, inner)
        self.distance = nn.Embedding(2 * _FARTHEST_DISTANCE + 1, inner)
        nn.init.normal_(self.distance.weight, std=0.3)
        self.norm = nn.LayerNorm(inner)
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self.tags = nn.Linear(encoder.get_output_dim(), tags)

    def forward(
        self, states: Tensor, word_mask: Tensor, rows: Tensor, predicates: Tensor
    ) -> tuple[Tensor]:
        """`rows` and `predicates` locate each predicate. Returns (predicates, words, tags)."""
        predicate = _pick(states, rows, predicates).unsqueeze(1)
        distances = torch.arange(states.size(1), device=states.device) - predicates.unsqueeze(1)
        distances = distances.clamp(-_FARTHEST_DISTANCE, _FARTHEST_DISTANCE) + _FARTHEST_DISTANCE
        pairs = self.word(states).index_select(0, rows) * (1 + self.gate(predicate))
        pairs = self.norm(pairs + self.shift(predicate) + self.distance(distances))
        encoded = self.encoder(pairs, word_mask.index_select(0, rows))
        return (self.tags(self.dropout(encoded)),)


class SenseStage(nn.Module):
    """Scores the rolesets that each predicate's word allows."""

    def __init__(self, width: int, senses: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, _SENSE_WIDTH)
        self.senses = nn.Embedding(max(senses, 1), _SENSE_WIDTH)
        nn.init.zeros_(self.senses.weight)  # Rolesets never seen tie, and the first one wins.

    def forward(
        self, states: Tensor, rows: Tensor, predicates: Tensor, candidates: Tensor
    ) -> tuple[Tensor]:
        """Returns a score for each entry of `candidates`, which is (predicates, candidates)."""
        query = self.query(_pick(states, rows, predicates))
        return ((self.senses(candidates) * query.unsqueeze(1)).sum(dim=2),)
