"""The documents of a corpus: text files, JSON Lines, story tables, or gold frames."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from allennlp.common.file_utils import cached_path
from more_itertools import peekable

from allennlp_srl_tc.fes.events import Event, events_of
from allennlp_srl_tc.labeling.conll import parse_block, read_documents
from allennlp_srl_tc.labeling.frames import Annotated
from allennlp_srl_tc.text.files import (
    STANDARD_INPUT,
    InputError,
    PathLike,
    each_path,
    error_at,
    files_within,
    is_json_lines,
    local_path,
    located,
    read_lines,
    suffix_of,
)
from allennlp_srl_tc.text.records import field, text_field, whole_number
from allennlp_srl_tc.text.tables import column_name, header_of, parse_table, read_records
from allennlp_srl_tc.text.words import check_text

PARAGRAPH_BREAK = "\n\n"

_STORY = tuple(f"sentence{number}" for number in range(1, 6))
_CONTEXT = tuple(f"inputsentence{number}" for number in range(1, 5))
_ENDINGS = [(f"randomfifthsentencequiz{number}", f"sentencequiz{number}") for number in (1, 2)]
_ANSWER = "answerrightending"
_IDS = ("id", "storyid", "inputstoryid")
_COLUMNS = (*_STORY, *_CONTEXT, "input_sentence_1", "input_sentence_2", _ANSWER, *_IDS, "text")
_COLUMNS += ("sentence_1", "sentence_2")
_LINES_LOOKED_AT = 3
_TABLES = (".csv", ".tsv")
_PACKED = re.compile(r"\.(tar(\.\w+)?|tgz|zip)$", re.IGNORECASE)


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


def corpus_files(paths: PathLike | Sequence[PathLike]) -> Iterator[tuple[PathLike, str | None]]:
    """Each file, and its name within its folder or packed folder, if it has one."""
    for path in each_path(paths):
        if _PACKED.search(str(path)):
            folder = Path(cached_path(local_path(path), extract_archive=True))
        elif path == STANDARD_INPUT or not (folder := local_path(path)).is_dir():
            yield path, None
            continue
        yield from ((file, file.relative_to(folder).as_posix()) for file in files_within(folder))


def read_documents_of(
    file: PathLike, name: str | None, encoding: str = "utf-8"
) -> Iterator[Document]:
    """A plain file in a folder is one document. One named directly has a document on each line."""
    prefix = "" if name is None else f"{name}:"
    if suffix_of(file).endswith(("conll", "conllu")):
        for number, blocks in enumerate(read_documents(file), 1):
            gold = [parse_block(file, block) for block in blocks]
            text = PARAGRAPH_BREAK.join(" ".join(sentence.words) for sentence in gold)
            yield Document(f"{prefix}{number}", text, gold=gold)
        return
    lines = peekable(read_lines(file, encoding))
    if is_json_lines(file) or suffix_of(file) in _TABLES:
        rows = read_rows(file, encoding)
    elif _has_header(lines):
        rows = parse_table(file, lines, _COLUMNS)
    else:
        yield from _plain_documents(file, name, lines)
        return
    for number, record in rows:
        with located(file, number):
            document = to_document(record, f"{prefix}{number}")
        yield document


def read_rows(file: PathLike, encoding: str = "utf-8") -> Iterator[tuple[int, dict[str, Any]]]:
    """The numbered input of `to_document`, from a table or from JSON."""
    return read_records(file, _COLUMNS, encoding)


def _has_header(lines: peekable) -> bool:
    """A lone `text`, or one between commas, may be prose."""
    for _, line in lines[:_LINES_LOOKED_AT]:
        separator, names = header_of(line, _COLUMNS) or ("", [])
        if len(names) > 1 and (separator == "\t" or not any(" " in name for name in names)):
            return True
    return False


def _plain_documents(file: PathLike, name: str | None, lines: peekable) -> Iterator[Document]:
    if name is not None:
        text = "\n".join(line for _, line in lines)
        with located(file):
            check_text(text)
        yield Document(name, text)
        return
    tabs = {line.strip().count("\t") for _, line in lines[:_LINES_LOOKED_AT] if line.strip()}
    if len(tabs) == 1 and min(tabs) >= len(_STORY) - 1:
        cause = "this looks like a table; give it a header such as sentence1 to sentence5, or text"
        raise error_at(file, 1, cause)
    for number, line in lines:
        if line.strip():
            with located(file, number):
                if line.lstrip().startswith(('{"', '[{"')):
                    raise InputError("this looks like JSON; end the file's name in .jsonl")
                check_text(line)
            yield Document(str(number), line)


def to_document(record: Mapping[str, Any], default_id: Any = None) -> Document:
    """Takes `text` or `sentences`, with any `id`, `endings` and `answer`; or a line of events."""
    record = with_standard_keys(record)
    name = record.get("id", default_id)
    if "format_version" in record:
        settings = record.get("settings")
        if not isinstance(settings, dict) or not isinstance(record.get("text"), str):
            raise InputError("expected a line of fes-annotate to have 'text' and 'settings'")
        return Document(name, record["text"], events=events_of(record), settings=settings)
    given = field(record, ("text", "sentences", "sentence"))
    text = PARAGRAPH_BREAK.join(_texts([given] if isinstance(given, str) else given, "the text"))
    endings, answer = _texts(record.get("endings", []), "'endings'"), record.get("answer")
    if "endings" in record and not endings:
        raise InputError("'endings' is empty")
    if endings and answer is not None and not (type(answer) is int and 0 <= answer < len(endings)):
        raise InputError(f"expected 'answer' to number an ending from 0, got {answer!r}")
    for part in (text, *endings):
        check_text(part)
    return Document(name, text, endings, answer if endings else None)


def with_standard_keys(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Reads the columns of ROCStories and Story Cloze, in their makers' or Hugging Face's names."""
    row = {column_name(key).replace("_", ""): value for key, value in record.items()}
    found: dict[str, Any] = dict([("id", row[key]) for key in _IDS if row.get(key, "") != ""][:1])
    if _CONTEXT[0] not in row and row.keys() & {"text", "sentences", "sentence"}:
        return found | {key: value for key, value in record.items() if (key, value) != ("id", "")}
    if _CONTEXT[0] in row:
        record = {key: value for key, value in record.items() if key != "text"}
        found["sentences"] = [text_field(row, (name,)) for name in _CONTEXT]
        found["endings"] = [text_field(row, names) for names in _ENDINGS]
        if _ANSWER in row:
            if (answer := whole_number(row[_ANSWER])) not in (1, 2):
                raise InputError(f"expected AnswerRightEnding to be 1 or 2, got {row[_ANSWER]!r}")
            found["answer"] = int(answer == 2)
    elif _STORY[0] in row:
        later = {int(key[8:]) for key in row if re.fullmatch("sentence[1-9][0-9]*", key)}
        numbers = sorted(later.union(range(1, len(_STORY) + 1)))
        found["sentences"] = [field(row, (f"sentence{number}",)) for number in numbers]
    return {key: value for key, value in record.items() if key != "id"} | found


def _texts(value: Any, subject: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(text, str) for text in value):
        raise InputError(f"expected {subject} to be a list of strings, got {value!r:.40}")
    return [text.strip() for text in value] if len(value) > 1 else value
