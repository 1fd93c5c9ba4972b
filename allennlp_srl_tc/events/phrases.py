"""Noun phrases and their heads, found from parts of speech without a parser."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from srl_tc.frames.frame import Frame
from srl_tc.text.words import Offsets

# One letter for each word, so that a phrase is a regular expression.
_LETTERS = {
    tag: letter
    for letter, tags in {
        "p": "PRP",
        "g": "PRP$",
        "d": "DT PDT",
        "j": "JJ JJR JJS $",
        "r": "RB RBR RBS",
        "n": "NN NNS NNP NNPS",
        "c": "CD",
        "v": "VBG VBN",
        "b": "VB",
        "f": "VBD VBP VBZ MD",
        "s": "POS",
        "h": "HYPH",
        "i": "IN RP",
        "t": "TO",
        "k": "CC",
        "w": "WDT WP WP$ WRB",
        "e": "EX",
    }.items()
    for tag in tags.split()
}
_NOUN_PHRASE = re.compile(r"p|(?:[dg]+[rv]*)?(?:[jc][kx]?|n(?=[nch])|.?h.){0,12}[nc]|[dg]")
_BEFORE_HEAD = re.compile(r"[irtxw]*")
_PREDICATIVE = re.compile(r"[rx]*(j)(?![jn])|[rx]*([vir])$")


@dataclass(frozen=True)
class Sentence:
    """Words with Penn Treebank tags, spaCy's entity types (or ""), frames and offsets."""

    words: Sequence[str]
    tags: Sequence[str]
    entity_types: Sequence[str]
    frames: Sequence[Frame] = ()
    offsets: Sequence[Offsets] = ()

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower() for word in self.words]

    @cached_property
    def letters(self) -> str:
        return "".join(_LETTERS.get(tag, "x") for tag in self.tags)

    def noun_phrases(self) -> Iterator[tuple[int, int]]:
        """The ranges of the smallest noun phrases. Each ends with its head."""
        return (match.span() for match in _NOUN_PHRASE.finditer(self.letters))

    def head(self, start: int, end: int) -> int:
        """Collins' head of an argument: the last noun of its first noun phrase, past any
        preposition or possessor; or, if it is a clause, its verb."""
        letters = self.letters[start:end]
        first = _BEFORE_HEAD.match(letters).end()  # type: ignore[union-attr]
        phrase = _NOUN_PHRASE.match(letters, first)
        while phrase and letters.startswith("s", phrase.end()):
            owned = _NOUN_PHRASE.search(letters, phrase.end())
            if owned is None:
                break
            phrase = owned
        if phrase is None:
            return start + min(first, len(letters) - 1)
        verb = re.match("r*f", letters[phrase.end() :])
        return start + phrase.end() - 1 + (verb.end() if verb else 0)

    def predicative(self, start: int, end: int) -> int | None:
        """Where the adjective stands, if the argument is such as "very proud of her"."""
        match = _PREDICATIVE.match(self.letters, start, end)
        return match.start(match.lastindex or 0) if match else None
