"""Links the mentions of a document into chains, one for each thing that it speaks of."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from allennlp_srl_tc.events.mentions import (
    DEMONSTRATIVE,
    DEMONSTRATIVES,
    MODIFIER,
    NAME,
    NOUN,
    PRONOUN,
    Mention,
    find_mentions,
)
from allennlp_srl_tc.events.nouns import (
    ANIMAL,
    NAMED,
    ORGANIZATION,
    PEOPLE,
    PERSON,
    PLACE,
    PRONOUNS,
    SPEAKERS,
    Traits,
    nouns,
    without_title,
)
from allennlp_srl_tc.events.sentence import Sentence

_TYPES = {PERSON: "PER", PEOPLE: "PER", PLACE: "LOC", ORGANIZATION: "ORG", NAMED: "MISC"}
_INDEFINITE = "a an another any each every some no either neither".split()
_DEFINITE = ("the", *DEMONSTRATIVES)
_SETTING_APART = frozenset("other new next different several many few more most".split())
_NEVER_THE_SAME = "one two three nothing something anything anyone someone none".split()
_CALLED = {
    PERSON: "man woman boy girl guy lady".split(),
    PLACE: "city town country village state island nation region".split(),
    ORGANIZATION: "company firm group organization agency bank team club band party".split(),
}
# How far back a search goes, in mentions, so that a long document takes linear time.
_AT_HAND, _NEAR, _FAR = 10, 30, 100


@dataclass(eq=False)
class Chain:
    """The mentions of one thing, and what they say of it together.

    It `is_given` if its first mention points back at more than one phrase, as "this idea" does,
    and "they" after two names.
    """

    mentions: list[Mention] = field(default_factory=list)
    traits: Traits = Traits()
    is_named: bool = False
    is_given: bool = False

    def add(self, mention: Mention) -> None:
        if not self.mentions:
            self.traits = mention.traits
        # A name that is known already needs no second look, which may be spaCy's.
        elif not (mention.form == NAME and self.is_named):
            (kind, gender, is_plural), own = self.traits, mention.traits
            # "He" and "she" overrule a guess at a name, but not a noun such as "dog".
            is_doubtful = kind != ANIMAL and (own.gender or own.kind == ANIMAL)
            kind = own.kind or PERSON if is_doubtful else kind or own.kind
            self.traits = Traits(kind, gender or own.gender, is_plural)
        self.is_named |= mention.form == NAME
        self.mentions.append(mention)

    def starts_at(self, sentence: Sentence, head: int) -> bool:
        first = self.mentions[0]
        return not self.is_given and first.sentence is sentence and first.head == head

    @property
    def type(self) -> str:
        """One of `ENTITY_TYPES`."""
        first, (kind, gender, _) = self.mentions[0], self.traits
        is_bare_name = first.form == NAME and not first.determiner
        is_someone = gender or is_bare_name or (first.form == PRONOUN and first.traits.is_plural)
        return _TYPES.get(kind or PERSON * bool(is_someone), "MISC" if self.is_named else "ARG")


class Linker:
    """Takes a document's mentions in order, so that later text never changes an earlier link."""

    def __init__(self) -> None:
        self.chains: dict[Mention, Chain] = {}
        self._earlier: list[tuple[int, Mention]] = []
        self._by_word: dict[str, list[Mention]] = defaultdict(list)
        self._last_called: dict[str, Chain] = {}
        self._sentence = 0

    def add_sentence(self, mentions: Sequence[Mention]) -> None:
        before: deque[Mention] = deque(maxlen=_NEAR)
        for mention in mentions:
            if mention.form == MODIFIER:
                same = (own for own in self._with_word(mention.word) if own.word == mention.word)
                if other := next(same, None):
                    self.chains[mention] = self.chains[other]
                continue
            points_back = mention.determiner in DEMONSTRATIVES[::2] and self._sentence > 0
            chain = self._antecedent(mention, before) or Chain(is_given=points_back)
            before.append(mention)
            chain.add(mention)
            self.chains[mention] = chain
            self._earlier.append((self._sentence, mention))
            if mention.form == PRONOUN:
                self._last_called[PRONOUNS[mention.word].person] = chain
            else:
                for word in {*_keys(mention)}:
                    self._by_word[word].append(mention)
        self._sentence += 1

    def _antecedent(self, mention: Mention, before: Sequence[Mention]) -> Chain | None:
        if mention.form == PRONOUN:
            return self._of_pronoun(mention)
        if mention.form == DEMONSTRATIVE:
            return self._most_salient(mention, "they" if mention.word[-1] == "e" else "it")
        found = self._same_name(mention) if mention.form == NAME else self._same_noun(mention)
        other = found or _restated(mention, before) or self._described(mention)
        return None if other is None else self.chains[other]

    def _of_pronoun(self, mention: Mention) -> Chain | None:
        person = PRONOUNS[mention.word].person
        if person in SPEAKERS:
            return self._last_called.get(person)
        if person == "it" and _is_empty_it(mention):
            return None
        best = self._most_salient(mention, person)
        if person == "they" and mention.is_subject and not self._is_at_hand(best):
            recent = {self.chains[other] for _, other in self._earlier[-_AT_HAND:]}
            if sum(own.traits.kind == PERSON and not own.traits.is_plural for own in recent) > 1:
                return Chain(is_given=True)
        return best or self._last_called.get(person)

    def _is_at_hand(self, chain: Chain | None) -> bool:
        """Whether it is a likelier "they" than two people who were just mentioned."""
        if chain is None:
            return False
        is_group = chain.type == "PER" or chain.traits.kind in (ANIMAL, ORGANIZATION)
        return (is_group and chain.is_given) or any(
            self.chains[other] is chain and (is_group or self._sentence - sentence < 2)
            for sentence, other in self._earlier[-_AT_HAND:]
        )

    def _most_salient(self, mention: Mention, person: str) -> Chain | None:
        """Recent mentions and subjects count most, and a chain adds up its mentions."""
        is_reflexive = "sel" in mention.word
        scores: dict[Chain, float] = defaultdict(float)
        for sentence, other in self._earlier[-_FAR:][::-1]:
            chain = self.chains[other]
            if mention.shares_verb_with(other):
                scores[chain] += 100 if is_reflexive else -100  # "She saw her" has two people.
            elif fit := _fit(mention, person, chain):
                weight = 3 if other.is_subject else 1.5 if other.argument_of else 1
                scores[chain] += fit * weight * 0.4 ** min(self._sentence - sentence, 50)
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and scores[best] > 0 else None

    def _same_name(self, mention: Mention) -> Mention | None:
        name = without_title(mention.name)
        for other in self._with_word(name[-1]):
            if other.form != NAME:
                if len(name) == 1 and other.word == mention.word:
                    return other
            elif _is_same_name(mention, other, self.chains[other].traits):
                return other
        return None

    def _same_noun(self, mention: Mention) -> Mention | None:
        determiner, modifiers = mention.determiner, mention.modifiers
        if determiner in _INDEFINITE or mention.word in _NEVER_THE_SAME:
            return None
        for other in self._with_word(mention.word):
            if other.word != mention.word or not _have_same_owner(mention, other):
                continue
            if mention.complement and mention.complement != other.complement:
                continue
            if modifiers == other.modifiers:
                # "Films" in general are seldom the films of an earlier sentence.
                if determiner or modifiers or not mention.traits.is_plural or mention.is_subject:
                    return other
            elif determiner and _agree(modifiers, other.modifiers, determiner in _DEFINITE):
                return other
        return None

    def _described(self, mention: Mention) -> Mention | None:
        """What "the dog" or "the company" stands for, where that word is new."""
        if mention.form != NOUN or mention.determiner not in _DEFINITE or mention.complement:
            return None
        noun = nouns[mention.word]
        for _, other in self._earlier[-_NEAR:][::-1] if not mention.modifiers else ():
            traits = self.chains[other].traits
            if traits.is_plural != noun.traits.is_plural or mention.shares_verb_with(other):
                continue
            if other.form == NOUN and other.word != mention.word:
                own = nouns[other.word]
                is_pet = noun.traits.kind == traits.kind == ANIMAL and "pet" in (own[0], noun[0])
                if noun.lemma in own.broader or own.lemma in noun.broader or is_pet:
                    return other
            is_called = other.form == NAME and noun.lemma in _CALLED.get(traits.kind, ())
            if is_called and noun.traits.gender in ("", traits.gender):
                return other
        return None

    def _with_word(self, word: str) -> list[Mention]:
        return self._by_word.get(word, [])[-_NEAR:][::-1]


