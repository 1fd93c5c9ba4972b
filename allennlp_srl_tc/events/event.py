"""Events, the paper's notation for them, and the lines of an annotated corpus."""

import operator
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from allennlp.common.util import JsonDict

from srl_tc.files.errors import InputError
from srl_tc.frames.meanings import Meanings

FORMAT_VERSION = 2
ENTITY_TYPES = ("PER", "LOC", "ORG", "MISC", "ARG")
POSITIVE, NEUTRAL, NEGATIVE = SENTIMENTS = ("POS", "NEU", "NEG")
NEGATION = "(not)"
MARKER_PREFIX = "dis:"
_PART = re.compile(r"(\(not\))?(\w+)\.(\w+)((?:\[[^]]*\])*)")


class Entity(NamedTuple):
    """Mentions of one thing share their `entity` number in a document. Version 1 had none."""

    type: str
    new: bool
    head: str = ""
    entity: int | None = None

    def __str__(self) -> str:
        return f"{self.type}[{'new' if self.new else 'old'}]"


class Event(NamedTuple):
    """A frame with its entities and sentiment, or a discourse marker, which has neither.

    `parts` has one entry for each verb of a compound, such as `(not)want.01` and `give.08[up]`.
    `start` and `end` are the characters from the first verb to the last. `words` are the clause's
    other content words.
    """

    parts: tuple[str, ...]
    subject: Entity | None = None
    object: Entity | None = None
    sentiment: tuple[str, ...] = ()
    sentence: int = 0
    start: int = 0
    end: int = 0
    words: tuple[str, ...] = ()

    @property
    def frame(self) -> str:
        return "-".join(self.parts)

    @property
    def is_marker(self) -> bool:
        return self.parts[0].startswith(MARKER_PREFIX)

    @property
    def is_negated(self) -> bool:
        return any(part.startswith(NEGATION) for part in self.parts)

    @property
    def verbs(self) -> list[str]:
        """The lemma of each part."""
        return [
            part.removeprefix(NEGATION).partition(".")[0].partition("[")[0] for part in self.parts
        ]

    def frame_names(self) -> Iterator[str]:
        """Its frame, and then ever plainer ones to stand in for a frame that is too rare."""
        yield self.frame
        last = self.parts[-1].removeprefix(NEGATION)
        plain = last.partition("[")[0]
        for negation in (NEGATION, "") if self.is_negated else ("",):
            yield negation + last
            yield negation + plain

    def __str__(self) -> str:
        """As in `PER[new]-commit.01-ARG[new](NEG)`. Lexicons that differ give `(NEG/NEU)`."""
        named = "-".join(str(part) for part in (self.subject, self.frame, self.object) if part)
        return named + (f"({'/'.join(dict.fromkeys(self.sentiment))})" if self.sentiment else "")

    def to_json(self) -> JsonDict:
        entities = {"subject": self.subject, "object": self.object}
        return (
            {"event": str(self)}
            | self._asdict()
            | {key: list(getattr(self, key)) for key in ("parts", "sentiment", "words")}
            | {key: entity and entity._asdict() for key, entity in entities.items()}
        )


def to_line(name: Any, text: str, events: Sequence[Event], settings: JsonDict) -> JsonDict:
    return {
        "format_version": FORMAT_VERSION,
        "id": name,
        "text": text,
        "settings": settings,
        "events": [event.to_json() for event in events],
    }


def events_of(line: Mapping[str, Any]) -> list[Event]:
    """Reads the events of `to_line` back."""
    version = line.get("format_version")
    if type(version) is not int or version > FORMAT_VERSION:
        raise InputError(
            f"these events have format version {version!r}, but this release reads up to "
            f"{FORMAT_VERSION}; upgrade allennlp_srl_tc"
        )
    try:
        return [_event(entry) for entry in line["events"]]
    except (KeyError, TypeError, IndexError) as error:
        raise InputError(f"not an event of fes-annotate: {error!r}") from None


def _event(entry: Mapping[str, Any]) -> Event:
    event = Event(
        _strings(entry["parts"]),
        _entity(entry["subject"]),
        _entity(entry["object"]),
        _strings(entry["sentiment"]),
        operator.index(entry["sentence"]),
        operator.index(entry["start"]),
        operator.index(entry["end"]),
        _strings(entry["words"]),
    )
    expected = 0 if event.is_marker else 2
    if len(event.sentiment) != expected or not set(event.sentiment).issubset(SENTIMENTS):
        raise InputError(
            f"expected {expected} sentiments among {SENTIMENTS}, got {event.sentiment}"
        )
    return event


def _entity(entry: Mapping[str, Any] | None) -> Entity | None:
    if entry is None:
        return None
    if entry["type"] not in ENTITY_TYPES:
        raise InputError(f"expected an entity type among {ENTITY_TYPES}, got {entry['type']!r}")
    number = None if entry.get("entity") is None else operator.index(entry["entity"])
    return Entity(sys.intern(entry["type"]), bool(entry["new"]), sys.intern(entry["head"]), number)


def _strings(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list):
        raise TypeError(f"expected a list, got {values!r:.40}")
    return tuple(map(sys.intern, values))  # A corpus repeats few strings very often.


def meaning_of(frame: str, meanings: Meanings) -> str | None:
    """What the frame files say of each verb in a name such as `(not)want.01-give.08[up]`."""
    found = []
    for negation, stem, number, additions in _PART.findall(frame):
        words = re.findall(r"\w+", additions)
        rolesets = ("_".join([stem, *words[:count]]) for count in range(len(words), -1, -1))
        known = [meanings[name][0] for own in rolesets if (name := f"{own}.{number}") in meanings]
        found += [f"{'not ' if negation else ''}{meaning}" for meaning in known[:1]]
    return " + ".join(found) or None
