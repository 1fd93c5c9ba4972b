"""The one way to walk a corpus, which labeling, viewing and the finding of events share."""

import itertools
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import peekable

from srl_tc.documents.columns import COLUMNS, PARAGRAPH_BREAK, STORY
from srl_tc.documents.wrapping import first_wrapped_line
from srl_tc.files.errors import InputError, Item, error_at, located, require_any
from srl_tc.files.lines import (
    Lines,
    is_json_lines,
    parse_json_lines,
    read_json_lines,
    read_lines,
    starts_as_json,
)
from srl_tc.files.paths import PathLike, as_folder, each_path, files_within, suffix_of
from srl_tc.files.tables import NoHeaderError, column_name, header_of, parse_table
from srl_tc.frames.conll import document_blocks, parse_block
from srl_tc.frames.frame import Annotated
from srl_tc.jobs.streams import chunks

logger = logging.getLogger(__name__)

LINE, FILE, ROW, OBJECT = "line", "file", "row", "object"
AS_LINES, AS_DOCUMENT, AS_JSON = FORMATS = ("text", "document", "jsonl")
_TABLES = (".csv", ".tsv")
_LINES_FOR_A_HEADER, _LINES_FOR_WRAPPING = 3, 300


class Entry(NamedTuple):
    """A line of text, a whole file, a row of a table or a JSON object, as its `kind` says.

    `id` serves where the record has none: a file's path in its folder, or a line's number.
    """

    kind: str
    id: str
    record: dict[str, Any]
    line: int | None = None
    gold: Sequence[Annotated] | None = None


@dataclass(frozen=True)
class CorpusReader:
    """Reads files, folders, and zip or tar files of folders.

    A plain file in a folder is one document, and one that is named directly has a text on each
    line, unless `format` says otherwise.

    ```python
    list(CorpusReader().read("news/", lambda entry: [entry.id]))  # ["sport/1.txt", ...]
    ```

    # Parameters

    format : One of `FORMATS`. By default a file's name and first lines tell.
    text_columns : The columns that a table must have, in the place of the usual ones.
    encoding : That of plain files and tables. JSON is always UTF-8.
    skip_unreadable : Whether to warn of a bad file and go on with the next.
    name_files : Whether ids start with the file's name also where several are named directly.
    """

    format: str | None = None
    text_columns: Sequence[str] = ()
    encoding: str = "utf-8"
    skip_unreadable: bool = False
    name_files: bool = False

    def __post_init__(self) -> None:
        if self.format not in (None, *FORMATS):
            raise InputError(f"expected a format among {', '.join(FORMATS)}, got {self.format!r}")

    def read(
        self, paths: PathLike | Sequence[PathLike], convert: Callable[[Entry], Iterable[Item]]
    ) -> Iterator[Item]:
        """What `convert` makes of each entry. Its errors get the entry's file and line."""
        named = each_path(paths)
        for file, name in _files(named):
            shown = name or (str(file) if self.name_files and len(named) > 1 else None)
            try:
                for entry in self._entries(file, name, f"{shown}:" if shown else ""):
                    with located(file, entry.line):
                        yield from convert(entry)
            except (InputError, OSError) as error:
                if not self.skip_unreadable:
                    raise
                logger.warning("Skipped the rest of a file. %s", error)

    def _entries(self, file: PathLike, name: str | None, prefix: str) -> Iterator[Entry]:
        suffix, form = suffix_of(file), self.format
        if form == AS_JSON or (form is None and is_json_lines(file)):
            objects = read_json_lines(file)
            return (Entry(OBJECT, f"{prefix}{n}", record, n) for n, record in objects)
        if form is None and suffix.endswith(("conll", "conllu")):
            return _gold_documents(file, prefix)
        lines = peekable(read_lines(file, self.encoding))
        if form is None and (suffix in _TABLES or self.text_columns or _has_header(lines)):
            is_json = starts_as_json(lines)
            rows = parse_json_lines(file, lines) if is_json else self._rows(file, lines)
            return (Entry(OBJECT if is_json else ROW, f"{prefix}{n}", row, n) for n, row in rows)
        if form == AS_DOCUMENT or (form is None and name is not None):
            text = "\n".join(line for _, line in lines)
            return iter([Entry(FILE, name or str(file), {"text": text})])
        filled = _checked_lines(file, lines) if form is None else lines
        return (
            Entry(LINE, f"{prefix}{n}", {"text": line}, n) for n, line in filled if line.strip()
        )

    def _rows(self, file: PathLike, lines: Lines) -> Iterator[tuple[int, dict[str, str]]]:
        try:
            yield from parse_table(file, lines, [*map(column_name, self.text_columns)] or COLUMNS)
        except NoHeaderError:
            wanted = ", ".join(self.text_columns) or "text, or ROCStories' columns"
            advice = "name the column with --text-column, or label whole rows with --format text"
            raise error_at(file, 1, f"found no header with {wanted}; {advice}") from None


