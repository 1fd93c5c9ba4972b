"""Writes a corpus's events to a file, going on where an earlier run stopped."""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from allennlp.common.util import JsonDict

from allennlp_srl_tc.fes.corpus import Document, corpus_files, read_documents_of
from allennlp_srl_tc.fes.events import FORMAT_VERSION, to_line
from allennlp_srl_tc.fes.extractor import EventExtractor
from allennlp_srl_tc.text.files import InputError, PathLike, error_at, require_any
from allennlp_srl_tc.text.outputs import Output, json_line

logger = logging.getLogger(__name__)


def documents_to_annotate(
    paths: Sequence[PathLike], output: Path | None, encoding: str, skip_unreadable: bool
) -> Iterator[Document]:
    """Checks at once that the output is no part of the input, and then reads lazily."""
    files = list(corpus_files(paths))
    if output is not None and any(output.is_relative_to(Path(path).resolve()) for path in paths):
        raise error_at(output, None, "the output would overwrite the input, or lie within it")

    def read() -> Iterator[Document]:
        for file, name in files:
            try:
                for document in read_documents_of(file, name, encoding):
                    if document.events is not None or document.endings:
                        cause = (
                            "expected texts, got events or endings, which readers take as they are"
                        )
                        raise error_at(file, None, cause)
                    yield document
            except (InputError, OSError) as error:
                if not skip_unreadable:
                    raise
                logger.warning("Skipped the rest of a file. %s", error)

    return require_any(read(), ", ".join(map(str, paths)), "documents")


class Annotator:
    """Turns documents into lines of events. `options` are those of `EventExtractor`."""

    def __init__(self, serialization_dir: str | None, **options: Any) -> None:
        self.extractor = EventExtractor(serialization_dir=serialization_dir, **options)

    def __call__(self, documents: Iterable[Document]) -> Iterator[str]:
        for document, events, _ in self.extractor.stream(documents):
            yield json_line(to_line(document.id, document.text, events, self.extractor.settings))


def resume(output: Output, documents: Iterator[Document], settings: JsonDict) -> int:
    """Passes over the documents that `output` holds, drops a torn last line, and counts the rest.

    A file that holds anything else is refused, and left as it is.
    """

    def check(number: int, line: bytes) -> None:
        document = next(documents, None)
        if document is None or not _is_line_of(line, document, settings):
            cause = "not from this corpus with these settings; delete the file or name another"
            raise error_at(output.file, number, cause)

    return output.keep_lines(check)


def _is_line_of(line: bytes, document: Document, settings: JsonDict) -> bool:
    expected = (FORMAT_VERSION, document.id, document.text, settings)
    try:
        record = json.loads(line)
        found = tuple(record[key] for key in ("format_version", "id", "text", "settings"))
    except (ValueError, KeyError, TypeError):
        return False
    return found == expected and line.endswith(b"\n")
