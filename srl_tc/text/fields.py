"""The fields of a row or a JSON object, whatever the case of their names."""

from collections.abc import Mapping
from typing import Any

from srl_tc.files.errors import InputError
from srl_tc.files.tables import column_name
from srl_tc.text.words import MAX_TEXT_CHARACTERS, check_text, is_blank


class MissingFieldError(InputError):
    """A record has none of the names that a field can have."""


def field(record: Mapping[str, Any], names: tuple[str, ...]) -> Any:
    """The value under the first of these names that the record has."""
    for name in names:
        if name in record:
            return record[name]
    for key, value in record.items():
        if column_name(key) in names:
            return value
    other = f" (or {names[1]!r})" if names[1:] else ""
    raise MissingFieldError(f"missing field {names[0]!r}{other}; found {list(record)}")


def text_field(
    record: Mapping[str, Any], names: tuple[str, ...], limit: int = MAX_TEXT_CHARACTERS
) -> str:
    """As `field`, for a text that has words and at most `limit` characters."""
    text = field(record, names)
    if not isinstance(text, str) or is_blank(text):
        raise InputError(f"expected the {names[0]} to be a text with words, got {text!r:.40}")
    if len(text) > limit:
        raise InputError(f"the {names[0]} is longer than {limit:,} characters")
    check_text(text)
    return text


def whole_number(value: Any) -> int | None:
    """Reads 7, and the 7.0 and "7" that spreadsheets and data frames make of it."""
    try:
        number = float(str(value))
    except ValueError:
        return None
    return int(number) if number.is_integer() else None


def bounded_field(record: Mapping[str, Any], name: str, default: int, limit: int) -> int:
    """An optional whole number from 0 to `limit`."""
    value = record.get(name, default)
    if type(value) is not int or not 0 <= value <= limit:
        raise InputError(f"expected {name!r} to be from 0 to {limit:,}, got {value!r:.40}")
    return value
