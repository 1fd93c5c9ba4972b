"""A record's frames and events, arranged sentence by sentence."""

import zlib
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from allennlp.common.util import JsonDict

from allennlp_srl_tc.fes.events import FORMAT_VERSION, events_of
from allennlp_srl_tc.labeling.frames import VERB, Frame, choose_spans, tags_to_spans
from allennlp_srl_tc.labeling.records import from_record
from allennlp_srl_tc.text.files import InputError
from allennlp_srl_tc.text.sentences import split_sentences

# Light enough for black text. Continuations and references share their role's colour.
_COLOURS = {"V": "#ffd966", "ARG0": "#9fd3f5", "ARG1": "#a9e2b0", "ARG2": "#f7b9a0"}
_OTHER_COLOURS = ("#d9c7f2", "#f5c2e0", "#c4e8e4", "#e4dfb8", "#d3d9e6")


class Piece(NamedTuple):
    text: str
    role: str = ""

    @property
    def colour(self) -> str:
        role = self.role.removeprefix("C-").removeprefix("R-")
        other = _OTHER_COLOURS[zlib.crc32(ascii(role).encode()) % len(_OTHER_COLOURS)]
        return _COLOURS.get(role, other)


class FrameLine(NamedTuple):
    name: str
    kind: str
    is_chosen: bool
    pieces: list[Piece]


class View(NamedTuple):
    """Each sentence with its frames, and the record's events in the paper's notation."""

    sentences: list[tuple[str, list[FrameLine]]]
    events: list[str]


def to_view(record: JsonDict) -> View:
    """Takes a record of `srl-label`, which may also have `events`."""
    labeled = from_record(record)
    words, frames = labeled.words, labeled.frames
    ranges = split_sentences(words)
    tags = record.get("tags", [])
    if not isinstance(tags, list):
        raise InputError(f"expected 'tags' to be a list, got {tags!r:.40}")
    chosen = set(tags_to_spans(tags, lenient=True) or choose_spans(frames, ranges, [VERB]))
    lines: list[list[FrameLine]] = [[] for _ in ranges]
    for frame in frames:
        number = bisect_right(ranges, frame.predicate, key=lambda ends: ends[0]) - 1
        is_chosen = bool(frame.spans) and chosen.issuperset(frame.spans)
        name = str(frame.sense or words[frame.predicate])
        lines[number].append(
            FrameLine(name, frame.kind, is_chosen, _pieces(words, frame, ranges[number]))
        )
    events = events_of({"format_version": FORMAT_VERSION, "events": []} | record)
    sentences = [" ".join(words[start:end]) for start, end in ranges]
    return View([*zip(sentences, lines, strict=True)], [*map(str, events)])


def _pieces(words: Sequence[str], frame: Frame, sentence: tuple[int, int]) -> list[Piece]:
    pieces, position = [], sentence[0]
    for role, start, end in frame.spans:
        pieces += [Piece(" ".join(words[position:start])), Piece(" ".join(words[start:end]), role)]
        position = end
    pieces.append(Piece(" ".join(words[position : sentence[1]])))
    return [piece for piece in pieces if piece.text]
