"""The documents whose events are found, which may be stories with endings to choose from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from allennlp_srl_tc.events.event import FORMAT_VERSION, Event, events_of
from srl_tc.documents.columns import list_of_texts, text_of, texts_of, with_standard_keys
from srl_tc.documents.entries import FILE, LINE, Entry
from srl_tc.files.errors import InputError
from srl_tc.frames.frame import Annotated
from srl_tc.text.words import check_text


@dataclass(frozen=True)
class Document:
    """A text in which a blank line always ends a sentence.

    It may come with endings to choose from, with gold frames, or with its events.
    """

    id: Any
    text: str
    endings: Sequence[str] = ()
    answer: int | None = None
    gold: Sequence[Annotated] | None = None
    events: Sequence[Event] | None = None
    settings: Mapping[str, Any] | None = None
    format_version: int = FORMAT_VERSION


def documents_of(entry: Entry, text_columns: Sequence[str] = ()) -> list[Document]:
    """One, or with `text_columns` one for each of them."""
    if entry.gold is not None:
        return [Document(entry.id, entry.record["text"], gold=entry.gold)]
    if not text_columns or entry.kind in (LINE, FILE):
        return [to_document(entry.record, entry.id)]
    texts, fields = texts_of(entry.record, text_columns)
    name = fields.get("id", entry.id)
    names = [name] if len(texts) == 1 else [f"{name}:{column}" for column in texts]
    return [
        to_document({"text": text}, own) for own, text in zip(names, texts.values(), strict=True)
    ]


def to_document(record: Mapping[str, Any], default_id: Any = None) -> Document:
    """Takes `text` or `sentences`, with any `id`, `endings` and `answer`; or a line of events."""
    record = with_standard_keys(record)
    name = record.get("id", default_id)
    if "format_version" in record:
        settings = record.get("settings")
        if not isinstance(settings, dict) or not isinstance(record.get("text"), str):
            raise InputError("expected a line of fes-annotate to have 'text' and 'settings'")
        events, version = events_of(record), record["format_version"]
        return Document(
            name, record["text"], events=events, settings=settings, format_version=version
        )
    text = text_of(record)
    endings, answer = list_of_texts(record.get("endings", []), "'endings'"), record.get("answer")
    if "endings" in record and not endings:
        raise InputError("'endings' is empty")
    if endings and answer is not None and not (type(answer) is int and 0 <= answer < len(endings)):
        raise InputError(f"expected 'answer' to number an ending from 0, got {answer!r}")
    for part in (text, *endings):
        check_text(part)
    return Document(name, text, endings, answer if endings else None)
