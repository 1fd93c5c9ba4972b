"""Premises, hypotheses and labels from JSON Lines, TSV and CSV."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from srl_tc.files.errors import InputError
from srl_tc.files.paths import PathLike
from srl_tc.files.tables import read_records
from srl_tc.text.fields import field, text_field, whole_number
from srl_tc.text.words import split_words

LABELS = ("entailment", "contradiction", "neutral")
NO_CONSENSUS = "-"
# Hugging Face's SNLI and MultiNLI number their labels.
NUMBERED_LABELS = {0: "entailment", 1: "neutral", 2: "contradiction", -1: NO_CONSENSUS}
MAX_SENTENCE_CHARACTERS = 50_000
MAX_WORD_PAIRS = 10_000_000  # ESIM compares every word with every word of the other side.

_PREMISE = ("premise", "sentence1", "sentence_1")
_HYPOTHESIS = ("hypothesis", "sentence2", "sentence_2")
_LABEL = ("gold_label", "label")


def read_rows(path: PathLike) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered records. The content tells the format, since SNLI's own tables end in `.txt`."""
    return read_records(path, _PREMISE + _HYPOTHESIS + _LABEL)


def pair_of(row: Mapping[str, Any]) -> tuple[str, str]:
    limit = MAX_SENTENCE_CHARACTERS
    premise, hypothesis = text_field(row, _PREMISE, limit), text_field(row, _HYPOTHESIS, limit)
    if len(premise) * len(hypothesis) > MAX_WORD_PAIRS:
        first, second = (len(split_words(text)[0]) for text in (premise, hypothesis))
        if first * second > MAX_WORD_PAIRS:
            raise InputError(
                f"texts of {first:,} and {second:,} words are past the limit of "
                f"{MAX_WORD_PAIRS:,} pairs of words; shorten one"
            )
    return premise, hypothesis


def has_numbered_label(row: Mapping[str, Any]) -> bool:
    return whole_number(field(row, _LABEL)) is not None


def label_of(row: Mapping[str, Any], labels: Collection[str]) -> str:
    """One of `labels`, whatever its case in the file, or `NO_CONSENSUS`."""
    value = field(row, _LABEL)
    spelled = str(value).strip().lower()
    for label in (*labels, NO_CONSENSUS):
        if label.lower() == spelled:
            return label
    number = whole_number(value)
    if number in NUMBERED_LABELS and set(labels) == set(LABELS):
        return NUMBERED_LABELS[number]
    raise InputError(
        f"unknown label {value!r}; expected {', '.join(labels)} or {NO_CONSENSUS} "
        "(the reader's 'labels' option names others)"
    )
