"""Which of a labeler's arguments are right, counted as CoNLL-2005's `srl-eval.pl` counts them."""

from collections.abc import Iterable, Iterator, Sequence

from srl_tc.frames.frame import PREDICATE_ROLE, PREDICATE_ROLES, Annotated, Frame, Span

Argument = tuple[int, str, tuple[tuple[int, int], ...]]
_PUNCTUATION = ",.;:!?-–—\"'`“”‘’"


def arguments_of(predicate: int, spans: Iterable[Span]) -> set[Argument]:
    """Joins each `C-x` to the latest `x`, or makes it an `x` if there is none. Drops `V`."""
    arguments: list[tuple[str, list[tuple[int, int]]]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for label, start, end in spans:
        role = label.removeprefix("C-")
        if role == label or role not in latest:
            latest[role] = []
            arguments.append((role, latest[role]))
        latest[role].append((start, end))
    return {(predicate, role, tuple(parts)) for role, parts in arguments if role != PREDICATE_ROLE}


def judged(frames: Iterable[Frame], gold: Annotated) -> list[Frame]:
    """The frames that the gold sentence shows to be right or wrong."""
    known = {frame.predicate for frame in gold.frames}
    return [f for f in frames if f.predicate in known or gold.rules_out(f.predicate, f.kind)]


def trimmed(frame: Frame, words: Sequence[str]) -> Frame:
    """Without punctuation at the edges of its spans, on which corpora disagree."""
    spans = []
    for role, start, end in frame.spans:
        kept = [n for n in range(start, end) if words[n].strip(_PUNCTUATION)] or [start]
        spans.append((role, kept[0], kept[-1] + 1))
    return frame._replace(spans=tuple(spans))


def checked_spans(frames: Iterable[Frame], gold: Annotated) -> Iterator[tuple[Span, float, bool]]:
    """Each argument with its confidence, and whether it is right but for such punctuation."""
    right = {frame.predicate: trimmed(frame, gold.words).spans for frame in gold.frames}
    for frame in judged(frames, gold):
        loose = trimmed(frame, gold.words).spans
        for span, own, confidence in zip(frame.spans, loose, frame.confidences, strict=True):
            if span[0] not in PREDICATE_ROLES:
                yield span, confidence, own in right.get(frame.predicate, ())
