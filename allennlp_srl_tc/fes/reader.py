"""Documents and Story Cloze items as sequences of events."""

import itertools
import logging
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from allennlp.common import Lazy
from allennlp.common.checks import ConfigurationError
from allennlp.data import DatasetReader, Instance
from overrides import overrides

from allennlp_srl_tc.events.event import NEGATIVE, POSITIVE, Event
from allennlp_srl_tc.events.extractor import EventExtractor
from allennlp_srl_tc.events.stories import Document, documents_of, to_document
from allennlp_srl_tc.fes.indexing import EventsField
from srl_tc.documents.entries import CorpusReader, Entry
from srl_tc.files import storage
from srl_tc.files.errors import InputError, require_any
from srl_tc.jobs.streams import chunks, flatten_without_gc
from srl_tc.labeler.frame_cache import FrameCache

logger = logging.getLogger(__name__)

_DOCUMENTS_PER_CHUNK = 1024
_OPPOSITES = {POSITIVE: NEGATIVE, NEGATIVE: POSITIVE}


@DatasetReader.register("fes")
class FesReader(DatasetReader):
    """Reads the output of `fes-annotate`, or any corpus that it takes, or Story Cloze items.

    An instance is a document, in the field `sequences`. One with no events is left out.

    ```jsonnet
    dataset_reader: { type: 'fes', extractor: { pronoun_rule: false } }
    ```

    Registered as a `DatasetReader` with name "fes".

    # Parameters

    extractor : The options of `EventExtractor`, for text that has no events yet.
    words : Which words an event has besides the paper's three aspects: `none`, the `heads` of its
        entities, the content words of its `clause`, or `all`: those, its verbs,
        and one more "not" for any kind of negation.
    negation_flips : Whether a negated frame turns its sentiment around in a corpus of format
        version 1. In later ones, and in text, it always has.
    encoding : Of text files and tables.
    cache : Whether to keep the labeler's frames of data sets on disk.
    """

    def __init__(
        self,
        extractor: Lazy[EventExtractor] = Lazy(EventExtractor),  # noqa: B008
        words: str = "none",
        negation_flips: bool = False,
        encoding: str = "utf-8",
        cache: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(
            manual_distributed_sharding=True, manual_multiprocess_sharding=True, **kwargs
        )
        if words not in ("none", "heads", "clause", "all"):
            raise ConfigurationError(
                f"Expected none, heads, clause or all as words, got {words!r}."
            )
        self.extractor = extractor.construct(serialization_dir=self.serialization_dir)
        self._labelers_seen = {self.extractor.settings["labeler"]}
        self._words = words
        self._negation_flips = negation_flips
        self._encoding = encoding
        self.cache = (
            FrameCache(self.extractor.labeler, storage.cache_directory()) if cache else None
        )

    @overrides
    def _read(self, file_path: Any) -> Iterable[Instance]:
        documents = require_any(self._documents(file_path), file_path, "documents")
        chosen = itertools.islice(self.shard_iterable(documents), self.max_instances)
        found = (self.instance(*entry) for entry in self.extractor.stream(chosen, self.cache))
        kept: Iterator[Instance] = (
            instance for instance in found if _has_events(instance["sequences"])
        )
        kept = flatten_without_gc(chunks(kept, _DOCUMENTS_PER_CHUNK))
        is_share = self.get_worker_info() or self.get_distributed_info()
        return kept if is_share else require_any(kept, file_path, "events")

    @overrides(check_signature=False)
    def text_to_instance(self, text: str, endings: Sequence[str] = ()) -> Instance:
        record = {"text": text} | ({"endings": list(endings)} if endings else {})
        return self.instance(*next(self.extractor.stream([to_document(record)])))

    def instance(
        self, document: Document, events: Sequence[Event], endings: Sequence[Sequence[Event]]
    ) -> Instance:
        if self._negation_flips and document.format_version == 1:
            events = [*map(_flipped, events)]
        prepared = [[*map(self.prepare, sequence)] for sequence in (events, *endings)]
        return Instance({"sequences": EventsField(prepared[0], prepared[1:], document.answer)})

    def prepare(self, event: Event) -> Event:
        """The event as this reader's model sees it."""
        if self._words == "all" and not event.is_marker:
            return event._replace(words=(*event.words, *event.verbs, *["not"] * event.is_negated))
        if self._words != "clause":
            entities = (event.subject, event.object) if self._words == "heads" else ()
            event = event._replace(words=tuple(entity.head for entity in entities if entity))
        return event

    def _documents(self, path: Any) -> Iterator[Document]:
        def checked(entry: Entry) -> Iterator[Document]:
            for document in documents_of(entry):
                self._check(document)
                yield document

        return CorpusReader(encoding=self._encoding).read(path, checked)

    def check_settings(self, document: Document) -> None:
        """Refuses events whose frames, entities or sentiment were found in another way."""
        own, theirs = self.extractor.settings, document.settings
        if theirs is None:
            return
        # The first corpora do not say what the user's files held.
        for key in (
            "frames",
            "lexicons",
            "coreference",
            "pronoun_rule",
            *theirs.keys() & {"files"},
        ):
            if theirs.get(key) != own.get(key):
                raise InputError(
                    f"document {document.id} was annotated with {theirs.get(key)} as {key}, but "
                    f"the reader's 'extractor' has {own.get(key)}; give both the same options"
                )
        # Stored corpora outlive the default labeler, and a better one may annotate training data.
        if (labeler := str(theirs.get("labeler"))) not in self._labelers_seen:
            self._labelers_seen.add(labeler)
            logger.warning(
                "Document %r was annotated with the labeler %r, but this reader labels new text "
                "with %r. Annotate it again, or set the extractor's 'labeler', for like events.",
                *(document.id, labeler, own["labeler"]),
            )

    def _check(self, document: Document) -> None:
        self.check_settings(document)


@DatasetReader.register("story_cloze")
class StoryClozeReader(FesReader):
    """As `fes`, but every document must have endings.

    It reads the official CSV, or JSON Lines with `text`, `endings` and `answer` (from 0).

    ```jsonnet
    validation_dataset_reader: { type: 'story_cloze' }
    ```

    Registered as a `DatasetReader` with name "story_cloze".
    """

    @overrides
    def _check(self, document: Document) -> None:
        if not document.endings:
            raise InputError(
                f"document {document.id} has no endings; "
                "expected the Story Cloze columns, or the key 'endings'"
            )


def _flipped(event: Event) -> Event:
    opposite = tuple(_OPPOSITES.get(name, name) for name in event.sentiment)
    return event._replace(sentiment=opposite) if event.is_negated else event


def _has_events(field: Any) -> bool:
    return bool(field.events or field.endings)
