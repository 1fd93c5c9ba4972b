"""Pairs about who did what to whom, rewritten from real sentences by their frames."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from allennlp_srl_tc.alignment.claims import Argument, Claim
from allennlp_srl_tc.alignment.enclosures import DENIAL
from allennlp_srl_tc.entailment.pairs import LABELS
from srl_tc.documents.splitting import sentences_in
from srl_tc.text.lemmas import lemmatizer
from srl_tc.text.words import plain

ENTAILED, CONTRADICTED, OPEN = LABELS
# A determiner, a few words that describe the noun, and the noun.
_SHORT_PHRASE = re.compile(r"(?:d[nNjc]{0,2}[nN]|N{1,3}|c?[nj]?n)$")
_CUES = re.compile(
    r"(?i)\b(?:if|unless|whether|or|not|never|may|might|p(?:robably|erhaps)|(?:alth|th)ough|because"
    r"|since|wh(?:en|ile|o)|after|before|sa(?:id|ys)|th(?:ink|ought)|believ|hop|kn[eo]w|reali[sz]"
    r"|learn|forg[eo]t|rememb)(?:e|e?[sd])?\b"
)
_LONGEST = 24
_NO_PASSIVE = "be become cost fit get have lack mean resemble seem".split()


class Pair(NamedTuple):
    premise: str
    hypothesis: str
    label: str
    kind: str


class _Thing(NamedTuple):
    as_subject: str
    as_object: str
    is_plural: bool


_PRONOUNS = {
    form: _Thing(*forms, is_plural=forms[0] in ("we", "they", "you"))
    for forms in (("he", "him"), ("she", "her"), ("we", "us"), ("they", "them"), ("you", "you"))
    for form in forms
}


def sentences_to_rewrite(
    premises: Iterable[str], prose: Iterable[str], count: int
) -> list[tuple[str, ...]]:
    """Up to `count` from each source. Those of the prose have a word that may enclose a clause."""

    def short(texts: Iterable[str]) -> Iterator[tuple[str, ...]]:
        found = (tuple(map(plain, words)) for text in texts for words, _ in sentences_in(text))
        return (words for words in found if len(words) <= _LONGEST and words[-1] == ".")

    with_cues = filter(_CUES.search, prose)
    complex_ones = (words for words in short(with_cues) if _CUES.search(" ".join(words)))
    chosen = (itertools.islice(source, count) for source in (short(premises), complex_ones))
    return [*dict.fromkeys(itertools.chain.from_iterable(chosen))]


def balanced(pairs: Iterable[Pair], count: int) -> list[Pair]:
    """Equally many of each kind while they last, since the telling kinds are rare."""
    kinds = defaultdict(list)
    for pair in dict.fromkeys(pairs):
        kinds[pair.kind].append(pair)
    draw = random.Random(0)
    turns = itertools.zip_longest(*(draw.sample(own, len(own)) for own in kinds.values()))
    return [*itertools.islice(filter(None, itertools.chain.from_iterable(turns)), count)]


def rewritten_pairs(claims: Sequence[Claim]) -> Iterator[Pair]:
    """Those of one sentence. Their labels follow from its frames, which may be wrong."""
    for claim in claims:
        arguments = sorted(claim.arguments.items())
        verb = _Verb.of(claim)
        subject = _thing(claim, arguments[0][1]) if arguments else None
        if verb is None or subject is None or len(arguments) > 2:
            continue
        if len(arguments) == 1:
            # A lone `ARG1` may be a passive's subject.
            if arguments[0][0] == "ARG0" and arguments[0][1].end <= claim.frame.predicate:
                yield from _with_subjects(claim, verb, arguments[0][1], subject, None)
        elif [role for role, _ in arguments] == ["ARG0", "ARG1"]:
            if other := _thing(claim, arguments[1][1]):
                yield from _with_subjects(claim, verb, arguments[0][1], subject, other)
                yield from _turned(claim, verb, subject, other)
            else:
                yield from _cut_short(claim, verb, subject, claims)


class _Verb(NamedTuple):
    """A verb in the tense that its sentence gives it, as far as its form shows."""

    past: str
    participle: str
    gerund: str
    is_ongoing: bool

    @classmethod
    def of(cls, claim: Claim) -> "_Verb | None":
        from lemminflect import getAllInflections

        word, lemma = claim.word(claim.frame.predicate), claim.frame.lemma or ""
        forms = getAllInflections(lemma, "VERB")
        if (
            lemma in _NO_PASSIVE
            or not {"VBD", "VBG"} <= forms.keys()
            or claim.frame.sense == f"{lemma}.LV"
        ):
            return None
        past, participle = forms["VBD"], forms.get("VBN", forms["VBD"])
        is_ongoing = word in (*forms["VBG"], *forms.get("VBZ", ()))
        return cls(past[0], participle[0], forms["VBG"][0], is_ongoing)

    def active(self, subject: _Thing, other: _Thing | None) -> str:
        verb = f"{_be(subject, 'is', 'are')} {self.gerund}" if self.is_ongoing else self.past
        return _sentence(subject.as_subject, verb, other and other.as_object)

    def passive(self, subject: _Thing, other: _Thing) -> str:
        verb = _be(other, "is being", "are being") if self.is_ongoing else _be(other, "was", "were")
        return _sentence(other.as_subject, verb, self.participle, "by", subject.as_object)


def _with_subjects(
    claim: Claim, verb: _Verb, argument: Argument, subject: _Thing, other: _Thing | None
) -> Iterator[Pair]:
    """The claim on its own, and with the noun that stands nearest to the verb as its subject."""
    premise, label = _text(claim), _label(claim)
    place = _place(claim, argument)
    yield Pair(premise, verb.active(subject, other), label, min(claim.enclosed_by, default=place))
    letters, position = claim.heads.letters, claim.frame.predicate
    nearest = len(letters[:position].rstrip("arx")) - 1
    is_conjunct = "k" in letters[argument.head : nearest]
    is_own = any(nearest == own.head for own in claim.arguments.values())
    if label == ENTAILED and argument.head < nearest and not (is_conjunct or is_own):
        wrong = _phrase(claim, argument.head + 1, nearest)
        if wrong and "of" not in map(claim.word, range(argument.head, nearest)):
            yield Pair(premise, verb.active(wrong, other), OPEN, "nearest noun")


def _place(claim: Claim, subject: Argument) -> str:
    """A kind for an asserted claim, so that hard places are drawn as often as easy ones."""
    letters = claim.heads.letters
    if letters[subject.head + 1 : claim.frame.predicate].strip("ar"):
        return "far subject"
    return "later clause" if letters[: subject.start].strip("q") else "first clause"


def _turned(claim: Claim, verb: _Verb, subject: _Thing, other: _Thing) -> Iterator[Pair]:
    if claim.enclosed_by or subject == other or "q" in claim.heads.letters:
        return
    premise, swapped = _text(claim), ENTAILED if claim.is_symmetric else CONTRADICTED
    yield Pair(premise, verb.passive(subject, other), ENTAILED, "passive")
    yield Pair(premise, verb.passive(other, subject), swapped, "swapped passive")
    yield Pair(premise, verb.active(other, subject), swapped, "swapped")
    # An odd sentence is entailed here, so that its oddness alone tells nothing.
    odd = verb.passive(other, subject)
    yield Pair(odd, verb.active(other, subject), ENTAILED, "active")
    yield Pair(odd, verb.active(subject, other), swapped, "swapped active")


def _cut_short(
    claim: Claim, verb: _Verb, subject: _Thing, claims: Sequence[Claim]
) -> Iterator[Pair]:
    """To say that the mayor left is not to say the mayor."""
    start, end, _ = claim.arguments["ARG1"]
    if claim.enclosed_by or not claim.heads.is_clause(start, end):
        return
    for inner in claims:
        first = min(inner.arguments.values(), default=None)
        is_finite = not inner.word(inner.frame.predicate).endswith("ing")
        is_own = first and first.start == start < inner.frame.predicate < end
        if first and is_own and is_finite and (other := _thing(inner, first)):
            yield Pair(_text(claim), verb.active(subject, other), OPEN, "cut short")


def _label(claim: Claim) -> str:
    return (
        CONTRADICTED if claim.enclosed_by == {DENIAL} else OPEN if claim.enclosed_by else ENTAILED
    )


def _thing(claim: Claim, argument: Argument) -> _Thing | None:
    """The argument up to its head, if that is a short noun phrase that means much the same."""
    start, end, head = argument
    start += claim.word(start) == "by"
    if end - start == 1 and claim.word(start) in _PRONOUNS:
        return _PRONOUNS[claim.word(start)]
    is_whole = head + 1 == end or claim.word(head + 1) not in ("of", "and", "or", "'s")
    found = _SHORT_PHRASE.fullmatch(claim.heads.letters, start, head + 1)
    return _phrase(claim, start, head) if found and is_whole else None


def _phrase(claim: Claim, first: int, head: int) -> _Thing | None:
    found = _SHORT_PHRASE.search(claim.heads.letters, first, head + 1)
    if found is None or claim.word(found.start()) in ("no", "any", "neither"):
        return None
    words, noun = [*claim.heads.words[found.start() : head + 1]], claim.word(head)
    is_ordinary = found.start() == 0 and lemmatizer().getAllLemmas(words[0].lower())
    if is_ordinary or found[0][0] == "d":
        words[0] = words[0].lower()
    lemmas = lemmatizer().getAllLemmas(noun, "NOUN").get("NOUN", [noun])
    return _Thing(" ".join(words), " ".join(words), lemmas[0] != noun or noun == "people")


def _be(subject: _Thing, singular: str, plural: str) -> str:
    return plural if subject.is_plural else singular


def _text(claim: Claim) -> str:
    return " ".join(claim.heads.words)


def _sentence(*parts: str | None) -> str:
    text = " ".join(filter(None, parts))
    return f"{text[0].upper()}{text[1:]}."
