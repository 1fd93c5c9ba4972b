"""Annotated corpora: CoNLL-2012 files, the JSON Lines of `srl-label`, and folders of them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from allennlp_srl_tc.labeling.conll import parse_block, read_blocks
from allennlp_srl_tc.labeling.frames import Annotated
from allennlp_srl_tc.labeling.records import from_record
from allennlp_srl_tc.text.files import (
    PathLike,
    error_at,
    files_within,
    is_json_lines,
    local_path,
    located,
    parse_json_object,
    read_filled_lines,
    require_any,
    suffix_of,
)


def read_corpus(
    path: PathLike, shard: Callable[[Iterable[Any]], Iterable[Any]] = iter
) -> Iterator[Annotated]:
    """Reads every text, or those that `shard` picks before they are parsed."""
    entries = (
        (parse, file, entry)
        for file in _files(path)
        for read, parse in [
            (read_filled_lines, _parse_line) if is_json_lines(file) else (read_blocks, parse_block)
        ]
        for entry in read(file)
    )
    for parse, file, entry in shard(require_any(entries, path, "sentences")):
        yield parse(file, entry)


def _files(path: PathLike) -> list[PathLike]:
    folder = local_path(path)
    if not folder.is_dir():
        return [path]
    files = [file for file in files_within(folder) if suffix_of(file).endswith(("conll", ".jsonl"))]
    if not files:
        raise error_at(path, None, "empty data set: no file name ends in conll or .jsonl")
    return list(files)


def _parse_line(path: PathLike, entry: tuple[int, str]) -> Annotated:
    number, line = entry
    with located(path, number):
        return from_record(parse_json_object(line))
