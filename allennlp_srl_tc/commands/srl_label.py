"""The `srl-label` subcommand."""

import argparse
import json
import logging
import sys
from collections.abc import Iterator

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.labeling.frames import KINDS
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.records import Request, to_request
from allennlp_srl_tc.text.files import (
    InputError,
    check_input_and_output,
    is_json_lines,
    located,
    parse_json_object,
    read_filled_lines,
    suffix_of,
)


@Subcommand.register("srl-label")
class SrlLabel(Subcommand):
    """Writes a JSON line of frames for each text of a file."""

    requires_plugins = False  # Importing every submodule of allennlp-models takes seconds.

    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        summary = "Label the semantic roles of each text in a file."
        command = parser.add_parser(self.name, description=summary, help=summary)
        command.add_argument(
            "input_file",
            help="a text on each line, or .jsonl with 'sentence' or 'tokens'; - reads stdin",
        )
        command.add_argument("--output-file", help="where to write; by default stdout")
        command.add_argument("--labeler", help="a labeler's archive; by default the bundled one")
        command.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
        command.add_argument("--kinds", nargs="+", choices=KINDS, help="list only these predicates")
        command.add_argument(
            "--format", choices=["text", "jsonl"], help="by default, told by the file's name"
        )
        command.add_argument("--quiet", action="store_true", help="show no progress bar")
        command.add_argument(
            "--include-package",
            action="append",
            default=[],
            help="a package that the labeler needs",
        )
        command.set_defaults(func=_run)
        return command


def _run(args: argparse.Namespace) -> None:
    logging.getLogger("allennlp").setLevel(logging.WARNING)
    try:
        check_input_and_output(args.input_file, args.output_file)
        requests = _requests(args.input_file, args.format)
        records = Labeler.load(args.labeler, args.device).stream(requests, args.kinds)
        encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
        target = args.output_file or sys.stdout.fileno()
        # Half a surrogate pair, in a key that passes through, goes out as the escape it came as.
        with open(
            target, "w", encoding="utf-8", errors="backslashreplace", closefd=bool(args.output_file)
        ) as output:
            for record in tqdm(records, unit=" texts", disable=args.quiet, mininterval=1):
                output.write(_one_line(encode(record)) + "\n")
    except BrokenPipeError:
        sys.exit(1)  # The reader, such as `head`, has had enough.
    except (InputError, ConfigurationError, OSError) as error:
        sys.exit(f"srl-label: {error}")


def _one_line(text: str) -> str:
    """Escapes the characters that JSON allows in strings but `str.splitlines` breaks at."""
    for mark in "" if text.isascii() else "\x85\u2028\u2029":
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text


def _requests(path: str, file_format: str | None) -> Iterator[Request]:
    as_json = file_format == "jsonl" or (file_format is None and is_json_lines(path))
    is_table = suffix_of(path) in (".csv", ".tsv")
    for number, line in read_filled_lines(path):
        with located(path, number):
            if not as_json and file_format is None:
                _check_plain_text(line, is_table)
            request = to_request(parse_json_object(line) if as_json else line)
        yield request


def _check_plain_text(line: str, is_table: bool) -> None:
    if line.lstrip().startswith('{"'):
        raise InputError("this looks like JSON; pass --format jsonl or --format text")
    if is_table:
        raise InputError("expected a text on each line; --format text labels whole rows")
