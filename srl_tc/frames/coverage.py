"""Which predicates a file's annotators looked for. Many corpora leave some out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from srl_tc.frames.frame import AUXILIARY, KINDS, VERB, Annotated

_COPULAS = frozenset("am is are was were be been being 's 're 'm".split())
# A kind that was looked for makes up far more than this share of the predicates.
_LEAST_SHARE = 0.01
# With fewer predicates than this, a kind may be absent by chance.
_ENOUGH_PREDICATES = 200
# English has a predicate every five or six words, and a verb every eight.
_WORDS_PER_SAMPLED_PREDICATE = 12
_ENOUGH_SENTENCES = 10


class Coverage(NamedTuple):
    """The kinds of predicate that are all annotated, and whether the forms of *be* are among them.

    With no kinds, only the predicates that are listed are known.
    """

    kinds: frozenset[str] = frozenset(KINDS)
    copulas: bool = True

    def applied(self, sentence: Annotated) -> Annotated:
        """The sentence with this coverage, where it states none of its own."""
        if sentence.annotated_kinds is not None:
            return sentence
        unannotated = sentence.unannotated
        if not self.copulas:
            unannotated |= {n for n, word in enumerate(sentence.words) if word.lower() in _COPULAS}
        return replace(sentence, annotated_kinds=self.kinds, unannotated=unannotated)


def infer_coverage(sentences: Iterable[Annotated]) -> Coverage:
    """What one file shows of itself: which kinds hardly occur, or that it has one frame a line."""
    counts: Counter[str] = Counter()
    kinds: Counter[str] = Counter()
    for sentence in sentences:
        counts["sentences"] += 1
        counts["words"] += len(sentence.words)
        counts["with one frame"] += len(sentence.frames) == 1
        for frame in sentence.frames:
            kinds[frame.kind] += 1
            counts["copulas"] += sentence.words[frame.predicate].lower() in _COPULAS
    total = kinds.total()
    one_each = counts["with one frame"] == counts["sentences"] >= _ENOUGH_SENTENCES
    if one_each and counts["words"] > _WORDS_PER_SAMPLED_PREDICATE * total:
        return Coverage(frozenset())
    if total < _ENOUGH_PREDICATES:
        return Coverage()
    annotated = frozenset(kind for kind in KINDS if kinds[kind] > _LEAST_SHARE * total)
    verbs = kinds[VERB] + kinds[AUXILIARY]
    return Coverage(annotated, counts["copulas"] > _LEAST_SHARE * verbs)
