"""What each verb of a text claims, and how far another text makes the same claims."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from allennlp_srl_tc.alignment.enclosures import DENIAL, ENCLOSURES, enclosures
from srl_tc.frames.frame import CORE_ROLES, Frame
from srl_tc.frames.heads import Heads

# How an argument's head occurs in the other text, under a verb with the same lemma.
SAME_ROLE, INSIDE_ROLE, OTHER_ROLE, OTHER_PLACE, NOWHERE = _PLACES = (
    "same role",
    "inside the role",
    "other role",
    "other place",
    "nowhere",
)
_ASSERTED, _NO_VERB, _OWN_DENIAL = "asserted", "no such verb", "denied here"
_FINDINGS = (*_PLACES, *ENCLOSURES, _ASSERTED, _NO_VERB, _OWN_DENIAL)
# One for each finding, and one for every claim being asserted.
FRAME_MATCHES = len(_FINDINGS) + 1
# If she met him, then he met her.
_SYMMETRIC = frozenset(
    """adjoin argue border chat collaborate collide compete converse date differ divorce equal fight
    intersect marry match meet overlap quarrel resemble wed wrestle""".split()
)
_QUANTITIES = "all bunch couple crowd group lot many most one pair some team two".split()
_MOST_COMPARED = 50


class Argument(NamedTuple):
    """The positions of its words, and of its head."""

    start: int
    end: int
    head: int


class Claim(NamedTuple):
    """A verb with its numbered arguments, and the `ENCLOSURES` that keep it from being asserted."""

    heads: Heads
    frame: Frame
    arguments: dict[str, Argument]
    enclosed_by: frozenset[str]

    @property
    def is_symmetric(self) -> bool:
        return self.frame.lemma in _SYMMETRIC

    def word(self, position: int) -> str:
        return self.heads.words[position].lower()


def claims_of(words: Sequence[str], frames: Sequence[Frame]) -> list[Claim]:
    """Those of one sentence."""
    heads = Heads(words, frames)
    return [
        Claim(
            heads,
            heads.verbs[verb],
            {
                role: Argument(start, end, heads.of(start, end))
                for role, start, end in heads.verbs[verb].spans
                if role in CORE_ROLES
            },
            enclosed_by,
        )
        for verb, enclosed_by in enclosures(heads, frames).items()
    ]


def frame_matches(
    premise: Iterable[Claim], premise_words: Iterable[str], hypothesis: Sequence[Claim]
) -> list[bool]:
    """Whether any claim of the hypothesis has each finding, by its best match in the premise."""
    by_lemma = defaultdict(list)
    for claim in premise:
        by_lemma[claim.frame.lemma].append(claim)
    known = {word.lower() for word in premise_words}
    found = []
    for claim in hypothesis:
        others = by_lemma[claim.frame.lemma][:_MOST_COMPARED]
        options = [[*_compare(claim, other, known)] for other in others] or [[_NO_VERB]]
        best = max(options, key=lambda own: (_ASSERTED in own, own.count(SAME_ROLE), -len(own)))
        found.append(best)
    is_entailed = bool(found) and all(_ASSERTED in own for own in found)
    return [*(any(name in own for own in found) for name in _FINDINGS), is_entailed]


def _compare(claim: Claim, other: Claim, known: set[str]) -> Iterator[str]:
    places = [
        _place(claim.word(own.head), role, other, known) for role, own in claim.arguments.items()
    ]
    open_matters = other.enclosed_by - claim.enclosed_by
    yield from (*places, *open_matters)
    if DENIAL in claim.enclosed_by - other.enclosed_by:
        yield _OWN_DENIAL
    elif not open_matters and {*places} <= {SAME_ROLE}:
        yield _ASSERTED


def _place(word: str, role: str, other: Claim, known: set[str]) -> str:
    roles = {name for name, own in other.arguments.items() if word in _heads_of(other, own)}
    if role in roles or (roles and other.is_symmetric):
        return SAME_ROLE
    if roles:
        return OTHER_ROLE
    start, end, _ = other.arguments.get(role, (0, 0, 0))
    if word in map(other.word, range(start, end)):
        return INSIDE_ROLE
    return OTHER_PLACE if word in known else NOWHERE


def _heads_of(claim: Claim, argument: Argument) -> Iterator[str]:
    """Both in "a cook and a nurse" and "a group of boys", but one in "the cook near a nurse"."""
    _, end, head = argument
    yield claim.word(head)
    while head + 2 < end and claim.word(head + 1) in ("and", ",", "of"):
        if claim.word(head + 1) == "of" and claim.word(head) not in _QUANTITIES:
            return
        head = claim.heads.of(head + 2, end)
        yield claim.word(head)
