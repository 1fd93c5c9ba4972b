"""Tab-, comma-, semicolon- and bar-separated files with a header, and JSON in their place."""

import csv
import itertools
import re
from collections.abc import Collection, Iterator
from typing import Any

from more_itertools import peekable

from srl_tc.files.errors import InputError, error_at
from srl_tc.files.lines import (
    MAX_LINE_CHARACTERS,
    Lines,
    is_json_lines,
    parse_json_lines,
    read_lines,
    starts_as_json,
)
from srl_tc.files.paths import PathLike

_SEPARATORS = "\t,;|"
_HEADER_WITHIN_LINES = 20
_MOST_LINES_IN_A_ROW = 10_000
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')
_OPENS_A_QUOTE = re.compile(r'(?:^|\t)"')
# No other column is needed to make a table of texts.
_ENOUGH_ALONE = (["text"], ["sentence"])


class NoHeaderError(InputError):
    """None of a table's first lines names the columns that were looked for."""


def column_name(name: str) -> str:
    """One spelling for `Gold Label`, `gold-label` and `gold_label`."""
    return re.sub(r"[\s_-]+", "_", name.strip(' "').lower())


def read_records(
    path: PathLike, known: Collection[str], encoding: str = "utf-8"
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered records from JSON or a table. The file is read once, since it may be a pipe."""
    if is_json_lines(path):
        return parse_json_lines(path, read_lines(path))
    lines = peekable(read_lines(path, encoding))
    if starts_as_json(lines):
        return parse_json_lines(path, lines)
    return parse_table(path, lines, known)


def parse_table(
    path: PathLike, lines: Lines, known: Collection[str], quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Numbered rows. The header is the first line that names two `known` columns, or `text`.

    Those columns have their `column_name`, and others keep their spelling. Unless `quoted`, or the
    header is, quotation marks between tabs are text.
    """
    header_line, separator, spelled = _find_header(path, lines, known)
    header = [column_name(n) if column_name(n) in known else n.strip(' "') for n in spelled]
    for name in known:
        if header.count(name) > 1:
            raise error_at(path, header_line, f"the header names {name!r} twice")
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
    if separator != "\t":
        split = _split_csv(path, lines, separator)
    elif quoted or all(name.startswith('"') for name in spelled):
        split = _split_tabs(peekable(lines), len(header))
    else:
        split = ((number, line.split("\t")) for number, line in lines)
    for number, cells in split:
        if not any(cell.strip() for cell in cells):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            cause = f"{len(cells)} cells, but the header has {len(header)}; is a quote missing?"
            raise error_at(path, number, cause)
        yield number, dict(zip(header, cells, strict=False))


def header_of(line: str, known: Collection[str]) -> tuple[str, list[str]] | None:
    """The separator and the names, if this line is a header."""
    for separator in _SEPARATORS:
        names = line.split(separator)
        found = [name for name in map(column_name, names) if name in known]
        if len(found) >= min(2, len(known)) or found in _ENOUGH_ALONE:
            return separator, names
    return None


def _find_header(
    path: PathLike, lines: Lines, known: Collection[str]
) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in lines if line.strip())
    number = 0
    for number, line in itertools.islice(filled, _HEADER_WITHIN_LINES):
        if header := header_of(line, known):
            return number, *header
    if not number:
        raise error_at(path, 1, "empty data set: found no header")
    expected = f"expected columns among {', '.join(known)}"
    raise NoHeaderError(f"{path}, line 1: found no header; {expected}")


def _split_tabs(lines: peekable, width: int) -> Iterator[tuple[int, list[str]]]:
    """SNLI's and MultiNLI's own files leave quotation marks bare, and a CSV parser would swallow
    lines after one. So quotes count only where they make a row of the right width."""
    for number, line in lines:
        cells = line.split("\t")
        if _OPENS_A_QUOTE.search(line):
            more = _rest_of_row(lines, line, width)
            try:
                [whole] = csv.reader(["\n".join([line, *more])], delimiter="\t", strict=True)
            except csv.Error:
                whole = []
            if len(whole) == width:
                cells = whole
                for _ in more:
                    next(lines)
            else:
                cells = [*map(_unquoted, cells)]
        yield number, cells


def _rest_of_row(lines: peekable, first: str, width: int) -> list[str]:
    """The lines up to the one that closes an open quote, unless they are rows of their own."""
    more: list[str] = []
    quotes = first.count('"')
    is_complete = 0 < width - 1 <= first.count("\t")
    while quotes % 2 and len(more) < _MOST_LINES_IN_A_ROW:
        try:
            _, line = lines[len(more)]
        except IndexError:
            return []
        if is_complete and line.count("\t") >= width - 1:
            return []
        more.append(line)
        quotes += line.count('"')
    return more


def _unquoted(cell: str) -> str:
    match = _QUOTED_CELL.fullmatch(cell)
    return match[1].replace('""', '"') if match else cell


def _split_csv(path: PathLike, lines: Lines, separator: str) -> Iterator[tuple[int, list[str]]]:
    row_lines: list[int] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            row_lines.append(number)
            yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True):
            yield row_lines[0], cells
            row_lines.clear()
    except csv.Error as error:
        raise error_at(path, row_lines[0], f"malformed row: {error}") from None
