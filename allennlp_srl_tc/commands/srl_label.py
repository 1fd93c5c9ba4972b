"""The `srl-label` subcommand."""

import argparse
import itertools
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from allennlp.commands import Subcommand
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.commands.common import (
    Command,
    add_labeler_arguments,
    add_ray_argument,
    output_of,
)
from allennlp_srl_tc.labeling.frames import KINDS
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.loading import carry_labeler
from allennlp_srl_tc.labeling.records import to_request
from allennlp_srl_tc.runtime.cluster import Job
from allennlp_srl_tc.runtime.storage import code_digest, digest
from allennlp_srl_tc.text.files import (
    STANDARD_INPUT,
    InputError,
    Item,
    Lines,
    is_json_lines,
    json_texts,
    local_path,
    located,
    parse_json_object,
    read_filled_lines,
    read_lines,
    suffix_of,
)
from allennlp_srl_tc.text.outputs import json_line


@Subcommand.register("srl-label")
class SrlLabel(Command):
    """Label the semantic roles of each text in a file. A stopped run goes on where it was."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add_text_arguments(command)
        add_ray_argument(command)
        command.add_argument("--kinds", nargs="+", choices=KINDS, help="list only these predicates")

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        with output_of(args) as output:
            job = Job(partial(_LineLabeler, args), args.ray, args.device)
            output.job = job.worker.job_name()
            done = output.keep_lines() if output.is_stopped(output.job) else 0
            texts = itertools.islice(read_texts(args.input_file, args.format), done, None)
            lines = job.run(texts, lambda numbered: len(numbered[1]))
            shown = tqdm(lines, unit=" texts", initial=done, disable=args.quiet, mininterval=1)
            output.write_lines(shown)


class _LineLabeler:
    """Turns numbered lines of the input into lines of the output."""

    def __init__(self, args: argparse.Namespace, serialization_dir: str | None) -> None:
        self._args = args
        self._labeler = Labeler.load(
            carry_labeler(args.labeler, serialization_dir), args.device, args.min_confidence
        )

    def __call__(self, lines: Iterable[tuple[int, str]]) -> Iterator[str]:
        args = self._args
        requests = (
            entry for _, entry in parse_texts(lines, args.input_file, args.format, to_request)
        )
        return map(json_line, self._labeler.stream(requests, args.kinds))

    def job_name(self) -> str:
        """All that the output depends on. A pipe can be read only once, so its job has no name."""
        args = self._args
        if not args.output_file or args.input_file == STANDARD_INPUT:
            return ""
        source = local_path(args.input_file)
        if not source.is_file():
            return ""
        labeler = f"{self._labeler.identity} {code_digest()}"
        options = f"{suffix_of(args.input_file)} {args.format} {args.kinds}"
        return f"{digest([source])} {options} {labeler}"


def add_text_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "input_file",
        help="a text on each line, or .jsonl with 'sentence' or 'tokens'; - reads stdin",
    )
    add("--output-file", help="where to write; by default stdout")
    add("--format", choices=["text", "jsonl"], help="by default, told by the file's name")
    add("--min-confidence", type=float, help="drop arguments with less confidence than this")
    add_labeler_arguments(command)


def read_texts(path: str, file_format: str | None) -> Lines:
    """The numbered lines, or the elements of a JSON array, for `parse_texts`."""
    if _is_json(path, file_format):
        return json_texts(path, read_lines(path))
    return read_filled_lines(path)


def _is_json(path: str, file_format: str | None) -> bool:
    return file_format == "jsonl" or (file_format is None and is_json_lines(path))


def parse_texts(
    lines: Iterable[tuple[int, str]],
    path: str,
    file_format: str | None,
    check: Callable[[Any], Item],
) -> Iterator[tuple[int, Item]]:
    """What `check` makes of each line or JSON object, with the line's number."""
    as_json = _is_json(path, file_format)
    is_table = suffix_of(path) in (".csv", ".tsv")
    for number, line in lines:
        with located(path, number):
            if not as_json and file_format is None:
                _check_plain_text(line, is_table)
            entry = check(parse_json_object(line) if as_json else line)
        yield number, entry


def _check_plain_text(line: str, is_table: bool) -> None:
    if line.lstrip().startswith(('{"', '[{"')):
        raise InputError("this looks like JSON; pass --format jsonl or --format text")
    if is_table:
        raise InputError("expected a text on each line; --format text labels whole rows")
