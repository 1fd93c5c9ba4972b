"""What a frame's roles leave unsaid: its subject and object, and whether it is negated."""

import re
from collections.abc import Iterable, Sequence

from srl_tc.frames.frame import AUXILIARY, CORE_ROLES, NOUN, VERB, Frame, Span
from srl_tc.frames.heads import Heads
from srl_tc.frames.meanings import Meanings
from srl_tc.text.words import plain

PASSIVE_AUXILIARIES = frozenset("am are be been being get gets got is was were 're 'm".split())
_NEGATIVE_HEADS = frozenset("nobody none nothing neither noone nowhere".split())
_NEGATIVE_OPENERS = _NEGATIVE_HEADS | {"no", "not"}
# "Not only" and "no more than" deny nothing about the predicate.
_NOT_DENIALS = frozenset("only just merely more less fewer later earlier sooner".split())
_DENIALS = frozenset(["without", "never", "not", "n't", "n’t", "nor", "neither"])
_NEGATIVE_WORDS = _NEGATIVE_OPENERS | _DENIALS
_EARLIER_VERBS, _LONGEST_LIST = re.compile(r"r*(v)(?:[xk]+r*v)*[xk]+r*$"), 12
_LIGHT_NOUN, _NEGATION = "ARGM-PRR", "ARGM-NEG"
# Whoever does one of these to a deed does the deed.
_SUPPORT_VERBS = frozenset(
    "carry_out conduct do file give issue launch make perform reach take undertake".split()
)


def subject_and_object(
    spans: Iterable[Span], predicate: int, is_passive: bool
) -> tuple[Span | None, Span | None]:
    """The subject is `ARG0`, or else the lowest numbered argument if that comes before an active
    verb. The object is the next numbered argument. So "the boat" is the object of "was sold".
    """
    core = sorted({span for span in spans if span[0] in CORE_ROLES})
    has_subject = core and (core[0][0] == "ARG0" or (core[0][1] < predicate and not is_passive))
    remaining = iter(core)
    return next(remaining) if has_subject else None, next(remaining, None)


def with_light_noun(frame: Frame, frames: Iterable[Frame]) -> list[Span]:
    """The frame's spans and, in "she took a walk", those of the noun, which has the arguments."""
    spans = list(frame.spans)
    if frame.sense and frame.sense.endswith(".LV"):
        nouns = [range(start, end) for role, start, end in spans if role == _LIGHT_NOUN]
        spans += [s for f in frames for noun in nouns if f.predicate in noun for s in f.spans]
    return spans


def is_passive(frame: Frame, heads: Heads, meanings: Meanings) -> bool:
    """Whether a verb follows a form of "be" or "get", also in a list as in "was arrested and
    tried", or describes a noun as "sold" does in "the boats sold abroad are old"."""
    verb, words, letters = frame.predicate, heads.words, heads.letters
    if frame.kind != VERB or words[verb].lower().endswith(("ing", "s")) or frame.lemma == "be":
        return frame.kind == NOUN  # "The sale of the boat" has an object too.
    before = verb - 1
    while before > 0 and letters[before] == "r":
        before -= 1
    listed = _EARLIER_VERBS.search(letters, max(verb - _LONGEST_LIST, 0), verb)
    # In "was hurt and died", the last verb can have no agent, and so no passive.
    if listed and _takes_agent(frame, meanings):
        shared = heads.verbs[listed.start(1)].spans[0]
        if shared == frame.spans[0] and shared[0] != "ARG0":
            before = listed.start() - 1
    if before >= 0 and plain(words[before]).lower() in PASSIVE_AUXILIARIES:
        return True
    if words[verb].lower() == (frame.lemma or "").partition("_")[0]:
        return False
    return letters[before : before + 1] not in ("a", "w", "z") and heads.is_inside_noun_phrase(verb)


def _takes_agent(frame: Frame, meanings: Meanings) -> bool:
    return "ARG0" in meanings.get(frame.sense or "", (None, ["ARG0"]))[1]


def lend_subjects(frames: Sequence[Frame], heads: Heads, meanings: Meanings) -> Sequence[Frame]:
    """Gives the noun in "they reached an agreement" the verb's agent, where it has none."""
    lent = list(frames)
    for verb in frames:
        agents = (
            [n for n, span in enumerate(verb.spans) if span[0] == "ARG0"]
            if verb.lemma in _SUPPORT_VERBS
            else []
        )
        if not (agents and verb.kind == VERB):
            continue
        agent, chance = verb.spans[agents[0]], verb.confidences[agents[0]]
        deeds = {heads.of(a, b) for role, a, b in verb.spans if role in ("ARG1", _LIGHT_NOUN)}
        for number, noun in enumerate(frames):
            if noun.kind != NOUN or noun.predicate not in deeds:
                continue
            is_free = all(
                r != "ARG0" and (b <= agent[1] or a >= agent[2]) for r, a, b in noun.spans
            )
            if is_free and _takes_agent(noun, meanings):
                parts = [*zip(noun.spans, noun.confidences, strict=True), (agent, chance)]
                spans, chances = zip(*sorted(parts, key=lambda part: part[0][1]), strict=True)
                lent[number] = noun._replace(spans=spans, confidences=chances)
    return lent


def negated_predicates(frames: Sequence[Frame], heads: Heads) -> set[int]:
    """The positions of the predicates that the text denies, as with "not", "never", "nobody
    signed", "signed no deal" and "without signing"."""
    if _NEGATIVE_WORDS.isdisjoint(map(str.lower, heads.words)) and not any(
        span[0] == _NEGATION for frame in frames for span in frame.spans
    ):
        return set()
    negated = {frame.predicate for frame in frames if _is_denied(frame, heads)}
    for frame in frames:  # A light verb and its noun are one event.
        for role, start, end in frame.spans:
            pair = (
                {frame.predicate, heads.of(start, end)} if role in (_LIGHT_NOUN, "ARGM-LVB") else ()
            )
            if not negated.isdisjoint(pair):
                negated.update(pair)
    return negated


def _is_denied(frame: Frame, heads: Heads) -> bool:
    words, letters = heads.words, heads.letters

    def word(position: int) -> str:
        return words[position].lower() if 0 <= position < len(words) else ""

    if frame.kind == AUXILIARY:
        return False
    for role, start, end in frame.spans:
        if word(start + 1) in _NOT_DENIALS and word(start) in ("no", "not"):
            continue
        if role == _NEGATION:
            return True
        if role in CORE_ROLES:
            start += role == "ARG0" and word(start) == "by" and end - start > 1
            # In "said nothing happened", it is the happening that is denied.
            if word(start) not in _NEGATIVE_OPENERS or heads.is_clause(start, end):
                continue
            # "No" alone is an answer, and "No. 1" a number.
            if word(start) in _NEGATIVE_HEADS or letters[start + 1 : end][:1] not in ("", "x"):
                return True
    # Auxiliaries, adverbs and a subject may stand between, as in "without her ever being told".
    before = frame.predicate - 1
    subjects = {end - 1: start for role, start, end in frame.spans if role in CORE_ROLES}
    skipped = "ard" if frame.kind == NOUN else "ar"
    while before >= 0 and word(before) not in _DENIALS:
        if before in subjects:
            before = subjects[before] - 1
            return word(before) in ("without", "nor") or word(before - 1) == "nor"
        if letters[before] not in skipped or word(before) in _NOT_DENIALS:
            return False
        before -= 1
    return before >= 0
