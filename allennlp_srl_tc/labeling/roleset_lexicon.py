"""Compiles PropBank's frame files into a lexicon, and into vectors for the network."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Optional

import numpy
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary

from allennlp_srl_tc.archives.carried import carried_folder
from allennlp_srl_tc.labeling.descriptions import Describer, Descriptions
from allennlp_srl_tc.labeling.frame_files import Roleset, read_rolesets
from allennlp_srl_tc.labeling.lexicons import ALIAS_KINDS, ConfiguredLexicon, known_forms
from srl_tc.files.storage import written_whole
from srl_tc.frames.frame import AUXILIARY, KINDS, VERB
from srl_tc.labeler.described_lexicon import (
    KIND_BITS,
    OWN_LEMMA,
    DescribedLexicon,
    FormEntry,
    lookup_key,
)
from srl_tc.labeler.lexicon import UNIVERSAL_TAGS, lemma_of


@ConfiguredLexicon.register("described")
class LexiconOfRolesets(DescribedLexicon, ConfiguredLexicon):
    """Gives the network the meaning and the roles of each roleset, and joins hyphenated predicates.

    With it a labeler can choose senses and role numbers for words that training never saw.

    ```jsonnet
    lexicon: { type: 'described', pretrained_file: 'data/propbank_frames_3.4.tar.xz' }
    ```

    Registered as a `ConfiguredLexicon` with name "described".

    # Parameters

    pretrained_file : A folder or an archive of frame files. AllenNLP drops a key of this name when
        it loads an archive, which carries what was read. Gold senses that they lack are not
        learned, except those of light verbs.
    describer : The sentence encoder that reads their texts.
    """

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
        super().__init__(arrays.pop("text").tobytes())
        self.descriptions = Descriptions(**arrays)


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
                hints[form] |= fit & KIND_BITS
    # Contractions and misspellings are known from the training data alone.
    for word, kind, sense in gold_forms:
        if sense in numbers and all(numbers[sense] != known for known, _ in fits[lookup_key(word)]):
            particles = tuple(lemma_of(sense).split("_")[1:2])
            fits[lookup_key(word)][numbers[sense], particles] = _kind_bit(kind)

    entries = {
        form: [FormEntry(sense, fit, needed) for (sense, needed), fit in sorted(found.items())]
        for form, found in fits.items()
    }
    meanings = [
        (sense, meaning, {role: text for role, (text, _) in roles.items()})
        for sense, meaning, roles, *_ in rolesets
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
        fit |= OWN_LEMMA if lookup_key(alias) == lookup_key(lemma_of(roleset.sense)) else 0
        parts = alias.lower().split("_")
        for head in {0} if kind == VERB else {0, len(parts) - 1}:
            needed = tuple(lookup_key(part) for n, part in enumerate(parts) if n != head)
            for form in _inflections(parts[head], kind or VERB):
                yield lookup_key(form), fit, needed
        if len(parts) > 1:  # As in `stiff-armed`, `follow-up` and `washed-up`.
            for form in _inflections(parts[-1], kind or VERB):
                yield lookup_key("".join([*parts[:-1], form])), fit, ()


def _kind_bit(kind: str) -> int:
    return 1 << KINDS.index(VERB if kind == AUXILIARY else kind)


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
