"""A request for each sentence of a document, so that the work grows in step with its length."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from more_itertools import peekable

from srl_tc.documents.columns import texts_of
from srl_tc.documents.entries import FILE, LINE, OBJECT, CorpusReader, Entry
from srl_tc.files.paths import PathLike
from srl_tc.frames.records import beside
from srl_tc.frames.requests import Request, to_request
from srl_tc.text.sentences import split_sentences
from srl_tc.text.words import PARAGRAPH_GAP, Offsets, split_words

# A sentence's record grows with the square of its words, so unpunctuated text goes in pieces.
LONGEST_SENTENCE = 400


def read_documents(
    paths: PathLike | Sequence[PathLike],
    format: str | None = None,
    text_columns: str | Sequence[str] = (),
    encoding: str = "utf-8",
    skip_unreadable: bool = False,
) -> Iterator[Request]:
    """Reads lazily whatever `srl-label` reads, for any method of `Labeler`.

    ```python
    Labeler.load().label(read_documents("pairs.tsv", text_columns=["sentence1", "sentence2"]))
    ```

    The options are those of `CorpusReader`.
    """
    columns = [text_columns] if isinstance(text_columns, str) else text_columns
    reader = CorpusReader(format, columns, encoding, skip_unreadable, name_files=True)
    return reader.read(paths, partial(requests_of_entry, text_columns=columns))


def requests_of_entry(entry: Entry, text_columns: Sequence[str]) -> Iterable[Request]:
    if entry.kind == LINE:
        request = to_request(entry.record["text"], entry.id)
        # A line of a single file is known by its place in the output.
        return [request if entry.id.isdigit() else request._replace(given={"id": entry.id})]
    if entry.kind == OBJECT and not (text_columns or is_document(entry.record)):
        return [to_request(entry.record, entry.id)]
    return requests_of_document(entry.record, entry.id, text_columns if entry.kind != FILE else ())


def is_document(record: Mapping[str, Any]) -> bool:
    """An object with `sentence` or `tokens` gets one record, however many sentences it has."""
    return record.get("sentence") is None and record.get("tokens") is None


def requests_of_document(
    record: Mapping[str, Any], default_id: Any, text_columns: Sequence[str] = ()
) -> Iterator[Request]:
    """A document without words gets one request, which has none, so that its row is not lost."""
    texts, fields = texts_of(record, text_columns)
    name = fields.pop("id", default_id)
    for column, text in texts.items():
        named = {"id": name} if column is None else {"id": name, "column": column}
        sentences = peekable(sentences_in(text))
        for number, (words, offsets) in enumerate(sentences or [([], [])]):
            start, end = (offsets[0][0], offsets[-1][1]) if words else (0, 0)
            own = named | {
                "sentence_index": number,
                "start": start,
                "end": end,
                "sentence": text[start:end],
            }
            given = own | beside(fields, own) if fields else own
            yield Request(
                text[start:end],
                words,
                offsets,
                [(0, len(words))] if words else [],
                given,
                None,
                start,
            )


def sentences_in(text: str) -> Iterator[tuple[list[str], list[Offsets]]]:
    """The words of each sentence and their offsets. A blank line always ends a sentence, and a
    single line break is a space."""
    edges = [0, *(gap.end() for gap in PARAGRAPH_GAP.finditer(text)), len(text)]
    for base, after in itertools.pairwise(edges):
        words, offsets = split_words(text[base:after], base)
        for first, last in split_sentences(words):
            for start in range(first, last, LONGEST_SENTENCE):
                end = min(start + LONGEST_SENTENCE, last)
                yield words[start:end], offsets[start:end]
