"""New sentences in the style of a small treebank, for a genre that has no unlabeled text."""

import random
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from srl_tc.frames.frame import CORE_ROLES, VERB, Annotated

_EXCHANGED_SHARE = 0.35
_EXCHANGED_TAGS = ("NN", "NNS", "NNP", "JJ", "CD")
_SHORTEST, _LONGEST = 4, 50


def variations(treebank: Sequence[Annotated], copies: int) -> Iterator[tuple[str, ...]]:
    """Copies of each sentence, with some words exchanged for others that fill such a slot."""
    slots = [_slots(sentence) for sentence in treebank]
    fillers = defaultdict(list)
    for sentence, own in zip(treebank, slots, strict=True):
        for position, slot in own.items():
            fillers[slot].append(sentence.words[position])
    draw = random.Random(0)
    for sentence, own in [*zip(treebank, slots, strict=True)] * copies:
        if _SHORTEST <= len(sentence.words) <= _LONGEST:
            yield tuple(
                draw.choice(fillers[own[n]]) if n in own and draw.random() < _EXCHANGED_SHARE else w
                for n, w in enumerate(sentence.words)
            )


def _slots(sentence: Annotated) -> dict[int, Hashable]:
    """A word's tag. A verb's slot also has the roles after it, and the word that opens each."""
    tags = [labels[0] for labels in sentence.syntax]
    slots: dict[int, Hashable] = {n: tag for n, tag in enumerate(tags) if tag in _EXCHANGED_TAGS}
    for frame in sentence.frames:
        if tags and frame.kind == VERB and frame.lemma != "be":
            following = [
                sentence.words[start].lower() if tags[start] in ("IN", "TO", "RP") else role
                for role, start, _ in frame.spans
                if role in CORE_ROLES and start > frame.predicate
            ]
            slots[frame.predicate] = (tags[frame.predicate], *following)
    return slots
