"""spaCy's parts of speech and named entities, over words that are already split."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import spacy
from allennlp.common.checks import ConfigurationError
from spacy.language import Language
from spacy.tokens import Doc

from srl_tc.text.words import plain

SPACY_MODEL = "en_core_web_sm"
PARTS_OF_SPEECH = ("tok2vec", "tagger")
ENTITIES = ("ner",)
ALL_BUT_ENTITIES = (*PARTS_OF_SPEECH, "parser", "attribute_ruler", "lemmatizer")

_MOST_STRINGS = 500_000
_COMPONENTS = (*ALL_BUT_ENTITIES, *ENTITIES, "senter")


@cache
def spacy_pipeline(components: tuple[str, ...]) -> Language:
    if not spacy.util.is_package(SPACY_MODEL):
        raise ConfigurationError(
            "Parts of speech, entities and the stock labelers need spaCy's English model. "
            f"Run: python -m spacy download {SPACY_MODEL}"
        )
    return spacy.load(SPACY_MODEL, exclude=[name for name in _COMPONENTS if name not in components])


def annotate(texts: Iterable[Sequence[str]], components: tuple[str, ...]) -> Iterator[Doc]:
    """A `Doc` for each text, with a token for each of its words."""
    if len(spacy_pipeline(components).vocab.strings) > _MOST_STRINGS:
        spacy_pipeline.cache_clear()  # spaCy remembers every word that it has seen.
    pipeline = spacy_pipeline(components)
    docs = (Doc(pipeline.vocab, [plain(word) or " " for word in words]) for words in texts)
    return pipeline.pipe(docs, batch_size=64)
