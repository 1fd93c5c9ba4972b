"""Which PropBank rolesets a word can have."""

import json
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from srl_tc.frames.frame import ADJECTIVE, AUXILIARY, NOUN, PREDICATE_ROLES, VERB, Frame, Span
from srl_tc.frames.meanings import Meanings
from srl_tc.jobs.memo import Memo
from srl_tc.text.lemmas import lemmatizer
from srl_tc.text.words import plain

UNIVERSAL_TAGS = {VERB: "VERB", AUXILIARY: "VERB", NOUN: "NOUN", ADJECTIVE: "ADJ"}


class Candidate(NamedTuple):
    """The number of a roleset that a word can have, and a code for how well the word fits it."""

    sense: int
    fit: int = 0


class Lexicon:
    """Narrows a predicate's rolesets down to a few, for the network to score."""

    name: str
    # What the constructor was given, which an export keeps.
    source: bytes
    joins_hyphens = False
    senses: list[str]
    sense_numbers: dict[str, int]
    meanings: Meanings = {}

    def candidates(self, words: Sequence[str], position: int, kind: str) -> list[Candidate]:
        """The rolesets that the word at this position can have."""
        raise NotImplementedError

    def choose(
        self, words: Sequence[str], frame: Frame, scored: Sequence[tuple[Candidate, float]]
    ) -> str:
        """The sense of a frame whose spans are known, from its candidates and their scores."""
        raise NotImplementedError

    def is_unopposed(self, candidate: Candidate, spans: Sequence[Span], kind: str) -> bool:
        """Whether `choose` would take this one if its score is the best, and need not be asked."""
        return False

    def hints(self, words: Sequence[str]) -> list[int]:
        """For each word, a bit for each kind of predicate that it is known to be at times."""
        return [0] * len(words)

    def compounds(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """The runs of words and hyphens that the network should read as one word."""
        return []


class FormLexicon(Lexicon):
    """The rolesets that each word form was seen with. It does not know what they mean.

    `source` is a JSON list of entries such as `["gave", "verb", "give_up.07"]`.
    """

    name = "forms"

    def __init__(self, source: bytes) -> None:
        self.source, entries = source, json.loads(source)
        self.senses = sorted({sense for _, _, sense in entries})
        self.sense_numbers = {sense: number for number, sense in enumerate(self.senses)}
        self._by_form: dict[tuple[str, str], set[int]] = defaultdict(set)
        for form, kind, sense in entries:
            self._by_form[form, kind].add(self.sense_numbers[sense])
            if kind in (VERB, AUXILIARY):  # Seen in one inflection, a sense serves them all.
                self._by_form[sense.split(".")[0].split("_")[0], kind].add(
                    self.sense_numbers[sense]
                )
        self._candidates = Memo(self._find_candidates)

    def candidates(self, words: Sequence[str], position: int, kind: str) -> list[Candidate]:
        return self._candidates[words[position], kind]

    def _find_candidates(self, word_and_kind: tuple[str, str]) -> list[Candidate]:
        word, kind = word_and_kind
        # Gerunds and participles that have no entry of their own take the verb's.
        return [*map(Candidate, self._look_up(word, kind) or self._look_up(word, VERB))]

    def choose(
        self, words: Sequence[str], frame: Frame, scored: Sequence[tuple[Candidate, float]]
    ) -> str:
        """The best among those that fit the particles tagged with the predicate."""
        present = particles_of(words, frame)
        ranked = []
        for candidate, score in scored:
            needed = lemma_of(self.senses[candidate.sense]).split("_")[1:]
            fits = not present.isdisjoint(needed) if needed else not present
            ranked.append((fits, score, -candidate.sense))
        if not ranked:
            return guessed_sense(words[frame.predicate], frame.kind)
        return self.senses[-max(ranked)[2]]

    def _look_up(self, word: str, kind: str) -> list[int]:
        form = form_of(word)
        forms = [form, *_known_lemmas[form, kind]]
        return sorted(set().union(*(self._by_form.get((form, kind), ()) for form in forms)))


def lemma_of(sense: str) -> str:
    return sense.rpartition(".")[0]


def guessed_sense(word: str, kind: str) -> str:
    """The sense of a word that no roleset is known for."""
    return f"{_known_lemmas[form_of(word), kind][0]}.01"


def particles_of(words: Sequence[str], frame: Frame) -> set[str]:
    """The other words that are tagged as part of the predicate, such as `up` in `gave it up`."""
    return {
        form_of(word)
        for role, start, end in frame.spans
        if role in PREDICATE_ROLES
        for word in words[start + (start == frame.predicate) : end]
    }


def form_of(word: str, lower: bool = True) -> str:
    return re.sub(r"\s", "_", plain(word.lower() if lower else word)) or "_"


def _lemmas(form_and_kind: tuple[str, str]) -> tuple[str, ...]:
    form, kind = form_and_kind
    return tuple(filter(None, lemmatizer().getLemma(form, UNIVERSAL_TAGS[kind]))) or (form,)


_known_lemmas = Memo(_lemmas)
