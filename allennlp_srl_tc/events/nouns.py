"""What a noun, a pronoun or a name says of the thing that it stands for."""

from collections.abc import Sequence
from typing import NamedTuple

from allennlp_srl_tc.events.word_lists import word_list
from srl_tc.jobs.memo import Memo
from srl_tc.text.lemmas import lemmatizer

PERSON, PEOPLE, ANIMAL, PLACE, ORGANIZATION = "person", "people", "animal", "place", "organization"
# What has a name, but is of none of those kinds.
NAMED = "named"
MALE, FEMALE = "male", "female"


class Traits(NamedTuple):
    """An empty kind or gender is unknown."""

    kind: str = ""
    gender: str = ""
    is_plural: bool = False


class Pronoun(NamedTuple):
    """`person` is the form of the subject, such as `he` for "himself"."""

    person: str
    traits: Traits


class Noun(NamedTuple):
    """`broader` has other words for such a thing, as "dog" is for a puppy."""

    lemma: str
    traits: Traits
    broader: frozenset[str]


PRONOUNS = {
    form: Pronoun(forms.split()[0], traits)
    for forms, traits in {
        "i me my mine myself": Traits(PERSON),
        "we us our ours ourselves": Traits(PERSON, is_plural=True),
        "you your yours yourself yourselves u": Traits(PERSON),
        "he him his himself": Traits(gender=MALE),
        "she her hers herself": Traits(gender=FEMALE),
        "it its itself": Traits(),
        "they them their theirs themselves": Traits(is_plural=True),
    }.items()
    for form in forms.split()
}
SPEAKERS = ("i", "we", "you")

_ANYONE = "someone somebody anyone anybody everyone everybody nobody".split()
_PLURALS = "people police cattle".split()
_TITLES = {
    title: gender
    for gender, titles in {
        MALE: "mr sir lord king prince uncle father",
        FEMALE: "mrs ms miss lady dame queen princess aunt",
        "": "dr prof professor president senator judge captain",
    }.items()
    for title in titles.split()
}
_COMPANY_ENDINGS = "inc corp co ltd plc llc group bank".split()
_SPACY_KINDS = {"PERSON": PERSON, "ORG": ORGANIZATION} | dict.fromkeys(["GPE", "LOC", "FAC"], PLACE)


def _look_up(word: str) -> Noun:
    listed = word_list("nouns")
    lemmas = lemmatizer().getAllLemmas(word, "NOUN").get("NOUN", ())
    regular = word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word
    lemma = lemmas[0] if lemmas else word if word in listed else regular
    kind, gender, broader = listed.get(lemma) or (PERSON * (word in _ANYONE), "", "")
    return Noun(
        lemma, Traits(kind, gender, lemma != word or word in _PLURALS), frozenset(broader.split())
    )


nouns = Memo(_look_up)
# The parts of speech that a lower-case word can have, such as `NOUN`. Names have none.
parts_of_speech: Memo[str, frozenset[str]] = Memo(
    lambda word: frozenset(lemmatizer().getAllLemmas(word))
)


def is_first_name(word: str) -> bool:
    return bool(word_list("names").get(word, [""])[0])


def without_title(name: Sequence[str]) -> Sequence[str]:
    return name[1:] if len(name) > 1 and name[0].rstrip(".") in _TITLES else name


def listed_traits(name: Sequence[str]) -> Traits | None:
    """Those of a name in lower case, if the word lists leave no doubt."""
    listed, first, last = word_list("names"), name[0].rstrip("."), name[-1].rstrip(".")
    gender = listed.get(first, [""])[0]
    if len(name) > 1 and first in _TITLES:
        return Traits(PERSON, _TITLES[first])
    if listed.get(" ".join(name), ["", ""])[1]:
        return None if gender and len(name) == 1 else Traits(PLACE)
    if len(name) > 1 and last in _COMPANY_ENDINGS:
        return Traits(ORGANIZATION)
    if len(name) > 1 and (kind := nouns[last].traits.kind) in (PLACE, ORGANIZATION):
        return None if gender else Traits(kind)  # "Anna Hill" and "Clare College"
    return Traits(PERSON, gender.replace("either", "")) if gender else None


def guessed_traits(name: Sequence[str], spacy_type: str) -> Traits:
    """spaCy leaves many first names untyped."""
    kind = _SPACY_KINDS.get(spacy_type, NAMED if spacy_type else "")
    is_group = kind == NAMED and name[-1].endswith("s")  # "the Romans"
    return Traits(kind, is_plural=is_group)
