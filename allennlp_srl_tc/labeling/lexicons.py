"""Builds a labeler's lexicon from its vocabulary and PropBank's frame files."""

import json
from collections.abc import Iterator

from allennlp.common import Registrable
from allennlp.data import Vocabulary

from allennlp_srl_tc.labeling.frame_files import read_rolesets
from srl_tc.frames.frame import ADJECTIVE, NOUN, VERB
from srl_tc.labeler.lexicon import FormLexicon, Lexicon, form_of

FORMS_NAMESPACE = "predicate_forms"
ALIAS_KINDS = {"v": VERB, "n": NOUN, "j": ADJECTIVE}


def lexicon_entry(word: str, kind: str, sense: str) -> str:
    """A line of the vocabulary, such as `gave verb give_up.07`."""
    return f"{form_of(word)} {kind} {form_of(sense, lower=False)}"


def known_forms(vocab: Vocabulary) -> list[list[str]]:
    """The form, the kind and the sense in each of those lines."""
    lines = vocab.get_token_to_index_vocabulary(FORMS_NAMESPACE)
    return [line.split(" ") for line in lines if " " in line]


class ConfiguredLexicon(Lexicon, Registrable):
    """A `Lexicon` that a config names."""

    default_implementation = "forms"


@ConfiguredLexicon.register("forms")
class LexiconOfForms(FormLexicon, ConfiguredLexicon):
    """The rolesets of each word form, from the training data and from PropBank's frame files.

    `pretrained_file` is a folder or an archive of frame files, whose aliases join the vocabulary.
    AllenNLP drops a key of that name when it loads an archive, which holds them by then.

    Registered as a `ConfiguredLexicon` with name "forms", the default.
    """

    def __init__(self, vocab: Vocabulary, pretrained_file: str | None = None) -> None:
        if pretrained_file is not None:
            vocab.add_tokens_to_namespace(list(_read_aliases(pretrained_file)), FORMS_NAMESPACE)
        super().__init__(json.dumps(known_forms(vocab)).encode())


def _read_aliases(frame_files: str) -> Iterator[str]:
    for roleset in read_rolesets(frame_files):
        for alias, part_of_speech in roleset.aliases:
            if (kind := ALIAS_KINDS.get(part_of_speech)) and (first := alias.split("_")[0]):
                yield lexicon_entry(first, kind, roleset.sense)
