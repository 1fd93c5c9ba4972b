"""A row for each frame, for a data frame or a spreadsheet."""

import csv
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from more_itertools import peekable

from srl_tc.files.outputs import json_line
from srl_tc.frames.frame import PREDICATE_ROLES
from srl_tc.frames.grammar import is_passive, subject_and_object, with_light_noun
from srl_tc.frames.meanings import NO_MEANING
from srl_tc.frames.records import Analysis, Record, beside

_ROLE_COLUMNS = (
    "ARG0 ARG1 ARG2 ARG3 ARG4 ARGM-TMP ARGM-LOC ARGM-MNR ARGM-CAU ARGM-PRP ARGM-MOD".split()
)
ROW_COLUMNS = (
    *"document sentence_index sentence predicate kind sense meaning negated".split(),
    *"subject subject_head object object_head".split(),
    *_ROLE_COLUMNS,
    "other_roles",
    "confidence",
)
SEPARATORS = {".csv": ",", ".tsv": "\t"}
# The keys of the input that the columns above already show.
_SHOWN = ("id", "sentence_index", "sentence")
_OTHER_FIELDS = "other_fields"
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def rows_of(analysis: Analysis) -> Iterator[Record]:
    """Each has all of `ROW_COLUMNS`, with `None` for a missing role, then the input's fields."""
    request, given = analysis.request, analysis.request.given
    fields = {key: value for key, value in given.items() if key not in _SHOWN}

    def text(first: int, after: int) -> str:
        return " ".join(request.text_of(first, after).split())

    sentences = [text(*sentence) for sentence in request.sentences]
    starts = [start for start, _ in request.sentences]
    for frame in analysis.listed:
        number = bisect_right(starts, frame.predicate) - 1
        row: Record = dict.fromkeys(ROW_COLUMNS)
        row.update(
            document=given.get("id", request.name),
            sentence_index=given.get("sentence_index", number) if len(starts) == 1 else number,
            sentence=sentences[number],
            predicate=analysis.predicate_of(frame),
            kind=frame.kind,
            sense=frame.sense,
            meaning=analysis.meanings.get(frame.sense or "", NO_MEANING)[0],
            negated=frame.predicate in analysis.negated,
            confidence=frame.confidence,
        )
        spans = with_light_noun(frame, analysis.frames)
        passive = is_passive(frame, analysis.heads, analysis.meanings)
        pair = subject_and_object(spans, frame.predicate, passive)
        for name, span in zip(("subject", "object"), pair, strict=True):
            if span is not None:
                row[name] = text(*span[1:])
                row[f"{name}_head"] = request.words[analysis.heads.of(*span[1:])]
        for role, first, after in frame.spans:
            if role not in PREDICATE_ROLES:
                column, cell = role.removeprefix("C-"), text(first, after)
                joint = " … " if column != role else "; "
                if column not in _ROLE_COLUMNS:
                    column, cell, joint = "other_roles", f"{role}: {cell}", "; "
                row[column] = cell if row[column] is None else row[column] + joint + cell
        yield row | beside(fields, row) if fields else row


def write_table(rows: Iterable[Record], separator: str, output: Callable[[], IO[str]]) -> None:
    """The first row's fields get columns. Any that only later rows have go into `other_fields`."""
    ahead = peekable(rows)
    header = [*ahead.peek(dict.fromkeys(ROW_COLUMNS))]
    writer = csv.writer(output(), delimiter=separator, lineterminator="\n")
    writer.writerow(map(_cell, [*header, _OTHER_FIELDS]))
    for row in ahead:
        cells = [row.pop(name, None) for name in header]
        writer.writerow(map(_cell, [*cells, row or None]))


def _cell(value: Any) -> Any:
    """A spreadsheet would run a text such as `=1+1`, unless an apostrophe comes first."""
    if isinstance(value, dict | list):
        return json_line(value)[:-1]
    if not isinstance(value, str):
        return value
    # With this line ending, Python's writer would leave a carriage return unquoted.
    value = value.replace("\r\n", "\n").replace("\r", "\n") if "\r" in value else value
    return f"'{value}" if _FORMULA.match(value) else value
