"""A record's frames and events, arranged sentence by sentence."""

import zlib
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, NamedTuple

from srl_tc.files.errors import InputError
from srl_tc.frames.frame import (
    ADJECTIVE,
    NOUN,
    PREDICATE_ROLES,
    VERB,
    Frame,
    choose_spans,
    tags_to_spans,
)
from srl_tc.frames.meanings import base_role, role_meaning
from srl_tc.frames.records import Record
from srl_tc.frames.requests import to_request
from srl_tc.frames.stored import from_record
from srl_tc.text.sentences import split_sentences

# Light enough for black text. Continuations and references share their role's colour.
_COLOURS = {"V": "#ffd966", "ARG0": "#9fd3f5", "ARG1": "#a9e2b0", "ARG2": "#f7b9a0"}
_OTHER_COLOURS = ("#d9c7f2", "#f5c2e0", "#c4e8e4", "#e4dfb8", "#d3d9e6")
_LONGEST_SHOWN = 42


class Piece(NamedTuple):
    """An argument, or the predicate."""

    text: str
    role: str
    meaning: str | None = None
    confidence: float | None = None

    @property
    def colour(self) -> str:
        role = base_role(self.role)
        other = _OTHER_COLOURS[zlib.crc32(ascii(role).encode()) % len(_OTHER_COLOURS)]
        return _COLOURS.get(role, other)

    @property
    def short_text(self) -> str:
        """A long argument by its two ends, which is enough to find it in the sentence."""
        words = self.text.split()
        if len(self.text) <= _LONGEST_SHOWN or len(words) < 7:
            return self.text
        return " ".join([*words[:4], "…", *words[-2:]])


class FrameLine(NamedTuple):
    name: str
    kind: str
    is_chosen: bool
    pieces: list[Piece]
    meaning: str | None
    negated: bool
    confidence: float | None


class SentenceView(NamedTuple):
    """A sentence with its frames, and with its events in the notation of Peng et al."""

    text: str
    frames: list[FrameLine]
    events: list[str]


class View(NamedTuple):
    """One record. `heading` names the document, if this record is the first of one."""

    heading: str | None
    sentences: list[SentenceView]


def to_view(
    record: Record, kinds: Collection[str] | None = None, min_confidence: float = 0
) -> View:
    """Takes a record of `srl-label`, which may also have `events`.

    Auxiliaries have no arguments, and are shown only if they are among the `kinds`.
    """
    labeled = from_record(record)
    words, frames = labeled.words, labeled.frames
    text_of, ranges = _texts(record, words)
    tags = record.get("tags", [])
    if not isinstance(tags, list):
        raise InputError(f"expected 'tags' to be a list, got {tags!r:.40}")
    chosen = set(tags_to_spans(tags, lenient=True) or choose_spans(frames, ranges, [VERB]))
    sentences = [SentenceView(text_of(*ends), [], []) for ends in ranges or [(0, 0)]]
    for frame, verb in zip(frames, record["verbs"], strict=True):
        if frame.kind in (kinds or (VERB, NOUN, ADJECTIVE)):
            number = bisect_right(ranges, frame.predicate, key=lambda ends: ends[0]) - 1
            pieces = _pieces(frame, verb, text_of)
            meaning, confidence = _explanation(verb)
            sentences[number].frames.append(
                FrameLine(
                    str(frame.sense or words[frame.predicate]),
                    frame.kind,
                    bool(frame.spans) and chosen.issuperset(frame.spans),
                    [p for p in pieces if p.confidence is None or p.confidence >= min_confidence],
                    meaning,
                    verb.get("negated") is True,
                    confidence,
                )
            )
    sentences[-1].events.extend(event["event"] for event in _own_events(record))
    is_first = record.get("sentence_index", 0) == 0
    names = [str(record[key]) for key in ("id", "column") if record.get(key) is not None]
    return View(" · ".join(names) if is_first else None, sentences)


def checked_events(record: Record) -> list[Record]:
    """The events of a line of `fes-annotate`, each with its notation and its first character."""
    if not _are_events(record["events"]):
        raise InputError("expected 'events' to be those of fes-annotate, with 'event' and 'start'")
    return record["events"]


def _own_events(record: Record) -> list[Record]:
    """A user's own field may have that name too."""
    return record["events"] if _are_events(record.get("events")) else []


def _are_events(events: Any) -> bool:
    return isinstance(events, list) and all(
        isinstance(e, dict) and isinstance(e.get("event"), str) and isinstance(e.get("start"), int)
        for e in events
    )


def _texts(
    record: Record, words: Sequence[str]
) -> tuple[Callable[[int, int], str], Sequence[tuple[int, int]]]:
    """What gives a range's text, and the sentences. Both are exact if the record has its text."""
    try:
        request = to_request({"sentence": record.get("sentence"), "tokens": words})
    except InputError:
        return lambda start, end: " ".join(words[start:end]), split_sentences(words)
    whole = [(0, len(words))] if words and "sentence_index" in record else request.sentences
    return lambda start, end: " ".join(request.text_of(start, end).split()) if end else "", whole


def _pieces(frame: Frame, verb: Record, text_of: Callable[[int, int], str]) -> Iterator[Piece]:
    """Older records, and those of AllenNLP's predictor, have tags alone."""
    given = verb.get("arguments")
    arguments = iter(given if isinstance(given, list) else ())
    for role, start, end in frame.spans:
        own = None if role in PREDICATE_ROLES else next(arguments, None)
        meaning, confidence = _explanation(own if isinstance(own, dict) else {})
        yield Piece(text_of(start, end), role, meaning or role_meaning(role, {}), confidence)


def _explanation(part: Record) -> tuple[str | None, float | None]:
    meaning, confidence = part.get("meaning"), part.get("confidence")
    return (
        meaning if isinstance(meaning, str) else None,
        confidence if isinstance(confidence, int | float) else None,
    )
