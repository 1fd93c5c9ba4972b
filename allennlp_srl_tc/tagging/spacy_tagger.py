"""Parts of speech or named entities in the place of roles."""

from collections.abc import Sequence

from overrides import overrides

from allennlp_srl_tc.labeling.frames import Span, bio_tags, spans_to_tags
from allennlp_srl_tc.tagging.tagger import Layers, Tagger
from allennlp_srl_tc.text.annotations import ENTITIES, PARTS_OF_SPEECH, annotate, spacy_pipeline


class EntityTagger(Tagger):
    """BIO tags for spaCy's entity types."""

    @overrides
    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        return tuple(bio_tags(spacy_pipeline(ENTITIES).pipe_labels["ner"]))

    @overrides
    def layers(self, texts: Sequence[Sequence[str]], for_data_set: bool) -> list[Layers]:
        docs = annotate(texts, ENTITIES)
        return [[[(span.label_, span.start, span.end) for span in doc.ents]] for doc in docs]


class PartOfSpeechTagger(Tagger):
    """Penn Treebank tags. Each wordpiece gets the tag of its word."""

    @overrides
    def inventory(self, for_data_set: bool) -> tuple[str, ...]:
        return ("O", *spacy_pipeline(PARTS_OF_SPEECH).pipe_labels["tagger"])

    @overrides
    def layers(self, texts: Sequence[Sequence[str]], for_data_set: bool) -> list[Layers]:
        docs = annotate(texts, PARTS_OF_SPEECH)
        return [[[(token.tag_, token.i, token.i + 1) for token in doc]] for doc in docs]

    @overrides
    def to_tags(self, spans: list[Span], length: int) -> list[str]:
        return [tag[2:] or tag for tag in spans_to_tags(spans, length)]
