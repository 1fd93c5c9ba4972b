"""The noun phrases, names and pronouns of a sentence."""

import re
from dataclasses import dataclass
from functools import cached_property

from allennlp_srl_tc.events import nouns
from allennlp_srl_tc.events.nouns import PRONOUNS, Traits
from allennlp_srl_tc.events.sentence import Sentence
from srl_tc.frames.frame import CORE_ROLES, PREDICATE_ROLES

PRONOUN, NAME, NOUN, DEMONSTRATIVE = "pronoun", "name", "noun", "demonstrative"
# As "kitchen" is in "the kitchen window". It joins a chain, but starts none.
MODIFIER = "modifier"
DEMONSTRATIVES = ("this", "that", "these", "those")
_LONGEST_PHRASE = 12
# Matched backwards from a head: the words that describe it, and then any determiner.
_BEFORE_HEAD = re.compile(r"(?:h[^xq]|[nNcjem]|q(?=[dnj])|v(?=[djro])|r(?=d))*(d+|o|z)?")


@dataclass(eq=False)
class Mention:
    """The words of a phrase from `start` up to its `head`.

    `argument_of` has the positions of the verbs that it is a numbered argument of.
    """

    sentence: Sentence
    start: int
    head: int
    form: str
    argument_of: frozenset[int] = frozenset()

    @property
    def word(self) -> str:
        return self.sentence.lowered[self.head]

    @property
    def is_subject(self) -> bool:
        return any(self.head < verb for verb in self.argument_of)

    def shares_verb_with(self, other: "Mention") -> bool:
        return other.sentence is self.sentence and bool(other.argument_of & self.argument_of)

    @cached_property
    def is_agent(self) -> bool:
        spans = (self.sentence.heads.verbs[verb].spans for verb in self.argument_of)
        return any(r == "ARG0" and a <= self.head < b for own in spans for r, a, b in own)

    @cached_property
    def determiner(self) -> str:
        """Such as `the`, `her` or `'s`, or else empty."""
        has_one = self.start < self.head and self.sentence.letters[self.start] in "doz"
        return self.sentence.lowered[self.start] if has_one else ""

    @cached_property
    def modifiers(self) -> frozenset[str]:
        letters, words = self.sentence.letters, self.sentence.lowered
        return frozenset(words[n] for n in range(self.start, self.head) if letters[n] in "nNcjv")

    @property
    def complement(self) -> list[str]:
        """Such as `of the`, which tells "the edge of the wood" from "the edge of his bed"."""
        following = self.sentence.lowered[self.head + 1 : self.head + 3]
        return following if following[:1] == ["of"] else []

    @cached_property
    def name(self) -> tuple[str, ...]:
        """The capitalized words that end with the head, in lower case."""
        letters = self.sentence.letters[self.start : self.head]
        first = self.head - len(re.search("(?:N[hN]*)?$", letters)[0])  # type: ignore[index]
        return tuple(self.sentence.lowered[first : self.head + 1])

    @cached_property
    def traits(self) -> Traits:
        if self.form == PRONOUN:
            return PRONOUNS[self.word].traits
        if self.form == NAME:
            return nouns.listed_traits(self.name) or nouns.guessed_traits(
                self.name, self.sentence.spacy_types[self.head]
            )
        return nouns.nouns[self.word].traits if self.form == NOUN else Traits()


def find_mentions(sentence: Sentence) -> list[Mention]:
    """In the order of their heads. A possessor and a name before a noun are mentions too."""
    letters, heads = sentence.letters, sentence.heads
    verbs_of: dict[int, set[int]] = {}
    edges = {0, len(letters)}
    for frame in sentence.verbs:
        for role, start, end in frame.spans:
            if role not in PREDICATE_ROLES:
                edges.update((start, end))
            if role in CORE_ROLES and not heads.is_clause(start, end):
                verbs_of.setdefault(heads.of(start, end), set()).add(frame.predicate)

    mentions = []
    edge = 0
    for position, letter in enumerate(letters):
        edge = position if position in edges else edge
        is_argument = position in verbs_of
        if is_argument or letter in "pdnNc":
            ends_phrase = is_argument or position + 1 in edges or _ends_phrase(letters, position)
            if form := _form_of(sentence, position, is_argument, ends_phrase):
                before = letters[max(edge, position - _LONGEST_PHRASE) : position][::-1]
                reach = _BEFORE_HEAD.match(before).end()  # type: ignore[union-attr]
                start = position - reach * (form in (NAME, NOUN))
                verbs = frozenset(verbs_of.get(position, ()))
                mentions.append(Mention(sentence, start, position, form, verbs))
    return mentions


def is_name(sentence: Sentence, position: int) -> bool:
    """A sentence's first word, and one in capitals, may be an ordinary word."""
    word, lowered, letters = sentence.words[position], sentence.lowered[position], sentence.letters
    if not word[:1].isupper():
        is_unknown = letters[position] == "n" and not nouns.parts_of_speech[lowered]
        return is_unknown and nouns.is_first_name(lowered) and not nouns.nouns[lowered].broader
    if letters[position] != "N":
        return letters[position] in "anr" and nouns.is_first_name(lowered)  # "Will", "July"
    is_first = position == 0 or letters[position - 1] == "q" or word.isupper()
    is_ordinary = nouns.parts_of_speech[lowered] or nouns.nouns[lowered].broader
    return not (is_first and is_ordinary) or word == "US" or nouns.is_first_name(lowered)


def _ends_phrase(letters: str, position: int) -> bool:
    following = letters[position + 1 : position + 3]
    if letters[position] == "N" and following[:1] in "ncj":
        return True
    return not following.startswith(("n", "N", "h", "jn", "jN"))


def _form_of(sentence: Sentence, position: int, is_argument: bool, ends_phrase: bool) -> str | None:
    word, letter = sentence.lowered[position], sentence.letters[position]
    if word in PRONOUNS and letter != "N":
        return PRONOUN
    if not ends_phrase:
        return MODIFIER if letter in "nN" else None
    if word in DEMONSTRATIVES:
        return DEMONSTRATIVE
    if is_name(sentence, position):
        return NAME
    known = nouns.parts_of_speech[word]
    is_noun = letter in "nN" and ("NOUN" in known or not known or is_argument)
    return NOUN if is_noun or letter in "pc" else None