def link_mentions(document: Sequence[Sentence]) -> list[dict[int, Chain]]:
    """For each sentence, the chain of each word that heads a mention."""
    linker = Linker()
    found = [*map(find_mentions, document)]
    for mentions in found:
        linker.add_sentence(mentions)
    return [
        {own.head: linker.chains[own] for own in mentions if own in linker.chains}
        for mentions in found
    ]


def _keys(mention: Mention) -> Iterator[str]:
    yield mention.word
    if mention.form == NAME:
        yield from without_title(mention.name)
        yield _initials(mention)


def _initials(mention: Mention) -> str:
    return "".join(word[0] for word in mention.name)


def _is_same_name(mention: Mention, other: Mention, traits: Traits) -> bool:
    own, theirs = without_title(mention.name), without_title(other.name)
    if len(mention.name) > len(own) and mention.traits.gender not in ("", traits.gender):
        return not traits.gender and own[-1] == theirs[-1]  # "Mrs Lee" is not "Mr Lee".
    if own == theirs or (len(theirs) > 1 and own == (_initials(other),)):
        return True
    shorter, longer = sorted((own, theirs), key=len)
    is_part = set(shorter) <= set(longer)
    return is_part and (traits.kind in (PERSON, "") or (own is shorter and traits.kind != PLACE))


