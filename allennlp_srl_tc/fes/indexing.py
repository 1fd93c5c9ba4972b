"""Events as numbers: a frame, a combination of entities and sentiments, and words."""

import itertools
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy
import torch
from allennlp.data import Vocabulary
from allennlp.data.fields import MetadataField
from overrides import overrides
from torch import Tensor

from allennlp_srl_tc.events.event import ENTITY_TYPES, SENTIMENTS, Entity, Event

FRAMES, PAIRS, WORDS = "fes_frames", "fes_events", "fes_words"
# The padding entry of the namespace serves for markers that it lacks.
UNKNOWN_MARKER, UNKNOWN_FRAME = 0, 1

_ENTITIES = (None, *(Entity(kind, new) for kind in ENTITY_TYPES for new in (False, True)))
# Every subject, object and pair of sentiments. Archives rely on this order.
COMBINATIONS = tuple(
    itertools.product(_ENTITIES, _ENTITIES, itertools.product(SENTIMENTS, repeat=2))
)
_COMBINATION_NUMBERS = {
    (subject and subject[:2], direct_object and direct_object[:2], sentiments): number
    for number, (subject, direct_object, sentiments) in enumerate(COMBINATIONS)
}
_LAST_COUNTED_SENTENCE = 7
PLACES = 2 * (_LAST_COUNTED_SENTENCE + 1)


class Indexed(NamedTuple):
    """An event. `place` tells its sentence's number, and whether it is that sentence's last."""

    frame: int
    combination: int
    place: int = 1
    words: tuple[int, ...] = ()


@dataclass(frozen=True)
class Sequences:
    """The indexed events of a document, and of each ending. AllenNLP passes it on untouched."""

    events: list[Indexed]
    endings: list[list[Indexed]]
    answer: int | None

    def to_json(self) -> dict[str, Any]:
        """For `evaluate --predictions-output-file`."""
        return asdict(self)


class EventBatch(NamedTuple):
    """Events in one flat row, in the order of `mask`, which is (sequences, longest)."""

    mask: Tensor
    frames: Tensor
    combinations: Tensor
    places: Tensor
    words: Tensor
    word_owners: Tensor


def combination_of(event: Event) -> int:
    """A marker's combination is never used, nor the sentiment of an event drawn without one."""
    sentiment = event.sentiment or COMBINATIONS[0][2]
    subject, direct_object = event.subject, event.object
    key = (subject and subject[:2], direct_object and direct_object[:2], sentiment)
    return _COMBINATION_NUMBERS[key]


def index_events(events: Sequence[Event], vocab: Vocabulary) -> list[Indexed]:
    frames, words = (vocab.get_token_to_index_vocabulary(name) for name in (FRAMES, WORDS))
    indexed = []
    for event, following in itertools.zip_longest(events, events[1:]):
        frame = frames.get(event.frame)
        if frame is None:
            known = (frames[name] for name in event.frame_names() if name in frames)
            frame = next(known, UNKNOWN_MARKER if event.is_marker else UNKNOWN_FRAME)
        is_last = following is None or following.sentence != event.sentence
        place = 2 * max(min(event.sentence, _LAST_COUNTED_SENTENCE), 0) + is_last
        own_words = tuple([words[word] for word in event.words if word in words])
        indexed.append(Indexed(frame, combination_of(event), place, own_words))
    return indexed


def collate(sequences: Sequence[Sequence[Indexed]], device: torch.device) -> EventBatch:
    """At least one of the sequences must have an event."""
    lengths = numpy.array([len(sequence) for sequence in sequences])
    *columns, words = zip(*itertools.chain.from_iterable(sequences), strict=True)
    arrays = (
        numpy.arange(lengths.max()) < lengths[:, None],
        *numpy.array(columns, numpy.int64),
        numpy.fromiter(itertools.chain.from_iterable(words), numpy.int64),
        numpy.repeat(numpy.arange(len(words)), [len(own) for own in words]),
    )
    return EventBatch(*(torch.as_tensor(array, device=device) for array in arrays))


class EventsField(MetadataField):
    """The events of a document and of any endings, with the number of the right ending."""

    __slots__ = ["answer", "endings", "events"]

    def __init__(
        self, events: Sequence[Event], endings: Sequence[Sequence[Event]], answer: int | None
    ) -> None:
        super().__init__(None)
        self.events, self.endings, self.answer = events, endings, answer

    @overrides
    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        frames, pairs, words = counter[FRAMES], counter[PAIRS], counter[WORDS]
        for event in self.events:
            frame, *_, plainest = event.frame_names()
            frames[frame] += 1
            if plainest != frame:
                frames[plainest] += 1
            if not event.is_marker:
                pairs[f"{frame} {combination_of(event)}"] += 1
            for word in event.words:
                words[word] += 1

    @overrides
    def index(self, vocab: Vocabulary) -> None:
        endings = [index_events(ending, vocab) for ending in self.endings]
        self.metadata = Sequences(index_events(self.events, vocab), endings, self.answer)

    def __len__(self) -> int:
        return len(self.events)

    def __str__(self) -> str:
        return f"EventsField with {', '.join(map(str, self.events))}"
