"""Which PropBank rolesets a word can have."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from allennlp.common import Registrable
from allennlp.data import Vocabulary

from allennlp_srl_tc.labeling.frame_files import read_rolesets
from allennlp_srl_tc.labeling.frames import ADJECTIVE, AUXILIARY, NOUN, PREDICATE_ROLES, VERB, Frame
from allennlp_srl_tc.text.words import plain

FORMS_NAMESPACE = "predicate_forms"
ALIAS_KINDS = {"v": VERB, "n": NOUN, "j": ADJECTIVE}
UNIVERSAL_TAGS = {VERB: "VERB", AUXILIARY: "VERB", NOUN: "NOUN", ADJECTIVE: "ADJ"}

_REMEMBERED_WORDS = 100_000


class Candidate(NamedTuple):
    """The number of a roleset that a word can have, and a code for how well the word fits it."""

    sense: int
    fit: int = 0


class Lexicon(Registrable):
    """Narrows a predicate's rolesets down to a few, for the network to score."""

    default_implementation = "forms"
    joins_hyphens = False
    senses: list[str]
    sense_numbers: dict[str, int]

    def candidates(self, words: Sequence[str], position: int, kind: str) -> list[Candidate]:
        """The rolesets that the word at this position can have."""
        raise NotImplementedError

    def choose(
        self, words: Sequence[str], frame: Frame, scored: Sequence[tuple[Candidate, float]]
    ) -> str:
        """The sense of a frame whose spans are known, from its candidates and their scores."""
        raise NotImplementedError

    def hints(self, words: Sequence[str]) -> list[int]:
        """For each word, a bit for each kind of predicate that it is known to be at times."""
        return [0] * len(words)

    def compounds(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """The runs of words and hyphens that the network should read as one word."""
        return []


@Lexicon.register("forms")
class FormLexicon(Lexicon):
    """The rolesets of each word form, from the training data and from PropBank's frame files.

    `pretrained_file` is a folder or an archive of frame files, whose aliases join the vocabulary.
    AllenNLP drops a key of that name when it loads an archive, which holds them by then.

    Registered as a `Lexicon` with name "forms", the default.
    """

    def __init__(self, vocab: Vocabulary, pretrained_file: str | None = None) -> None:
        if pretrained_file is not None:
            vocab.add_tokens_to_namespace(list(_read_aliases(pretrained_file)), FORMS_NAMESPACE)
        entries = known_forms(vocab)
        self.senses = sorted({sense for _, _, sense in entries})
        self.sense_numbers = {sense: number for number, sense in enumerate(self.senses)}
        self._by_form: dict[tuple[str, str], set[int]] = defaultdict(set)
        for form, kind, sense in entries:
            self._by_form[form, kind].add(self.sense_numbers[sense])
            if kind in (VERB, AUXILIARY):  # Seen in one inflection, a sense serves them all.
                self._by_form[sense.split(".")[0].split("_")[0], kind].add(
                    self.sense_numbers[sense]
                )
        self._remembered: dict[tuple[str, str], list[Candidate]] = {}

    def candidates(self, words: Sequence[str], position: int, kind: str) -> list[Candidate]:
        word = words[position]
        found = self._remembered.get((word, kind))
        if found is None:
            if len(self._remembered) > _REMEMBERED_WORDS:
                self._remembered = {}
            # Gerunds and participles that have no entry of their own take the verb's.
            found = [*map(Candidate, self._look_up(word, kind) or self._look_up(word, VERB))]
            self._remembered[word, kind] = found
        return found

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
        forms = [form, *_lemmas(form, kind)]
        return sorted(set().union(*(self._by_form.get((form, kind), ()) for form in forms)))


def lexicon_entry(word: str, kind: str, sense: str) -> str:
    """A line of the vocabulary, such as `gave verb give_up.07`."""
    return f"{form_of(word)} {kind} {form_of(sense, lower=False)}"


def known_forms(vocab: Vocabulary) -> list[list[str]]:
    """The form, the kind and the sense in each of those lines."""
    lines = vocab.get_token_to_index_vocabulary(FORMS_NAMESPACE)
    return [line.split(" ") for line in lines if " " in line]


def lemma_of(sense: str) -> str:
    return sense.rpartition(".")[0]


def guessed_sense(word: str, kind: str) -> str:
    """The sense of a word that no roleset is known for."""
    return f"{_lemmas(form_of(word), kind)[0]}.01"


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


def _lemmas(form: str, kind: str) -> tuple[str, ...]:
    import lemminflect  # Imported late to keep `allennlp --help` quick.

    return tuple(filter(None, lemminflect.getLemma(form, UNIVERSAL_TAGS[kind]))) or (form,)


def _read_aliases(frame_files: str) -> Iterator[str]:
    for roleset in read_rolesets(frame_files):
        for alias, part_of_speech in roleset.aliases:
            if (kind := ALIAS_KINDS.get(part_of_speech)) and (first := alias.split("_")[0]):
                yield lexicon_entry(first, kind, roleset.sense)
