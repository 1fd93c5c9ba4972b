"""The one-pass network, in three stages, since what the first finds decides the others' input.

These modules and those of `senses.py` are its only definition: training runs them, and an export
is traced from them.
"""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn

from allennlp_srl_tc.labeling.frame_files import NUMBERED_ROLES
from allennlp_srl_tc.labeling.packing import PACKABLE_MODELS, run_packed
from allennlp_srl_tc.layers.precision import bfloat16_if
from srl_tc.frames.frame import KINDS, PREDICATE_ROLE
from srl_tc.labeler.described_lexicon import HINTS
from srl_tc.labeler.pipeline import Array, Runner

_FARTHEST_DISTANCE = 16


def pick(states: Tensor, rows: Tensor, positions: Tensor) -> Tensor:
    """`states[rows, positions]`, in the form that is quick both backwards and in ONNX."""
    return nn.functional.embedding(rows * states.size(1) + positions, states.flatten(0, 1))


class WordStage(nn.Module):
    """Encodes each sentence once, and scores each word as no predicate or as one of `KINDS`."""

    def __init__(
        self, transformer: Any, encoder: Seq2SeqEncoder | None, dropout: float, hinted: bool
    ) -> None:
        super().__init__()
        self.transformer = transformer
        self.encoder = encoder
        self.dropout = nn.Dropout(dropout)
        self.width = transformer.config.hidden_size + (encoder.get_output_dim() if encoder else 0)
        self.kinds = nn.Linear(self.width, 1 + len(KINDS))
        self.hints = nn.Embedding(HINTS, transformer.config.hidden_size) if hinted else None
        if self.hints is not None:
            nn.init.normal_(self.hints.weight, std=0.1)

    def forward(
        self,
        piece_ids: Tensor,
        piece_mask: Tensor,
        first: Tensor,
        last: Tensor,
        word_mask: Tensor,
        hints: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """Returns states (sentences, words, width) and scores (sentences, words, 1 + kinds)."""
        pieces = self._encode_pieces(piece_ids, piece_mask)
        rows = torch.arange(pieces.size(0), device=pieces.device).unsqueeze(1)
        # The last piece holds the inflection.
        states = self.dropout((pick(pieces, rows, first) + pick(pieces, rows, last)) / 2)
        if self.hints is not None:
            states = states + self.hints(hints)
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

    ban: Tensor

    def __init__(
        self,
        width: int,
        encoder: Seq2SeqEncoder,
        tags: Sequence[str],
        dropout: float,
        slot_width: int,
    ) -> None:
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
        self.tags = nn.Linear(encoder.get_output_dim(), len(tags))
        ban = torch.tensor([-1e4 * (tag == f"B-{PREDICATE_ROLE}") for tag in tags])
        self.register_buffer("ban", ban, persistent=False)
        self.slots = (
            _Slots(slot_width, inner, encoder.get_output_dim(), tags) if slot_width else None
        )

    def forward(
        self, states: Tensor, word_mask: Tensor, rows: Tensor, predicates: Tensor, slots: Tensor
    ) -> tuple[Tensor, ...]:
        """`rows` and `predicates` locate each predicate, and `slots` are from the sense stage.

        Returns scores (predicates, words, tags). Outside training it adds the decoder's `summary`,
        so that a GPU's host need not read every score.
        """
        predicate = pick(states, rows, predicates).unsqueeze(1)
        distances = torch.arange(states.size(1), device=states.device) - predicates.unsqueeze(1)
        distances = distances.clamp(-_FARTHEST_DISTANCE, _FARTHEST_DISTANCE) + _FARTHEST_DISTANCE
        shift = self.shift(predicate)
        if self.slots is not None:
            shift = shift + self.slots.summary(slots.flatten(1)).unsqueeze(1)
        pairs = self.word(states).index_select(0, rows) * (1 + self.gate(predicate))
        pairs = self.norm(pairs + shift + self.distance(distances))
        encoded = self.dropout(self.encoder(pairs, word_mask.index_select(0, rows)))
        scores = self.tags(encoded)
        if self.slots is not None:
            scores = scores + self.slots(encoded, slots)
        if self.training:
            return (scores,)
        allowed = scores + self.ban
        return scores, allowed.argmax(2), (allowed - allowed.log_softmax(2))[:, :, 0]


class _Slots(nn.Module):
    """Scores how well each word fills what `ARG0` to `ARG5` mean for this predicate."""

    tags_of_roles: Tensor

    def __init__(self, width: int, inner: int, encoded: int, tags: Sequence[str]) -> None:
        super().__init__()
        self.summary = nn.Linear(NUMBERED_ROLES * width, inner)
        self.filler = nn.Linear(encoded, width)
        owned = [[tag.endswith(f"ARG{n}") for tag in tags] for n in range(NUMBERED_ROLES)]
        self.register_buffer("tags_of_roles", torch.tensor(owned) / width**0.5, persistent=False)

    def forward(self, encoded: Tensor, slots: Tensor) -> Tensor:
        return self.filler(encoded) @ slots.transpose(1, 2) @ self.tags_of_roles


def torch_runner(module: torch.nn.Module) -> Runner:
    """Runs on the module's device, where the outputs stay."""

    def run(*arrays: Array) -> Sequence[Array]:
        device = next(module.parameters()).device
        return module(*(torch.as_tensor(array, device=device) for array in arrays))

    return run
