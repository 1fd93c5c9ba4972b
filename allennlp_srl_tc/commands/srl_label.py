"""The `srl-label` subcommand."""

import argparse
from collections.abc import Callable, Iterator
from typing import Any

from allennlp.commands import Subcommand
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.commands.common import Command, add_labeler_arguments, write_json_lines
from allennlp_srl_tc.labeling.frames import KINDS
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.records import to_request
from allennlp_srl_tc.text.files import (
    InputError,
    Item,
    check_input_and_output,
    is_json_lines,
    located,
    parse_json_object,
    read_filled_lines,
    suffix_of,
)


@Subcommand.register("srl-label")
class SrlLabel(Command):
    """Label the semantic roles of each text in a file."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add_text_arguments(command)
        command.add_argument("--kinds", nargs="+", choices=KINDS, help="list only these predicates")

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        check_input_and_output(args.input_file, args.output_file)
        requests = (entry for _, entry in read_texts(args.input_file, args.format, to_request))
        records = Labeler.load(args.labeler, args.device).stream(requests, args.kinds)
        shown = tqdm(records, unit=" texts", disable=args.quiet, mininterval=1)
        write_json_lines(shown, args.output_file)


def add_text_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add(
        "input_file",
        help="a text on each line, or .jsonl with 'sentence' or 'tokens'; - reads stdin",
    )
    add("--output-file", help="where to write; by default stdout")
    add("--format", choices=["text", "jsonl"], help="by default, told by the file's name")
    add_labeler_arguments(command)


def read_texts(
    path: str, file_format: str | None, check: Callable[[Any], Item]
) -> Iterator[tuple[int, Item]]:
    """What `check` makes of each line or JSON object, with the line's number."""
    as_json = file_format == "jsonl" or (file_format is None and is_json_lines(path))
    is_table = suffix_of(path) in (".csv", ".tsv")
    for number, line in read_filled_lines(path):
        with located(path, number):
            if not as_json and file_format is None:
                _check_plain_text(line, is_table)
            entry = check(parse_json_object(line) if as_json else line)
        yield number, entry


def _check_plain_text(line: str, is_table: bool) -> None:
    if line.lstrip().startswith('{"'):
        raise InputError("this looks like JSON; pass --format jsonl or --format text")
    if is_table:
        raise InputError("expected a text on each line; --format text labels whole rows")
