"""Questions, passages and answers from SQuAD's files, or from JSON Lines."""

import itertools
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from allennlp.common.util import JsonDict

from srl_tc.files.errors import InputError, error_at, located
from srl_tc.files.lines import parse_json_lines, parse_json_object, read_lines
from srl_tc.files.paths import PathLike
from srl_tc.text.fields import text_field, whole_number

MAX_QUESTION_CHARACTERS = 10_000  # Every word of the passage attends to every word of it.

_PASSAGE = ("passage", "context")


class Answer(NamedTuple):
    text: str
    start: Any


def read_questions(path: PathLike) -> Iterator[tuple[int | None, JsonDict]]:
    """A flat record for each question, with its line if the file is JSON Lines."""
    lines = itertools.dropwhile(lambda entry: not entry[1].strip(), read_lines(path))
    for first_number, first in itertools.islice(lines, 1):
        if _is_question(first) or first.lstrip().startswith("["):
            yield from parse_json_lines(path, itertools.chain([(first_number, first)], lines))
            return
        try:
            document = json.loads("\n".join([first, *(line for _, line in lines)]))
        except json.JSONDecodeError as error:
            cause = f"expected SQuAD's JSON, or JSON Lines ({error.msg}, column {error.colno})"
            raise error_at(path, first_number + error.lineno - 1, cause) from None
        with located(path):
            records = flatten(document)
        yield from ((None, record) for record in records)


def flatten(document: Any) -> list[JsonDict]:
    """The questions of a whole SQuAD file, each with its passage."""
    return [
        entry | {"context": paragraph.get("context")}
        for number, article in enumerate(_objects(document, "data", "the file"))
        for paragraph in _objects(article, "paragraphs", f"data[{number}]")
        for entry in _objects(paragraph, "qas", f"a paragraph of data[{number}]")
    ]


def question_and_passage(record: Mapping[str, Any]) -> tuple[str, str]:
    return text_field(record, ("question",), MAX_QUESTION_CHARACTERS), text_field(record, _PASSAGE)


def answers_of(record: Mapping[str, Any]) -> list[Answer]:
    """None at all for a question that its passage does not answer."""
    if record.get("is_impossible") is True:
        return []
    given = record.get("answers")
    if isinstance(given, dict):  # The layout of Hugging Face's data sets.
        texts, starts = given.get("text"), given.get("answer_start")
        if isinstance(texts, list) and isinstance(starts, list) and len(texts) == len(starts):
            given = [{"text": t, "answer_start": s} for t, s in zip(texts, starts, strict=True)]
    entries = _objects({"answers": given}, "answers", "it")
    if not entries and record.get("is_impossible") is False:
        raise InputError("it is marked as answerable, but has no answers")
    return [Answer(text_field(entry, ("text",)), entry.get("answer_start")) for entry in entries]


def locate(answers: list[Answer], passage: str) -> tuple[int, int]:
    """The characters of the first answer that stands where it is said to."""
    for text, given in answers:
        start = whole_number(given)
        if start is not None and start >= 0 and passage.startswith(text, start):
            return start, start + len(text)
    raise InputError(f"the answer {answers[0].text!r:.60} is not at offset {answers[0].start!r}")


def _is_question(line: str) -> bool:
    """A SQuAD file opens with a line that is no whole object, or is one that holds `data`."""
    try:
        return "data" not in parse_json_object(line)
    except InputError:
        return False


def _objects(holder: Any, key: str, subject: str) -> list[JsonDict]:
    value = holder.get(key) if isinstance(holder, dict) else None
    if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
        raise InputError(f"expected {subject} to have a list of objects named {key!r}")
    return value
