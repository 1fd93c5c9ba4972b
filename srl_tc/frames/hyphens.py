"""Hyphenated predicates, which the tokenizer splits and the network should read whole."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from srl_tc.frames.frame import CORE_ROLES, PREDICATE_ROLE, VERB, Annotated, Frame

HYPHENS = frozenset("-‐‑")
_BEFORE_VERBS = ("to", "and", "has", "have", "had")


def hyphenated_runs(words: Sequence[str]) -> list[tuple[int, int]]:
    """The start and the end of each longest run such as `mother - in - law`."""
    runs: list[tuple[int, int]] = []
    if HYPHENS.isdisjoint(words):
        return runs
    for at in range(1, len(words) - 1):
        if words[at] in HYPHENS and words[at - 1].isalpha() and words[at + 1].isalpha():
            goes_on = runs and runs[-1][1] == at
            runs.append((runs.pop()[0] if goes_on else at - 1, at + 2))
    return runs


class Joined:
    """A sentence in which some runs of words are one word each, and the way there and back.

    ```python
    Joined(["We", "re", "-", "elected", "her"], [(1, 4)]).words  # ("We", "re-elected", "her")
    ```
    """

    def __init__(self, words: Sequence[str], runs: Sequence[tuple[int, int]]) -> None:
        inner = {position for start, end in runs for position in range(start + 1, end)}
        self._starts = [n for n in range(len(words) + 1) if n not in inner]
        self.words = tuple("".join(words[a:b]) for a, b in itertools.pairwise(self._starts))
        # Where each of the given words went.
        self.places = [
            *itertools.accumulate((n not in inner for n in range(len(words))), initial=-1)
        ][1:]

    def split(self, frame: Frame) -> Frame:
        """A frame over the joined words, as a frame over the given ones."""
        starts = self._starts
        spans = tuple((role, starts[start], starts[end]) for role, start, end in frame.spans)
        return frame._replace(predicate=starts[frame.predicate], spans=spans)


def widen_verbs(frames: list[Frame], words: Sequence[str]) -> list[Frame]:
    """Gives a compound verb that no lexicon has, as in `She spot - checked it`, a single frame."""
    for start, end in hyphenated_runs(words):
        inside = [frame for frame in frames if start <= frame.predicate < end]
        if inside and _is_compound_verb(inside, words, start, end):
            best = inside[-1]
            parts = zip(best.spans, best.confidences, strict=True)
            outside = [(s, chance) for s, chance in parts if s[2] <= start or s[1] >= end]
            whole = sorted([*outside, ((PREDICATE_ROLE, start, end), 1.0)], key=lambda p: p[0][1])
            spans, confidences = zip(*whole, strict=True)
            widened = best._replace(predicate=start, spans=spans, confidences=confidences)
            frames = sorted([widened, *(frame for frame in frames if frame not in inside)])
    return frames


def _is_compound_verb(inside: list[Frame], words: Sequence[str], start: int, end: int) -> bool:
    """Its last part is the verb, and its agent comes before it.

    In `state - owned` the agent is inside. Words do not tell a hyphen from a dash, so in
    `They waited - hoping` an earlier verb must show that it is one of its own.
    """
    *earlier, last = inside
    core = [span for span in last.spans if span[0] in CORE_ROLES]
    has_agent = any(role == "ARG0" and after <= start for role, _, after in core)
    overlaps = any(first < end and after > start for _, first, after in core)
    is_inflected = any(words[frame.predicate].lower() != frame.lemma for frame in earlier)
    is_new_clause = is_inflected or words[end - 1].lower().endswith("ing")
    # Its subject, an auxiliary or `to` stands right before a verb.
    is_in_place = (
        any(after == start for _, _, after in last.spans)
        or words[start - 1].lower() in _BEFORE_VERBS
    )
    is_verb = last.kind == VERB and last.predicate == end - 1
    return is_verb and has_agent and is_in_place and not (overlaps or is_new_clause)


def join_annotated(sentence: Annotated, runs: Sequence[tuple[int, int]]) -> Annotated:
    """Joins those of the runs in which no gold span starts or ends."""
    edges = {edge for frame in sentence.frames for _, *span in frame.spans for edge in span}
    runs = [(start, end) for start, end in runs if edges.isdisjoint(range(start + 1, end))]
    if not runs:
        return sentence
    joined = Joined(sentence.words, runs)
    places = joined.places
    return replace(
        sentence,
        words=joined.words,
        frames=[frame.moved(places) for frame in sentence.frames],
        syntax=[*dict(zip(places, sentence.syntax, strict=False)).values()],
        unannotated=frozenset(places[n] for n in sentence.unannotated),
    )
