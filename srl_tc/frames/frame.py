"""Frames, their BIO tags, and the paper's rule for choosing one frame in each sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from srl_tc.files.errors import InputError
from srl_tc.jobs.memo import Memo

# A role, its first word, and the word after its last.
Span = tuple[str, int, int]

VERB, NOUN, ADJECTIVE, AUXILIARY = KINDS = ("verb", "noun", "adjective", "auxiliary")
AUXILIARY_SENSES = frozenset(["be.03", "do.01", "get.24", "have.01"])
CORE_ROLES = frozenset(f"ARG{number}" for number in range(10))
PREDICATE_ROLE = "V"
PREDICATE_ROLES = (PREDICATE_ROLE, "C-V")

_TAGS_OF_ROLES: Memo[str, tuple[str, str]] = Memo(lambda role: (f"B-{role}", f"I-{role}"))


class Frame(NamedTuple):
    """One predicate with its spans, which are in order and include the predicate's own, `V`.

    From a labeler, `confidences` has the chance that each of the spans is right, and `confidence`
    the chance that the word is a predicate with this sense.
    """

    predicate: int
    spans: tuple[Span, ...]
    kind: str = VERB
    lemma: str | None = None
    sense: str | None = None
    confidences: tuple[float, ...] = ()
    confidence: float | None = None

    def moved(self, positions: Sequence[int]) -> "Frame":
        """The same frame where word `i` stands at `positions[i]`."""
        spans = [(role, positions[a], positions[b - 1] + 1) for role, a, b in self.spans]
        return Frame(positions[self.predicate], tuple(spans), *self[2:])


@dataclass(frozen=True)
class Annotated:
    """Words with their frames and, from a treebank, labels that describe their syntax.

    A word without a frame is no predicate of the `annotated_kinds`, unless its position is among
    the `unannotated`. It may be one of another kind. `None` stands for all kinds.
    """

    words: Sequence[str]
    frames: Sequence[Frame]
    syntax: Sequence[tuple[str, str, str]] = ()
    annotated_kinds: frozenset[str] | None = None
    unannotated: frozenset[int] = frozenset()

    def to_json(self) -> dict[str, Any]:
        """For `evaluate --predictions-output-file`."""
        return {"words": list(self.words), "frames": [frame._asdict() for frame in self.frames]}

    def rules_out(self, position: int, kind: str) -> bool:
        """Whether a predicate of this kind at this position would have been annotated."""
        annotated = self.annotated_kinds is None or kind in self.annotated_kinds
        return annotated and position not in self.unannotated


def check_kinds(kinds: Iterable[str]) -> frozenset[str]:
    chosen = frozenset([kinds] if isinstance(kinds, str) else kinds)
    if not chosen or not chosen <= set(KINDS):
        raise InputError(f"expected kinds among {', '.join(KINDS)}, got {sorted(chosen)}")
    return chosen


def bio_tags(roles: Iterable[str]) -> list[str]:
    """`O`, then the `B-` tag of every role, then the `I-` tag of every role."""
    roles = list(roles)
    return ["O", *(f"B-{role}" for role in roles), *(f"I-{role}" for role in roles)]


def spans_to_tags(spans: Iterable[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for role, start, end in spans:
        tags[start], inside = _TAGS_OF_ROLES[role]
        if end - start > 1:
            tags[start + 1 : end] = [inside] * (end - start - 1)
    return tags


def tags_to_spans(tags: Sequence[str], lenient: bool = False) -> tuple[Span, ...]:
    """If `lenient`, a stray `I-` tag starts a span. AllenNLP's SRL predictor leaves some."""
    openings = ("B-", "I-") if lenient else "B-"
    spans: list[Span] = []
    inside, role, start = "", "", 0
    for position, tag in enumerate((*tags, "O")):
        if inside:
            if tag == inside:
                continue
            spans.append((role, start, position))
            inside = ""
        if tag != "O":
            if not (isinstance(tag, str) and tag.startswith(openings) and tag[2:]):
                raise InputError(f"invalid BIO: expected O or a B- tag at {position}, got {tag!r}")
            role, start, inside = tag[2:], position, "I" + tag[1:]
    return tuple(spans)


def choose_spans(
    frames: Iterable[Frame], sentences: Sequence[tuple[int, int]], kinds: Collection[str]
) -> list[Span]:
    """The paper's rule: in each sentence, the frame that tags most words, the earliest on a tie."""
    return [span for frame in choose_layers(frames, sentences, kinds, 1)[0] for span in frame.spans]


def choose_layers(
    frames: Iterable[Frame],
    sentences: Sequence[tuple[int, int]],
    kinds: Collection[str],
    count: int,
) -> list[list[Frame]]:
    """The frames that the paper's rule chooses, those it would choose next, and so on."""
    starts = [start for start, _ in sentences]
    ranked = sorted(
        [
            (
                bisect_right(starts, frame.predicate),
                sum([start - end for _, start, end in frame.spans]),
                frame.predicate,
                frame.spans,
                number,
                frame,
            )
            for number, frame in enumerate(frames)
            if frame.kind in kinds
        ]
    )
    layers: list[list[Frame]] = [[] for _ in range(count)]
    last, rank = None, 0
    for sentence, *_, frame in ranked:
        last, rank = sentence, rank + 1 if sentence == last else 0
        if rank < count:
            layers[rank].append(frame)
    return layers


def project(spans: Iterable[Span], owners: Sequence[int]) -> list[Span]:
    """Spans over words as spans over tokens, where token `i` starts within word `owners[i]`."""
    moved = ((role, bisect_left(owners, a), bisect_left(owners, b)) for role, a, b in spans)
    return [span for span in moved if span[1] < span[2]]


def projected(frame: Frame, owners: Sequence[int]) -> Frame:
    """The frame over those tokens. Its predicate is the first token of its word."""
    predicate = min(bisect_left(owners, frame.predicate), len(owners) - 1)
    return Frame(predicate, tuple(project(frame.spans, owners)), *frame[2:5])
