"""Which fields of a row or a JSON object are its text and its id."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from srl_tc.files.errors import InputError
from srl_tc.files.tables import column_name
from srl_tc.frames.requests import list_of_strings
from srl_tc.text.fields import MissingFieldError, field, text_field, whole_number

PARAGRAPH_BREAK = "\n\n"
STORY = tuple(f"sentence{number}" for number in range(1, 6))
_CONTEXT = tuple(f"inputsentence{number}" for number in range(1, 5))
_ENDINGS = [(f"randomfifthsentencequiz{number}", f"sentencequiz{number}") for number in (1, 2)]
_ANSWER = "answerrightending"
_IDS = ("id", "storyid", "inputstoryid")
TEXT_KEYS = ("text", "sentences", "sentence")
# The names by which a table's header is found.
COLUMNS = ("text", "sentence", *_IDS, *STORY, *_CONTEXT, _ANSWER)
COLUMNS += ("input_sentence_1", "input_sentence_2", "sentence_1", "sentence_2")


def text_of(record: Mapping[str, Any]) -> str:
    """The `text`, or the `sentences` with a blank line after each, so that none run together."""
    given = field(record, TEXT_KEYS)
    if not isinstance(given, str | list):
        raise InputError(
            f"expected the text to be a string or a list of strings, got {given!r:.40}"
        )
    return PARAGRAPH_BREAK.join(
        list_of_texts([given] if isinstance(given, str) else given, "the text")
    )


def _is_text_key(key: str, record: Mapping[str, Any]) -> bool:
    """Whether this field, of a record with the standard keys, went into `text_of` it."""
    name = column_name(key)
    if "sentences" in record and re.fullmatch(r"(input_?)?sentence_?\d+", name):
        return True
    return name in TEXT_KEYS and record[key] is field(record, TEXT_KEYS)


def id_of(record: Mapping[str, Any]) -> dict[str, Any]:
    """The record's id under the key `id`, if it has one."""
    row = {column_name(key).replace("_", ""): value for key, value in record.items()}
    return dict([("id", row[key]) for key in _IDS if row.get(key, "") != ""][:1])


def with_standard_keys(record: Mapping[str, Any]) -> Mapping[str, Any]:
    """Reads the columns of ROCStories and Story Cloze, in their makers' or Hugging Face's names."""
    row = {column_name(key).replace("_", ""): value for key, value in record.items()}
    found = id_of(record)
    if _CONTEXT[0] not in row and row.keys() & set(TEXT_KEYS):
        return found | {key: value for key, value in record.items() if (key, value) != ("id", "")}
    if _CONTEXT[0] in row:
        record = {key: value for key, value in record.items() if key != "text"}
        found["sentences"] = [text_field(row, (name,)) for name in _CONTEXT]
        found["endings"] = [text_field(row, names) for names in _ENDINGS]
        if _ANSWER in row:
            if (answer := whole_number(row[_ANSWER])) not in (1, 2):
                raise InputError(f"expected AnswerRightEnding to be 1 or 2, got {row[_ANSWER]!r}")
            found["answer"] = int(answer == 2)
    elif STORY[0] in row:
        later = {int(key[8:]) for key in row if re.fullmatch("sentence[1-9][0-9]*", key)}
        numbers = sorted(later.union(range(1, len(STORY) + 1)))
        found["sentences"] = [field(row, (f"sentence{number}",)) for number in numbers]
    return {key: value for key, value in record.items() if key != "id"} | found


def list_of_texts(value: Any, subject: str) -> list[str]:
    texts = list_of_strings(value, f"{subject} to be")
    return [text.strip() for text in texts] if len(texts) > 1 else texts


def texts_of(
    record: Mapping[str, Any], text_columns: Sequence[str]
) -> tuple[dict[str | None, str], dict[str, Any]]:
    """The text of each named column, or else the usual one under `None`; and the other fields."""
    if text_columns:
        texts: dict[str | None, Any] = {c: field(record, (column_name(c),)) for c in text_columns}
        for column, text in texts.items():
            if not isinstance(text, str | None):
                raise InputError(f"expected {column!r} to be a string, got {text!r:.40}")
        used = {"id", *map(column_name, text_columns)}
        texts = {column: text or "" for column, text in texts.items()}
        return texts, id_of(record) | {
            k: v for k, v in record.items() if column_name(k) not in used
        }
    try:
        record = with_standard_keys(record)
        # pandas writes an empty cell as null.
        text = "" if field(record, TEXT_KEYS) is None else text_of(record)
    except MissingFieldError as error:
        raise InputError(f"{error}; name the texts with --text-column") from None
    return {None: text}, {key: record[key] for key in record if not _is_text_key(key, record)}
