"""Tab-, comma-, semicolon- and bar-separated files with a header."""

import csv
import itertools
import re
from collections.abc import Collection, Iterator

from allennlp_srl_tc.text.files import PathLike, error_at, read_lines

_SEPARATORS = "\t,;|"
_HEADER_WITHIN_LINES = 20
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*)"')


def column_name(name: str) -> str:
    """One spelling for `Gold Label`, `gold-label` and `gold_label`."""
    return re.sub(r"[\s_-]+", "_", name.strip(' "').lower())


def read_table(
    path: PathLike, known: Collection[str], encoding: str = "utf-8", quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Numbered rows, holding the `known` columns. The header is the first line that names two."""
    lines = read_lines(path, encoding)
    header_line, separator, header = _find_header(path, lines, known)
    split = _split_tabs(lines, quoted) if separator == "\t" else _split_csv(path, lines, separator)
    for name in known:
        if header.count(name) > 1:
            raise error_at(path, header_line, f"the header names {name!r} twice")
    for number, cells in split:
        if not any(cell.strip() for cell in cells):
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            cause = f"{len(cells)} cells, but the header has {len(header)}; is a quote missing?"
            raise error_at(path, number, cause)
        named = zip(header, cells, strict=False)
        yield number, {name: cell for name, cell in named if name in known}


def _find_header(
    path: PathLike, lines: Iterator[tuple[int, str]], known: Collection[str]
) -> tuple[int, str, list[str]]:
    filled = ((number, line) for number, line in lines if line.strip())
    cause = "empty data set: found no header"
    for number, line in itertools.islice(filled, _HEADER_WITHIN_LINES):
        for separator in _SEPARATORS:
            names = [column_name(name) for name in line.split(separator)]
            if sum(name in known for name in names) >= 2:
                return number, separator, names
        cause = f"found no header; expected columns among {', '.join(known)}"
    raise error_at(path, 1, cause)


def _split_tabs(lines: Iterator[tuple[int, str]], quoted: bool) -> Iterator[tuple[int, list[str]]]:
    # SNLI's and MultiNLI's own files leave quotation marks bare, and a CSV parser would swallow
    # lines after one. So a row is one line, and only a cell that is quoted whole is unquoted.
    def unquote(cell: str) -> str:
        match = quoted and _QUOTED_CELL.fullmatch(cell)
        return match[1].replace('""', '"') if match else cell

    return ((number, [unquote(cell) for cell in line.split("\t")]) for number, line in lines)


def _split_csv(
    path: PathLike, lines: Iterator[tuple[int, str]], separator: str
) -> Iterator[tuple[int, list[str]]]:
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
