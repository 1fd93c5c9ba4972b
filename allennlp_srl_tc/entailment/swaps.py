"""Generated pairs about who did what to whom, which SNLI almost never asks."""

import itertools
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

ENTAILED, SWAPPED = "entailment", "contradiction"


class Grammar(NamedTuple):
    """In each template {A} acts on {B}, and {C} stands by. {V[n]} is the verb's form n.

    Any other slot takes one of its `fillers`, the same in a premise and in its hypotheses.
    """

    nouns: Sequence[str]
    verbs: Sequence[Sequence[str]]
    premises: Mapping[str, Sequence[str]]
    hypotheses: Sequence[str]
    fillers: Mapping[str, Sequence[str]] = {}


_NOUNS = """man woman boy girl dog cat child doctor teacher soldier singer waiter student lady guy
baby toddler kid teenager mother father son daughter friend worker player runner biker surfer
musician vendor customer driver rider horse puppy bull goat monkey coach guard priest bride groom
swimmer climber hiker boxer goalie painter barber fisherman policeman firefighter neighbor stranger
gentleman performer skater cyclist reporter"""
_VERB_STEMS = """chas kick help call hugg kiss pull warn film paint lift touch grabb block punch
attack approach teas scar splash spray serv guid train interview entertain comfort dragg wash
brush tapp pass join stopp check examin question lick pett slapp trick welcom admir assist"""
_DETERMINERS = "a, a, the, the, this, one, some, his, her, their, another".split(", ")

# With few words, a model learns to look for swaps among those words alone.
TRAINING = Grammar(
    nouns=_NOUNS.split(),
    verbs=[(f"{stem}ed", f"{stem}ing") for stem in _VERB_STEMS.split()],
    premises={
        "swapped arguments": [
            "{where}, {a} {A} has {V[0]} {b} {B}.",
            "{a} {A} is {V[1]} {b} {B}.",
            "{a} {A} has just {V[0]} {b} {B}.",
            "{a} {sort} {A} in a hat is {V[1]} {b} {B} {where}.",
            "a {C} smiles while {a} {A} was {V[1]} {b} {sort} {B}.",
        ],
        "passives": [
            "{b} {B} is being {V[0]} by {a} {A} {where}.",
            "{b} {B} has been {V[0]} by {a} {sort} {A}.",
            "{b} {sort} {B} being {V[0]} by {a} {A} near a {C}.",
        ],
        "relative clauses": [
            "a {C} meets {b} {B} whom {a} {A} has {V[0]}.",
            "a {sort} {C} waves at {a} {A} that is {V[1]} {b} {B}.",
        ],
    },
    hypotheses=[
        "{a} {A} has {V[0]} {b} {B}.",
        "{a} {A} is {V[1]} {b} {B}.",
        "{a} {A} was {V[1]} {b} {B}.",
        "{b} {B} is {V[0]} by {a} {A}.",
    ],
    fillers={
        "a": _DETERMINERS,
        "b": _DETERMINERS,
        "sort": "young tall small happy tired large little friendly wet brown".split(),
        "where": "in a park, on the street, outside, at the beach, indoors, at night".split(", "),
    },
)


def swapped_pairs(grammar: Grammar) -> Iterator[dict[str, str]]:
    """Endless and repeatable. Each entailed pair has a twin with the same words, swapped."""
    draw = random.Random(0)
    for kind, templates in itertools.cycle(grammar.premises.items()):
        (a, b, c), verb = draw.sample(grammar.nouns, 3), draw.choice(grammar.verbs)
        slots = {name: draw.choice(words) for name, words in grammar.fillers.items()}
        premise = draw.choice(templates).format(A=a, B=b, C=c, V=verb, **slots).capitalize()
        template = draw.choice(grammar.hypotheses)
        for label, actor, other in (ENTAILED, a, b), (SWAPPED, b, a):
            hypothesis = template.format(A=actor, B=other, V=verb, **slots).capitalize()
            yield {"premise": premise, "hypothesis": hypothesis, "label": label, "kind": kind}
