"""The set of all events, and vectors for them: r = e_f + W_e r_e + W_s r_s."""

from collections.abc import Collection
from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from torch import Tensor, nn

from allennlp_srl_tc.events.event import ENTITY_TYPES, MARKER_PREFIX, SENTIMENTS, Entity, Event
from allennlp_srl_tc.fes.indexing import COMBINATIONS, FRAMES, PAIRS, UNKNOWN_FRAME, UNKNOWN_MARKER

ASPECTS = ("frames", "entities", "sentiment")


class EventSpace(nn.Module):
    """Every frame with every combination, and every marker alone, in the aspects that are kept.

    Its tables follow from the vocabulary, so they are not saved with the weights.
    """

    is_marker: Tensor
    markers: Tensor
    features: Tensor
    pairs: Tensor
    _frame_numbers: Tensor
    _combination_numbers: Tensor

    def __init__(self, vocab: Vocabulary, aspects: Collection[str]) -> None:
        super().__init__()
        if not aspects or not set(aspects) <= set(ASPECTS):
            raise ConfigurationError(f"Expected aspects among {ASPECTS}, got {aspects}.")
        self.has_frames = "frames" in aspects
        numbers = vocab.get_token_to_index_vocabulary(FRAMES)
        names = [MARKER_PREFIX + "?", "?", *sorted(numbers, key=numbers.__getitem__)[2:]]
        is_marker = torch.tensor([name.startswith(MARKER_PREFIX) for name in names])
        self.marks: list[bool] = is_marker.tolist()  # By the numbers of `index_events`.
        merged = torch.where(is_marker, UNKNOWN_MARKER, UNKNOWN_FRAME)
        self.names = names if self.has_frames else names[:2]

        kept: list[Any] = [
            (
                *(entities if "entities" in aspects else (None, None)),
                sentiments if "sentiment" in aspects else (),
            )
            for *entities, sentiments in COMBINATIONS
        ]
        distinct = {entry: number for number, entry in enumerate(dict.fromkeys(kept))}
        self._combinations = list(distinct)
        for name, table in {
            "is_marker": is_marker[: len(self.names)],
            "markers": is_marker[: len(self.names)].nonzero()[:, 0],
            "features": torch.tensor([_features(*entry) for entry in distinct]).float(),
            "_frame_numbers": torch.arange(len(names)) if self.has_frames else merged,
            "_combination_numbers": torch.tensor([distinct[entry] for entry in kept]),
        }.items():
            self.register_buffer(name, table, persistent=False)

        entries = (token.rpartition(" ") for token in vocab.get_token_to_index_vocabulary(PAIRS))
        seen = [(numbers[frame], int(number)) for frame, _, number in entries if frame in numbers]
        keys = self.keys(*self.reduce(*torch.tensor(seen, dtype=torch.long).view(-1, 2).T))
        self.register_buffer("pairs", keys.unique(), persistent=False)

    def reduce(self, frames: Tensor, combinations: Tensor) -> tuple[Tensor, Tensor]:
        """From the numbers of `index_events` to those of this space."""
        return self._frame_numbers[frames], self._combination_numbers[combinations]

    def keys(self, frames: Tensor, combinations: Tensor) -> Tensor:
        """Positions in the flattened table of (frames, combinations)."""
        return frames * len(self.features) + combinations

    def event(self, key: int) -> Event:
        frame, combination = divmod(key, len(self.features))
        event = Event((self.names[frame],))
        return event if event.is_marker else Event(event.parts, *self._combinations[combination])


class EventVectors(nn.Module):
    """A frame's vector plus a linear map of its entities and sentiment, which a marker lacks."""

    def __init__(self, space: EventSpace, width: int) -> None:
        super().__init__()
        self.frames = nn.Parameter(0.1 * torch.randn(len(space.names), width))
        # W_e and W_s, one above the other.
        self.aspects = nn.Parameter(0.1 * torch.randn(space.features.size(1), width))

    def forward(self, space: EventSpace, frames: Tensor, combinations: Tensor) -> Tensor:
        features = space.features[combinations] * ~space.is_marker[frames, None]
        return self.frames.index_select(0, frames) + features @ self.aspects


def _features(
    subject: Entity | None, direct_object: Entity | None, sentiments: tuple[str, ...]
) -> list[bool]:
    """The paper's r_e (12 numbers) and r_s (6)."""
    features = []
    for entity in (subject, direct_object):
        features += [entity is not None and entity.type == kind for kind in ENTITY_TYPES]
        features.append(entity is not None and entity.new)
    return features + [own == name for own in sentiments or ("", "") for name in SENTIMENTS]
