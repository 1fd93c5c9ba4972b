"""Parts of speech or named entities in the place of roles."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path

from overrides import overrides
from spacy.tokens import Doc

from allennlp_srl_tc.labeling.frames import Span, bio_tags, spans_to_tags
from allennlp_srl_tc.runtime.text_cache import TextCache
from allennlp_srl_tc.tagging.tagger import Layers, Tagger
from allennlp_srl_tc.text.annotations import ENTITIES, PARTS_OF_SPEECH, annotate, spacy_pipeline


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
            return [[spans] for spans in self._annotate(texts)]
        identity = f"{self._components[-1]}-{spacy_pipeline(self._components).meta['version']}"
        found = self._cache.values(identity, texts, self._annotate)
        return [[[*map(tuple, spans)]] for spans in found]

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
