"""What keeps a text from asserting a frame: a condition, a belief, a denial, a doubt or an "or"."""

import re
from collections.abc import Sequence

from srl_tc.frames.frame import CORE_ROLES, PREDICATE_ROLES, Frame
from srl_tc.frames.grammar import negated_predicates
from srl_tc.frames.heads import Heads

CONDITION, BELIEF, DENIAL, DOUBT, ALTERNATIVE = ENCLOSURES = (
    "condition",
    "belief",
    "denial",
    "doubt",
    "alternative",
)

_CONDITIONAL = r"(?:if|unless|whether|lest|in case|as long as|(?:provided|assuming|supposing))"
_OPENS_CONDITION = re.compile(rf"\b(?:{_CONDITIONAL}|whether or not)(?: that)?$")
# The main clause of "even if it rains, we go" holds in either case.
_SETS_CONDITION = re.compile(rf"(?:only )?{_CONDITIONAL}\b(?! or not)")
_HEDGES = frozenset(
    """may might could would 'd should must maybe perhaps possibly probably presumably hopefully
    supposedly allegedly reportedly apparently seemingly likely almost nearly""".split()
)
# After Kiparsky and Kiparsky (1970), and Karttunen (1971). Any other verb leaves its clause open.
_FACTIVE = frozenset(
    """acknowledge admit appreciate confess discover find find_out forget know learn notice prove
    realize recall recognize regret remember resent reveal understand""".split()
)
_IMPLICATIVE = frozenset(
    """be begin bother cause continue dare enjoy feel finish force get go happen have hear help keep
    let make manage see show sit stand start use watch""".split()
)
_DENYING = frozenset("avoid decline fail forget neglect pretend prevent refuse".split())
_OPENER_WORDS = 4
_DEEPEST = 8


def enclosures(heads: Heads, frames: Sequence[Frame]) -> dict[int, frozenset[str]]:
    """Those of each verb of one sentence, by its position. An asserted verb has none."""
    words = [word.lower() for word in heads.words]
    negated = negated_predicates(frames, heads)
    parents = _parents(heads)
    either = _alternatives(heads, words, parents)
    own = {
        verb: _own(frame, heads, words).union(
            [DENIAL] * (verb in negated), [ALTERNATIVE] * (verb in either)
        )
        for verb, frame in heads.verbs.items()
    }

    def of(verb: int, depth: int) -> frozenset[str]:
        if verb not in parents or depth > _DEEPEST:
            return own[verb]
        parent, role, start = parents[verb]
        lemma, is_infinitive = parent.lemma or "", "t" in heads.letters[start:verb][-2:]
        if lemma in _FACTIVE and not is_infinitive:
            return own[verb]
        is_implied = role != "ARGM-PRP" and (lemma in _IMPLICATIVE or lemma in _FACTIVE - _DENYING)
        added = [] if is_implied else [DENIAL if lemma in _DENYING else BELIEF]
        return own[verb].union(of(parent.predicate, depth + 1), added)

    return {verb: of(verb, 0) for verb in heads.verbs}


def _own(frame: Frame, heads: Heads, words: Sequence[str]) -> frozenset[str]:
    """Those that the verb's own clause shows."""
    found = set()
    own = [span for span in frame.spans if span[0] in (*CORE_ROLES, *PREDICATE_ROLES)]
    start = own[0][1] if own else frame.predicate
    before = words[max(start - _OPENER_WORDS, 0) : start]
    modifiers = [words[a:b] for role, a, b in frame.spans if role.startswith("ARGM")]
    if _OPENS_CONDITION.search(" ".join(before)) or any(
        _SETS_CONDITION.match(" ".join(phrase)) for phrase in modifiers
    ):
        found.add(CONDITION)
    adverbs = [word for word in before if word != ","][-1:] + [
        m[-1] for m in modifiers if len(m) < 3
    ]
    if words[-1] == "?" or not _HEDGES.isdisjoint(adverbs):
        found.add(DOUBT)
    return frozenset(found)


def _parents(heads: Heads) -> dict[int, tuple[Frame, str, int]]:
    """For a verb whose clause is another verb's argument: that frame, the role and its start."""
    clauses = sorted(
        (
            (end - start, start, role, frame)
            for frame in heads.verbs.values()
            for role, start, end in frame.spans
            if role.removeprefix("C-") in CORE_ROLES or role == "ARGM-PRP"
        ),
        key=lambda clause: -clause[0],
    )
    parents = {}
    for length, start, role, frame in clauses:
        is_clause = heads.is_clause(start, start + length)
        for verb in range(start, start + length):
            # A relative clause is taken for granted, wherever its noun stands.
            if verb in heads.verbs and is_clause and not heads.is_inside_noun_phrase(verb):
                parents[verb] = frame, role, start
            else:
                parents.pop(verb, None)
    return parents


def _alternatives(
    heads: Heads, words: Sequence[str], parents: dict[int, tuple[Frame, str, int]]
) -> set[int]:
    """The verbs on both sides of an "or" that joins clauses."""
    found = set()
    for verb, frame in heads.verbs.items():
        later = [start for _, start, _ in frame.spans if words[start - 1 : start] == ["or"]]
        if later and later[0] <= verb:
            earlier = [
                v for v in heads.verbs if v < later[0] and not heads.is_inside_noun_phrase(v)
            ]
            found |= {verb, *[v for v in earlier if (v in parents) == (verb in parents)][-1:]}
    return found
