"""From a corpus to the lines of `fes-annotate`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from allennlp.common.util import JsonDict

from allennlp_srl_tc.events.event import FORMAT_VERSION, to_line
from allennlp_srl_tc.events.extractor import EventExtractor
from allennlp_srl_tc.events.stories import Document, documents_of
from srl_tc.documents.entries import CorpusReader, Entry
from srl_tc.files.errors import InputError, require_any
from srl_tc.files.outputs import json_line
from srl_tc.files.paths import PathLike


def documents_to_annotate(paths: Sequence[PathLike], reader: CorpusReader) -> Iterator[Document]:
    def checked(entry: Entry) -> Iterator[Document]:
        for document in documents_of(entry, reader.text_columns):
            if document.events is not None or document.endings:
                raise InputError(
                    "expected texts, got events or endings, which readers take as they are"
                )
            yield document

    return require_any(reader.read(paths, checked), ", ".join(map(str, paths)), "documents")


class Annotator:
    """Turns documents into lines of events. `options` are those of `EventExtractor`."""

    def __init__(self, serialization_dir: str | None, **options: Any) -> None:
        self.extractor = EventExtractor(serialization_dir=serialization_dir, **options)

    def __call__(self, documents: Iterable[Document]) -> Iterator[str]:
        for document, events, _ in self.extractor.stream(documents):
            yield json_line(to_line(document.id, document.text, events, self.extractor.settings))


def is_line_of(settings: JsonDict, line: bytes, document: Document) -> bool:
    """Whether an earlier run with these settings wrote this line for this document."""
    expected = (FORMAT_VERSION, document.id, document.text, settings)
    try:
        record = json.loads(line)
        found = tuple(record[key] for key in ("format_version", "id", "text", "settings"))
    except (ValueError, KeyError, TypeError):
        return False
    return found == expected and line.endswith(b"\n")
