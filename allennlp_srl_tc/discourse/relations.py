"""Relations from CoNLL-2016 folders, DISRPT's `.rels` files, or JSON Lines."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from allennlp.common.util import JsonDict

from srl_tc.files.errors import InputError, error_at
from srl_tc.files.lines import read_json_lines, read_lines
from srl_tc.files.paths import (
    STANDARD_INPUT,
    PathLike,
    each_path,
    files_within,
    local_path,
    suffix_of,
)
from srl_tc.files.tables import parse_table
from srl_tc.text.fields import text_field
from srl_tc.text.words import split_words

EXPLICIT = "explicit"
# The shared task scores only relations whose first sense is one of these.
CONLL_SENSES = (
    "Comparison.Concession",
    "Comparison.Contrast",
    "Contingency.Cause.Reason",
    "Contingency.Cause.Result",
    "Contingency.Condition",
    "EntRel",
    "Expansion.Alternative",
    "Expansion.Alternative.Chosen alternative",
    "Expansion.Conjunction",
    "Expansion.Exception",
    "Expansion.Instantiation",
    "Expansion.Restatement",
    "Temporal.Asynchronous.Precedence",
    "Temporal.Asynchronous.Succession",
    "Temporal.Synchrony",
)

_RELS_COLUMNS = "doc unit1_toks unit2_toks unit1_txt unit2_txt s1_toks s2_toks dir rel_type label"
_CONLL_FILES = ("relations.json", "relations-no-senses.json")


class Relation(NamedTuple):
    """Two arguments in the order of the text. This is all that a classifier may look at."""

    first: tuple[str, ...]
    second: tuple[str, ...]
    kind: str
    connective: str = ""
    direction: str = "1<2"
    same_sentence: bool | None = None


def read_relations(paths: Any) -> Iterator[tuple[PathLike, int, JsonDict]]:
    """Each record with its file and line."""
    for path in each_path(paths):
        for file in _files(path):
            is_table = suffix_of(file) == ".rels"
            rows = (
                parse_table(file, read_lines(file), _RELS_COLUMNS.split(), quoted=False)
                if is_table
                else read_json_lines(file)
            )
            yield from ((file, number, record) for number, record in rows)


def relation_of(record: Mapping[str, Any]) -> Relation:
    if "unit1_txt" in record:
        first, second = (
            tuple(word for word in text_field(record, (name,)).split() if word != "<*>")
            for name in ("unit1_txt", "unit2_txt")
        )
        if not "".join(first + second).strip("_"):
            raise InputError(
                "its words are masked as underscores; restore them with DISRPT's "
                "process_underscores.py, or leave this document out"
            )
        if not record.get("rel_type", "").strip():
            raise InputError(
                "expected 'rel_type' to say whether it is explicit; DISRPT's files up to 2023 lack "
                "that column, so take a later release or add it"
            )
        if record.get("dir") not in ("1<2", "1>2"):
            raise InputError(f"expected 'dir' to be 1<2 or 1>2, got {record.get('dir')!r}")
        same = record["s1_toks"] == record.get("s2_toks") if "s1_toks" in record else None
        return Relation(first, second, record["rel_type"].strip().lower(), "", record["dir"], same)

    if isinstance(record.get("Arg1"), dict):
        arguments = [_part(record, name) for name in ("Arg1", "Arg2")]
        texts = [text_field(argument, ("RawText",)) for argument in arguments]
        connective = _part(record, "Connective").get("RawText", "")
        starts = [(_places(argument) or [(0, 0)])[0] for argument in arguments]
        swapped, same = starts[1][0] < starts[0][0], starts[0][1] == starts[1][1]
        # Implicit relations carry the connective that annotators inserted, and their type tells
        # EntRel from the rest. The shared task's test files have neither.
        is_explicit = (
            bool(_part(record, "Connective").get("TokenList")) and record.get("Type") != "AltLex"
        )
        kind, connective = (EXPLICIT, connective) if is_explicit else ("implicit", "")
    else:
        texts = [text_field(record, (name,)) for name in ("arg1", "arg2")]
        connective, swapped, same = record.get("connective") or "", False, None
        kind = record.get("type") or (EXPLICIT if connective else "implicit")
    if not isinstance(connective, str) or not isinstance(kind, str):
        raise InputError("expected the connective and the type to be strings")
    first, second = (tuple(split_words(text)[0]) for text in (texts[::-1] if swapped else texts))
    return Relation(
        first, second, kind.lower(), connective.lower(), "1>2" if swapped else "1<2", same
    )


def senses_of(record: Mapping[str, Any]) -> list[str]:
    """Any of them is a right answer. There are none for a relation that the shared task ignores."""
    senses = record.get("Sense", record.get("label"))
    senses = [senses] if isinstance(senses, str) else senses
    if (
        not senses
        or not isinstance(senses, list)
        or not all(isinstance(s, str) and s.strip() for s in senses)
    ):
        raise InputError(f"expected a 'label' or a 'Sense', got {senses!r:.40}")
    if "Sense" in record:
        return [s for s in senses if s in CONLL_SENSES] if senses[0] in CONLL_SENSES else []
    return [sense.strip().lower() for sense in senses]


def to_shared_task(record: Mapping[str, Any], sense: str) -> JsonDict:
    """The line that the CoNLL-2016 scorer reads."""
    if not isinstance(record.get("Arg1"), dict):
        raise InputError("the shared task's format needs the shared task's relations.json")
    parts = {
        name: {"TokenList": [token for token, _ in _places(_part(record, name))]}
        for name in ("Arg1", "Arg2", "Connective")
    }
    implicit = "EntRel" if sense == "EntRel" else "Implicit"
    kind = record.get("Type") or ("Explicit" if parts["Connective"]["TokenList"] else implicit)
    return {
        "ID": record.get("ID"),
        "DocID": record.get("DocID"),
        "Type": kind,
        "Sense": [sense],
    } | parts


def _part(record: Mapping[str, Any], name: str) -> Mapping[str, Any]:
    if not isinstance(record.get(name), dict):
        raise InputError(f"expected {name!r} to be an object")
    return record[name]


def _places(part: Mapping[str, Any]) -> list[tuple[int, int]]:
    """The number of each token in its document, and that of its sentence."""
    try:
        return [
            (int(float(entry[2])), int(float(entry[3]))) for entry in part.get("TokenList") or []
        ]
    except (TypeError, LookupError, ValueError, OverflowError):
        raise InputError("expected five numbers for each entry of 'TokenList'") from None


def _files(path: PathLike) -> list[PathLike]:
    if path == STANDARD_INPUT or not (folder := local_path(path)).is_dir():
        return [path]
    for name in _CONLL_FILES:
        if (folder / name).exists():
            return [folder / name]
    files: list[PathLike] = [file for file in files_within(folder) if suffix_of(file) == ".rels"]
    if not files:
        raise error_at(path, None, "empty data set: found no relations.json and no .rels file")
    return files
