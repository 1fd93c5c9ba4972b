"""Parts of speech or named entities in the place of roles."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from overrides import overrides
from spacy.tokens import Doc

from allennlp_srl_tc.layers.spacy_model import ENTITIES, PARTS_OF_SPEECH, annotate, spacy_pipeline
from allennlp_srl_tc.tagging.tagger import Layers, Tagger
from srl_tc.frames.frame import Frame, Span, bio_tags, spans_to_tags
from srl_tc.jobs.text_cache import TextCache


def _as_layers(spans: Sequence[Any]) -> Layers:
    """One frame, which has no predicate."""
    return [[Frame(-1, tuple(map(tuple, spans)))]]


class _SpacyTagger(Tagger):
    """As with roles, only the texts of data sets are kept on disk."""

    _components: tuple[str, ...]

    def __init__(self, cache_directory: Path | None) -> None:
        self._cache = TextCache(cache_directory) if cache_directory else None

    @abstractmethod
    def _spans(self, doc: Doc) -> list[Span]: ...

    @overrides
    def layers(self, texts: Sequence[Sequence[str]], for_data_set: bool) -> list[Layers]:
        if not (for_data_set and self._cache):
            return [*map(_as_layers, self._annotate(texts))]
        identity = f"{self._components[-1]}-{spacy_pipeline(self._components).meta['version']}"
        found = self._cache.values(identity, texts, self._annotate)
        return [*map(_as_layers, found)]

    def _annotate(self, texts: Sequence[Sequence[str]]) -> list[list[Span]]:
        return [self._spans(doc) for doc in annotate(texts, self._components)]


class EntityTagger(_SpacyTagger):
    """BIO tags for spaCy's entity types."""

    _components = ENTITIES

    @overrides
    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        return tuple(bio_tags(spacy_pipeline(ENTITIES).pipe_labels["ner"]))

    @overrides
    def _spans(self, doc: Doc) -> list[Span]:
        return [(span.label_, span.start, span.end) for span in doc.ents]


class PartOfSpeechTagger(_SpacyTagger):
    """Penn Treebank tags. Each wordpiece gets the tag of its word."""

    _components = PARTS_OF_SPEECH

    @overrides
    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        return ("O", *spacy_pipeline(PARTS_OF_SPEECH).pipe_labels["tagger"])

    @overrides
    def _spans(self, doc: Doc) -> list[Span]:
        return [(token.tag_, token.i, token.i + 1) for token in doc]

    @overrides
    def to_tags(self, spans: list[Span], length: int) -> list[str]:
        return [tag[2:] or tag for tag in spans_to_tags(spans, length)]