def _fit(mention: Mention, person: str, chain: Chain) -> float:
    """How well "he", "she", "it" or "they" suits a chain, from 0 to 1."""
    (kind, gender, is_plural), first = chain.traits, chain.mentions[0]
    if first.form == PRONOUN and PRONOUNS[first.word].person != person:
        return 0
    if person == "they":
        if not is_plural:
            return 0.3 * (kind in (PEOPLE, ORGANIZATION))
        return 1 if kind or first.form == PRONOUN else 0.1 if mention.is_agent else 0.5
    if is_plural:
        return 0
    if person == "it":
        return 0 if kind in (PERSON, PEOPLE) else 0.2 if chain.is_named and not kind else 1
    if gender:
        # The list of first names can be wrong, where nobody else is meant.
        is_listed = all(own.form == NAME for own in chain.mentions[-3:])
        return 1 if gender == PRONOUNS[person].traits.gender else 0.01 * is_listed
    return 0.7 if kind == PERSON else 0.3 * (kind == ANIMAL or (chain.is_named and kind != PLACE))


def _agree(modifiers: frozenset[str], earlier: frozenset[str], is_definite: bool) -> bool:
    """A later mention may say less, and a definite one may add a detail."""
    is_related = modifiers > earlier or bool(modifiers & earlier)
    adds_detail = is_related and _SETTING_APART.isdisjoint(modifiers - earlier)
    return modifiers <= earlier or (is_definite and adds_detail)


def _have_same_owner(mention: Mention, other: Mention) -> bool:
    owners = [PRONOUNS.get(own.determiner) for own in (mention, other)]
    return None in owners or owners[0] == owners[1]


def _restated(mention: Mention, before: Sequence[Mention]) -> Mention | None:
    """The mention that this one says again: beside it, or after a copula or "as"."""
    if not before:
        return None
    sentence, last = mention.sentence, before[-1]
    first = mention.head + 1 - len(mention.name) if mention.form == NAME else mention.start
    between = sentence.lowered[last.head + 1 : first]
    is_person = last.form == NOUN and last.traits.kind in (PERSON, ANIMAL)
    if mention.form == NAME and (between in (["named"], ["called"]) or (is_person and not between)):
        return last
    is_in_list = sentence.letters[mention.head + 1 : mention.head + 2] == "k"
    if between == [","] and not is_in_list and {last.form, mention.form} == {NAME, NOUN}:
        noun = last if last.form == NOUN else mention
        has_own_verb = any(verb > mention.head for verb in mention.argument_of)
        if not has_own_verb and (noun.determiner or noun.traits.kind == PERSON):
            return last
    return next((own for own in before if _is_said_to_be(own, mention)), None)


def _is_said_to_be(subject: Mention, mention: Mention) -> bool:
    sentence = mention.sentence
    if sentence.lowered[mention.start - 1] == "as" and mention.traits.kind == PERSON:
        return subject.is_subject and subject.form != NOUN and mention.form == NOUN
    is_phrase = mention.determiner or mention.form == NAME or mention.traits.kind == PERSON
    return bool(is_phrase) and any(
        frame.sense in ("be.01", "become.01")
        and frame.predicate in subject.argument_of & mention.argument_of - sentence.negated
        and frame.predicate < mention.start
        and not sentence.letters[frame.predicate + 1 : mention.start].strip("rq")
        for frame in sentence.verbs
    )


def _is_empty_it(mention: Mention) -> bool:
    """As in "it is hard to say" and "it rained"."""
    sentence, after = mention.sentence, mention.head + 1
    following = sentence.letters[after : after + 7].replace("r", "").lstrip("a")
    is_weather = any(
        frame.lemma in ("rain", "snow") and 0 <= frame.predicate - after < 4
        for frame in sentence.verbs
    )
    return mention.word == "it" and (is_weather or following.startswith(("vjt", "vjz", "vz")))
