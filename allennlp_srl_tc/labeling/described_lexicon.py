"""A lexicon that knows what the frame files say: every form of an alias, meanings and roles."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Optional

import numpy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from allennlp_srl_tc.labeling.descriptions import Describer, Descriptions
from allennlp_srl_tc.labeling.frame_files import Roleset, read_rolesets
from allennlp_srl_tc.labeling.frames import (
    AUXILIARY,
    AUXILIARY_SENSES,
    CORE_ROLE,
    KINDS,
    VERB,
    Frame,
)
from allennlp_srl_tc.labeling.hyphens import hyphenated_runs
from allennlp_srl_tc.labeling.lexicon import (
    ALIAS_KINDS,
    UNIVERSAL_TAGS,
    Candidate,
    Lexicon,
    form_of,
    guessed_sense,
    known_forms,
    lemma_of,
)
from allennlp_srl_tc.runtime.archives import carried_folder
from allennlp_srl_tc.runtime.storage import written_whole

# A candidate's `fit` has a bit for each of verb, noun and adjective, and then these.
_KIND_BITS, _OWN_LEMMA, _PARTICLE_NEXT, _PARTICLE_NEAR = 7, 8, 16, 32
HINTS, FITS = 8, 48
_WORDS_BEFORE, _WORDS_AFTER = 3, 8
_MISSING_ROLE_PENALTY = 2.0
# These are no words of their own, so the treebank keeps their hyphens inside the word.
_PREFIXES = frozenset("co de dis e inter mis pre re un".split())


class Entry(NamedTuple):
    """A roleset of a word form, provided that the `needed` words stand near it."""

    sense: int
    fit: int
    needed: Sequence[str]


@Lexicon.register("described")
class DescribedLexicon(Lexicon):
    """Gives the network the meaning and the roles of each roleset, and joins hyphenated predicates.

    With it a labeler can choose senses and role numbers for words that training never saw.

    ```jsonnet
    lexicon: { type: 'described', pretrained_file: 'data/propbank_frames_3.4.tar.xz' }
    ```

    Registered as a `Lexicon` with name "described".

    # Parameters

    pretrained_file : A folder or an archive of frame files. AllenNLP drops a key of this name when
        it loads an archive, which carries what was read. Gold senses that they lack are not
        learned, except those of light verbs.
    describer : The sentence encoder that reads their texts.
    """

    joins_hyphens = True

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: str | None = None,
        describer: Optional[Describer] = None,
        serialization_dir: str | None = None,
    ) -> None:
        file = carried_folder(serialization_dir) / "rolesets.npz" if serialization_dir else None
        if file is not None and file.exists():
            with numpy.load(file) as stored:
                arrays = dict(stored)
        elif pretrained_file is not None:
            arrays = _compile(pretrained_file, known_forms(vocab), describer or Describer())
            if file is not None:
                with written_whole(file) as scratch:
                    numpy.savez(scratch, **arrays)  # type: ignore[arg-type]
        else:
            raise ConfigurationError("This lexicon needs frame files as its 'pretrained_file'.")
        self._rolesets, self._entries, self._hints = json.loads(arrays.pop("text").tobytes())
        self.descriptions = Descriptions(**arrays)
        self.senses = [sense for sense, _, _ in self._rolesets]
        self.sense_numbers = {sense: number for number, sense in enumerate(self.senses)}

    def candidates(self, words: Sequence[str], position: int, kind: str) -> list[Candidate]:
        """Those of every kind, since the network sees which kinds each one has."""
        fits: dict[int, int] = {}
        near = None
        for sense, fit, needed in self._entries.get(_key(words[position]), ()):
            if needed:
                if near is None:
                    after = [*map(_key, words[position + 1 : position + 1 + _WORDS_AFTER])]
                    near = {*after, *map(_key, words[max(0, position - _WORDS_BEFORE) : position])}
                if not near.issuperset(needed):
                    continue
                fit |= _PARTICLE_NEXT if after[:1] == needed[:1] else _PARTICLE_NEAR
            fits[sense] = max(fit, fits.get(sense, 0))
        return [Candidate(*pair) for pair in fits.items()]

    def choose(
        self, words: Sequence[str], frame: Frame, scored: Sequence[tuple[Candidate, float]]
    ) -> str:
        """The best one that suits the kind. It counts against one to lack a role that was found."""
        if len(scored) < 2:
            if scored:
                return self.senses[scored[0][0].sense]
            return guessed_sense(_key(words[frame.predicate]), frame.kind)
        found = {role for role, _, _ in frame.spans if CORE_ROLE.fullmatch(role)}

        def merit(entry: tuple[Candidate, float]) -> tuple[bool, float]:
            sense, _, roles = self._rolesets[entry[0].sense]
            suits = (sense in AUXILIARY_SENSES) == (frame.kind == AUXILIARY)
            return suits, entry[1] - _MISSING_ROLE_PENALTY * len(found.difference(roles))

        return self.senses[max(scored, key=merit)[0].sense]

    def hints(self, words: Sequence[str]) -> list[int]:
        return [self._hints.get(_key(word), 0) for word in words]

    def compounds(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """Such as `re - elected` and `fine - tuned`, but not `state - owned`, which is a frame."""
        return [
            (start, end)
            for start, end in hyphenated_runs(words)
            if _key(words[start]) in _PREFIXES or _key("".join(words[start:end])) in self._hints
        ]


@lru_cache(maxsize=100_000)
def _key(word: str) -> str:
    """Writers and the frame files both spell compounds with and without hyphens."""
    return form_of(word).translate({ord(hyphen): None for hyphen in "-‐‑"}) or "-"


def _compile(
    frame_files: str, gold_forms: list[list[str]], describer: Describer
) -> dict[str, numpy.ndarray]:
    """All that the lexicon needs, as arrays that an archive can carry."""
    by_sense = {roleset.sense: roleset for roleset in read_rolesets(frame_files)}
    for _, _, sense in gold_forms:
        if sense.endswith(".LV") and sense not in by_sense:
            by_sense[sense] = Roleset(sense, "light verb", {}, [(lemma_of(sense), "v")], 0)
    rolesets = [by_sense[sense] for sense in sorted(by_sense)]
    numbers = {roleset.sense: number for number, roleset in enumerate(rolesets)}

    fits: dict[str, dict[tuple[int, tuple[str, ...]], int]] = defaultdict(lambda: defaultdict(int))
    hints: dict[str, int] = defaultdict(int)
    for number, roleset in enumerate(rolesets):
        for form, fit, needed in _forms(roleset):
            fits[form][number, needed] |= fit
            if not needed:
                hints[form] |= fit & _KIND_BITS
    # Contractions and misspellings are known from the training data alone.
    for word, kind, sense in gold_forms:
        if sense in numbers and all(numbers[sense] != known for known, _ in fits[_key(word)]):
            particles = tuple(lemma_of(sense).split("_")[1:2])
            fits[_key(word)][numbers[sense], particles] = _kind_bit(kind)

    entries = {
        form: [Entry(sense, fit, needed) for (sense, needed), fit in sorted(found.items())]
        for form, found in fits.items()
    }
    meanings = [
        (sense, meaning, {role: text for role, (text, _) in roles.items()})
        for sense, meaning, roles, _, _ in rolesets
    ]
    text = json.dumps([meanings, entries, hints], separators=(",", ":")).encode()
    return describer(rolesets)._asdict() | {"text": numpy.frombuffer(text, numpy.uint8)}


def _forms(roleset: Roleset) -> Iterator[tuple[str, int, tuple[str, ...]]]:
    """Each word that can be the roleset's predicate, its fit, and the words that it then needs."""
    for alias, part_of_speech in roleset.aliases:
        if part_of_speech == "l":  # In `make_promise` the noun is the predicate, and has an alias.
            continue
        # Idioms, adverbs and prepositions have other tags, and no kind.
        kind = ALIAS_KINDS.get(part_of_speech)
        fit = _kind_bit(kind) if kind else 0
        fit |= _OWN_LEMMA if _key(alias) == _key(lemma_of(roleset.sense)) else 0
        parts = alias.lower().split("_")
        for head in {0} if kind == VERB else {0, len(parts) - 1}:
            needed = tuple(_key(part) for n, part in enumerate(parts) if n != head)
            for form in _inflections(parts[head], kind or VERB):
                yield _key(form), fit, needed
        if len(parts) > 1:  # As in `stiff-armed`, `follow-up` and `washed-up`.
            for form in _inflections(parts[-1], kind or VERB):
                yield _key("".join([*parts[:-1], form])), fit, ()


def _kind_bit(kind: str) -> int:
    return 1 << KINDS.index(VERB if kind == AUXILIARY else kind)


@lru_cache(maxsize=50_000)
def _inflections(lemma: str, kind: str) -> frozenset[str]:
    import lemminflect  # Imported late to keep `allennlp --help` quick.

    stem, _, last = lemma.rpartition("-")
    tag = UNIVERSAL_TAGS[kind]
    tables = lemminflect.getAllInflections(last, tag)
    if last.isalpha() and tag != "ADJ":
        ruled = lemminflect.getAllInflectionsOOV(last, tag)
        # The tables lack rare words, and some regular participles such as `suing`.
        tables = tables | {"ruled": ruled.get("VBG", ())} if tables else ruled
    forms = {lemma, *(stem + form for forms in tables.values() for form in forms)}
    british = {re.sub("(?<=...[iy])z(?=e|ing|ation)", "s", form) for form in forms}
    return frozenset(forms | british)
