"""Imperatives and headlines, cut from full sentences whose labels are easier to get right."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator

from lemminflect import getInflection, getLemma

from allennlp_srl_tc.distillation.lessons import as_headline
from srl_tc.frames.frame import VERB, Annotated, Frame

_BEFORE_BASE_FORM = ("to", "will", "can", "should", "must", "would", "could", "please", "n't")
_PRONOUNS = "i you he she it we they that which who this".split()
_LONGEST = 10
# Rare verbs are the ones that get taken for nouns.
_MOST_PER_VERB = 2


def fragments(sentences: Iterable[Annotated]) -> list[Annotated]:
    counts: Counter[tuple[str, str]] = Counter()
    found: dict[str, list[Annotated]] = {"imperative": [], "headline": []}
    for sentence in sentences:
        for frame in sentence.frames:
            for kind, verb, fragment in _cut(sentence, frame):
                counts[kind, verb] += 1
                if counts[kind, verb] <= _MOST_PER_VERB:
                    # Instructions keep their articles more often than headlines do.
                    whole = kind == "imperative" and counts[kind, verb] % 2 == 0
                    ended = Annotated([*fragment.words, "."], fragment.frames)
                    found[kind].append(ended if whole else as_headline(fragment))
    draw, headlines = random.Random(0), found["headline"]
    pairs = [_joined(first, draw.choice(headlines)) for first in headlines[::3]]
    return [*found["imperative"], *headlines, *pairs]


def _cut(sentence: Annotated, frame: Frame) -> Iterator[tuple[str, str, Annotated]]:
    words, at, end = list(sentence.words), frame.predicate, frame.spans[-1][2]
    has_object = any(span[:2] == ("ARG1", at + 1) for span in frame.spans)
    if frame.kind != VERB or not at or not has_object or end - at > _LONGEST:
        return
    lemma = getLemma(words[at].lower(), "VERB")[0]
    if words[at - 1].lower() in _BEFORE_BASE_FORM:
        yield "imperative", lemma, _part(words, sentence, at, end)
    for role, start, after in frame.spans:
        is_subject = role == "ARG0" and after == at and words[at - 1].lower() not in _PRONOUNS
        if is_subject and end - start <= _LONGEST + 2:
            words[at] = lemma if words[at - 1].endswith("s") else getInflection(lemma, "VBZ")[0]
            yield "headline", lemma, _part(words, sentence, start, end)


def _part(words: list[str], sentence: Annotated, start: int, end: int) -> Annotated:
    frames = [
        frame._replace(spans=tuple(s for s in frame.spans if start <= s[1] and s[2] <= end))
        for frame in sentence.frames
        if start <= frame.predicate < end
    ]
    return Annotated(words[start:end], [frame.moved(range(-start, end)) for frame in frames])


def _joined(first: Annotated, second: Annotated) -> Annotated:
    words = [*first.words, ",", *second.words]
    places = range(len(first.words) + 1, len(words))
    return Annotated(words, [*first.frames, *(frame.moved(places) for frame in second.frames)])
