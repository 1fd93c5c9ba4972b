"""Annotated corpora: CoNLL-2012 files, the JSON Lines of `srl-label`, and folders of them."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from more_itertools import peekable

from srl_tc.files.errors import error_at, located, require_any
from srl_tc.files.lines import (
    is_json_lines,
    json_texts,
    parse_json_object,
    read_lines,
    starts_as_json,
)
from srl_tc.files.paths import PathLike, files_within, local_path, suffix_of
from srl_tc.frames.conll import blocks_of, parse_block
from srl_tc.frames.coverage import Coverage, infer_coverage
from srl_tc.frames.frame import Annotated
from srl_tc.frames.stored import from_record

_SURVEYED_SENTENCES = 2000

Shard = Callable[[Iterable[Any]], Iterable[Any]]


def read_corpus(
    path: PathLike, shard: Shard = iter, coverage: Coverage | None = None
) -> Iterator[Annotated]:
    """Reads every text, or those that `shard` picks before they are parsed.

    Without a `coverage`, it is inferred from the first sentences.
    """
    entries = require_any(_entries(path), path, "sentences")
    for parse, file, entry, inferred in shard(entries):
        yield (coverage or inferred).applied(parse(file, entry))


def _entries(path: PathLike) -> Iterator[tuple[Any, ...]]:
    """A CoNLL corpus has a small file for each document, so those are surveyed together."""
    files = _files(path)
    groups = [[file] for file in files if is_json_lines(file)]
    for group in [[file for file in files if not is_json_lines(file)], *groups]:
        entries = (entry for file in group for entry in _entries_of(file))
        first = list(itertools.islice(entries, _SURVEYED_SENTENCES))
        coverage = infer_coverage(parse(file, entry) for parse, file, entry in first)
        yield from ((*entry, coverage) for entry in itertools.chain(first, entries))


def _entries_of(file: PathLike) -> Iterator[tuple[Any, ...]]:
    """Each sentence, unparsed, with its parser and its file."""
    lines = peekable(read_lines(file))
    if is_json_lines(file) or starts_as_json(lines):
        return ((_parse_line, file, entry) for entry in json_texts(file, lines))
    return ((parse_block, file, block) for block in blocks_of(lines))


def _files(path: PathLike) -> list[PathLike]:
    folder = local_path(path)
    if not folder.is_dir():
        return [path]
    files = [file for file in files_within(folder) if suffix_of(file).endswith(("conll", ".jsonl"))]
    # The parser names CoNLL-U in its refusal.
    files = files or [file for file in files_within(folder) if suffix_of(file) == ".conllu"]
    if not files:
        raise error_at(path, None, "empty data set: no file name ends in conll or .jsonl")
    return list(files)


def _parse_line(path: PathLike, entry: tuple[int, str]) -> Annotated:
    number, line = entry
    with located(path, number):
        return from_record(parse_json_object(line))
