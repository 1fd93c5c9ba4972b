"""Sentences in CoNLL-2012 columns, as OntoNotes and PropBank's other corpora come."""

import itertools
import re
from collections.abc import Iterator

from srl_tc.files.errors import error_at
from srl_tc.files.lines import Lines, read_lines
from srl_tc.files.paths import PathLike
from srl_tc.frames.frame import (
    ADJECTIVE,
    AUXILIARY,
    AUXILIARY_SENSES,
    NOUN,
    PREDICATE_ROLE,
    VERB,
    Annotated,
    Frame,
    Span,
)

Block = list[tuple[int, str]]

_NUMBER, _WORD, _PART_OF_SPEECH, _TREE, _LEMMA, _SENSE, _FIRST_ROLES = 2, 3, 4, 5, 6, 7, 11
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_ESCAPE = re.compile("|".join(_BRACKETS) + r"|^/(?=[.?-]$)")
_CELL = re.compile(r"((?:\([^()*]+)*)\*(\)*)")


def blocks_of(lines: Lines) -> Iterator[Block]:
    """The numbered lines of each sentence."""
    return (block for _, block in _numbered_blocks(lines))


def document_blocks(path: PathLike) -> Iterator[list[Block]]:
    """The sentences of each document, which a line `#begin document` opens."""
    for _, group in itertools.groupby(_numbered_blocks(read_lines(path)), lambda entry: entry[0]):
        yield [block for _, block in group]


def _numbered_blocks(lines: Lines) -> Iterator[tuple[int, Block]]:
    block: Block = []
    document = 0
    for number, line in lines:
        if line.strip() and not line.lstrip().startswith("#"):
            block.append((number, line))
            continue
        if block:
            yield document, block
            block = []
        document += line.lstrip("# ").startswith("begin document")
    if block:
        yield document, block


def parse_block(path: PathLike, block: Block) -> Annotated:
    rows = [line.split() for _, line in block]
    if other := _other_format(rows[0]):
        raise error_at(path, block[0][0], f"this is {other}; expected CoNLL-2012 columns of spans")
    width = max(len(rows[0]), _FIRST_ROLES)
    for position, ((number, _), row) in enumerate(zip(block, rows, strict=True)):
        if len(row) != width:
            raise error_at(path, number, f"expected {width} CoNLL-2012 columns, got {len(row)}")
        if row[_NUMBER] != str(position):
            cause = f"expected word number {position} in column 3, got {row[_NUMBER]!r}"
            raise error_at(path, number, cause)

    frames = []
    has_coreference = "*" not in rows[0][-1]  # As its last column, which may be left out.
    for column in range(_FIRST_ROLES, width - has_coreference):
        spans = _parse_column(path, block, [row[column] for row in rows])
        own = [range(start, end) for role, start, end in spans if role == PREDICATE_ROLE]
        if own:
            marked = (
                position for span in own for position in span if rows[position][_SENSE] != "-"
            )
            predicate = next(marked, own[0].start)
            frames.append(_frame(predicate, spans, rows[predicate]))
        elif spans:
            raise error_at(path, block[0][0], f"column {column + 1} has roles but no (V*)")
    words = [_ESCAPE.sub(lambda match: _BRACKETS.get(match[0], ""), row[_WORD]) for row in rows]
    return Annotated(words, sorted(frames, key=lambda frame: frame.predicate), _syntax(rows))


def _other_format(row: list[str]) -> str | None:
    """Both number their words from 1 in the first column, and put roles on heads."""
    if re.fullmatch(r"1(-\d+)?", row[0]) and len(row) >= 10 and "*" not in row[_TREE]:
        return "CoNLL-2009" if len(row) >= 14 and row[8].isdigit() else "CoNLL-U"
    return None


def _syntax(rows: list[list[str]]) -> list[tuple[str, str, str]]:
    """Each word's part of speech, and the three widest phrases that start and that end at it."""
    labels = []
    inside: list[str] = []
    for row in rows:
        opening, _, closing = row[_TREE].partition("*")
        started = opening.split("(")[1:]
        inside += started
        ended = [inside.pop() for _ in closing if inside]
        starts, ends = "(" + "(".join(started[:3]), ")".join(ended[-3:]) + ")"
        labels.append((row[_PART_OF_SPEECH], starts, ends))
    return labels


def _frame(predicate: int, spans: tuple[Span, ...], row: list[str]) -> Frame:
    lemma = None if row[_LEMMA] == "-" else row[_LEMMA]
    sense = None if lemma is None or row[_SENSE] == "-" else f"{lemma}.{row[_SENSE]}"
    kind = {"N": NOUN, "J": ADJECTIVE}.get(row[_PART_OF_SPEECH][0], VERB)
    return Frame(predicate, spans, AUXILIARY if sense in AUXILIARY_SENSES else kind, lemma, sense)


def _parse_column(path: PathLike, block: Block, cells: list[str]) -> tuple[Span, ...]:
    """Reads brackets. OntoNotes nests a few; the outermost counts, as in `srl-eval.pl`."""
    spans = []
    opened: list[tuple[str, int]] = []
    for position, cell in enumerate(cells):
        if cell == "*":
            continue
        match = _CELL.fullmatch(cell)
        if match:
            opened += [(role, position) for role in match[1].split("(")[1:]]
        if not match or len(match[2]) > len(opened):
            raise error_at(path, block[position][0], f"malformed or unmatched role {cell!r}")
        for _ in match[2]:
            role, start = opened.pop()
            if not opened:
                spans.append((role, start, position + 1))
    if opened:
        role, start = opened[0]
        raise error_at(path, block[start][0], f"the bracket of {role} is never closed")
    return tuple(spans)