class _Member(os.PathLike):
    """A file that was unpacked, which errors call by its name in the archive."""

    def __init__(self, file: Path, shown: str) -> None:
        self._file, self._shown = file, shown

    def __fspath__(self) -> str:
        return str(self._file)

    def __str__(self) -> str:
        return self._shown


def _files(paths: Sequence[PathLike]) -> Iterator[tuple[PathLike, str | None]]:
    """Each file, and its name within its folder, if it has one."""
    for path in paths:
        with as_folder(path) as folder:
            if folder is None:
                yield path, None
                continue
            files = require_any(files_within(folder), path, "files")
            for file in files:
                name = file.relative_to(folder).as_posix()
                yield (file if os.path.isdir(path) else _Member(file, f"{path}!{name}")), name


def _gold_documents(file: PathLike, prefix: str) -> Iterator[Entry]:
    for number, blocks in enumerate(document_blocks(file), 1):
        gold = [parse_block(file, block) for block in blocks]
        text = PARAGRAPH_BREAK.join(" ".join(sentence.words) for sentence in gold)
        yield Entry(FILE, f"{prefix}{number}", {"text": text}, gold=gold)


def _has_header(lines: peekable) -> bool:
    """A lone `text`, or one between commas, may be prose."""
    for _, line in lines[:_LINES_FOR_A_HEADER]:
        separator, names = header_of(line, COLUMNS) or ("", [])
        if len(names) > 1 and (separator == "\t" or not any(" " in name for name in names)):
            return True
    return False


def _checked_lines(file: PathLike, lines: peekable) -> Lines:
    """Refuses what would be labeled in the wrong pieces if each line were taken for a text."""
    blocks = chunks(lines, _LINES_FOR_WRAPPING)  # A bad line comes up after those before it.
    opening = next(blocks, [])
    first = [line for _, line in opening]
    tabs = {line.strip().count("\t") for line in first[:_LINES_FOR_A_HEADER] if line.strip()}
    if len(tabs) == 1 and min(tabs) >= len(STORY) - 1:
        advice = "give it a header such as sentence1 to sentence5, or text, or pass --format text"
        raise error_at(file, 1, f"this looks like a table; {advice}")
    if (wrapped := first_wrapped_line(first)) is not None:
        raise error_at(
            file,
            wrapped + 1,
            "the lines look hard-wrapped, since this sentence goes on in the next; pass --format "
            "document (or name its folder) to read the file as one text, or --format text to "
            "label each line alone",
        )
    for number, line in itertools.chain(opening, itertools.chain.from_iterable(blocks)):
        if line.lstrip().startswith(('{"', '[{"')):
            advice = "end the file's name in .jsonl, or pass --format jsonl or --format text"
            raise error_at(file, number, f"this looks like JSON; {advice}")
        yield number, line
