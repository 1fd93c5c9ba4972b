"""Which PropBank rolesets a word can have."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from allennlp.common import FromParams
from allennlp.common.file_utils import cached_path
from allennlp.data import Vocabulary

from allennlp_srl_tc.labeling.frames import ADJECTIVE, AUXILIARY, NOUN, VERB
from allennlp_srl_tc.text.files import error_at, local_path
from allennlp_srl_tc.text.words import plain

FORMS_NAMESPACE = "predicate_forms"

_ALIAS_KINDS = {"v": VERB, "n": NOUN, "j": ADJECTIVE}
_UNIVERSAL_TAGS = {VERB: "VERB", AUXILIARY: "VERB", NOUN: "NOUN", ADJECTIVE: "ADJ"}
_REMEMBERED_WORDS = 100_000


def lexicon_entry(word: str, kind: str, sense: str) -> str:
    """A line of the vocabulary, such as `gave verb give_up.07`."""
    return f"{_form(word)} {kind} {_form(sense, lower=False)}"


def lemma_of(sense: str) -> str:
    return sense.rpartition(".")[0]


class Lexicon(FromParams):
    """The rolesets of each word form, from the training data and from PropBank's frame files.

    `pretrained_file` is a folder or an archive of frame files, whose aliases join the vocabulary.
    AllenNLP drops a key of that name when it loads an archive, which holds them by then.
    """

    def __init__(self, vocab: Vocabulary, pretrained_file: str | None = None) -> None:
        if pretrained_file is not None:
            vocab.add_tokens_to_namespace(list(_read_aliases(pretrained_file)), FORMS_NAMESPACE)
        lines = vocab.get_token_to_index_vocabulary(FORMS_NAMESPACE)
        entries = [line.split(" ") for line in lines if " " in line]
        self.senses = sorted({sense for _, _, sense in entries})
        self.sense_numbers = {sense: number for number, sense in enumerate(self.senses)}
        self._by_form: dict[tuple[str, str], set[int]] = defaultdict(set)
        for form, kind, sense in entries:
            self._by_form[form, kind].add(self.sense_numbers[sense])
            if kind in (VERB, AUXILIARY):  # Seen in one inflection, a sense serves them all.
                self._by_form[sense.split(".")[0].split("_")[0], kind].add(
                    self.sense_numbers[sense]
                )
        self._remembered: dict[tuple[str, str], list[int]] = {}

    def candidates(self, word: str, kind: str) -> list[int]:
        """Numbers of the rolesets that the word can have as this kind of predicate."""
        found = self._remembered.get((word, kind))
        if found is None:
            if len(self._remembered) > _REMEMBERED_WORDS:
                self._remembered = {}
            # Gerunds and participles that have no entry of their own take the verb's.
            found = self._look_up(word, kind) or self._look_up(word, VERB)
            self._remembered[word, kind] = found
        return found

    def choose(self, word: str, kind: str, scores: Iterable[float], particles: list[str]) -> str:
        """The best of `candidates` among those that fit the particles tagged with the predicate."""
        present = {_form(particle) for particle in particles}
        ranked = []
        for number, score in zip(self.candidates(word, kind), scores, strict=False):
            sense = self.senses[number]
            needed = lemma_of(sense).split("_")[1:]
            fits = not present.isdisjoint(needed) if needed else not present
            ranked.append((fits, score, -number))
        if not ranked:
            return f"{_lemmas(_form(word), kind)[0]}.01"
        return self.senses[-max(ranked)[2]]

    def _look_up(self, word: str, kind: str) -> list[int]:
        form = _form(word)
        forms = [form, *_lemmas(form, kind)]
        return sorted(set().union(*(self._by_form.get((form, kind), ()) for form in forms)))


def _form(word: str, lower: bool = True) -> str:
    return re.sub(r"\s", "_", plain(word.lower() if lower else word)) or "_"


def _lemmas(form: str, kind: str) -> tuple[str, ...]:
    import lemminflect  # Imported late to keep `allennlp --help` quick.

    return tuple(filter(None, lemminflect.getLemma(form, _UNIVERSAL_TAGS[kind]))) or (form,)


def _read_aliases(frame_files: str) -> Iterator[str]:
    folder = Path(cached_path(local_path(frame_files), extract_archive=True))
    files = sorted(folder.rglob("*.xml"))
    if not files:
        raise error_at(frame_files, None, "found no PropBank frame files (*.xml)")
    for file in files:
        try:
            rolesets = ElementTree.parse(file).iter("roleset")
        except ElementTree.ParseError as error:
            raise error_at(file, error.position[0], f"malformed XML: {error.msg}") from None
        for roleset in rolesets:
            for alias in roleset.iter("alias"):
                kind = _ALIAS_KINDS.get(alias.get("pos", ""))
                words = re.split(r"[\s_]", (alias.text or "").strip())
                if kind and words[0]:
                    yield lexicon_entry(words[0], kind, roleset.attrib["id"])
