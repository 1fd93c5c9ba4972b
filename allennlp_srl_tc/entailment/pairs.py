"""Premises, hypotheses and labels from JSON Lines, TSV and CSV."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from allennlp_srl_tc.text.files import (
    STANDARD_INPUT,
    InputError,
    PathLike,
    is_json_lines,
    read_filled_lines,
    read_json_lines,
)
from allennlp_srl_tc.text.records import field, text_field
from allennlp_srl_tc.text.tables import read_table

LABELS = ("entailment", "contradiction", "neutral")
NO_CONSENSUS = "-"
MAX_SENTENCE_CHARACTERS = 50_000  # ESIM compares every word with every word of the other side.

_PREMISE = ("premise", "sentence1", "sentence_1")
_HYPOTHESIS = ("hypothesis", "sentence2", "sentence_2")
_LABEL = ("gold_label", "label")


def read_rows(path: PathLike) -> Iterator[tuple[int, dict[str, Any]]]:
    """Numbered records. The content tells the format, since SNLI's own tables end in `.txt`."""
    if (
        path == STANDARD_INPUT
        or is_json_lines(path)
        or next(read_filled_lines(path), (0, ""))[1].lstrip().startswith("{")
    ):
        return read_json_lines(path)
    return read_table(path, _PREMISE + _HYPOTHESIS + _LABEL)


def pair_of(row: Mapping[str, Any]) -> tuple[str, str]:
    limit = MAX_SENTENCE_CHARACTERS
    return text_field(row, _PREMISE, limit), text_field(row, _HYPOTHESIS, limit)


def label_of(row: Mapping[str, Any], labels: Collection[str]) -> str:
    """One of `labels`, whatever its case in the file, or `NO_CONSENSUS`."""
    value = field(row, _LABEL)
    spelled = str(value).strip().lower()
    for label in (*labels, NO_CONSENSUS):
        if label.lower() == spelled:
            return label
    raise InputError(
        f"unknown label {value!r}; expected {', '.join(labels)} or {NO_CONSENSUS} "
        "(the reader's 'labels' option names others)"
    )
