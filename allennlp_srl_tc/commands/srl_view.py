"""The `srl-view` subcommand."""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from allennlp.commands import Subcommand
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.commands.common import Command
from allennlp_srl_tc.commands.srl_label import add_text_arguments, parse_texts
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.records import Request, to_request
from allennlp_srl_tc.runtime.streams import chunks
from allennlp_srl_tc.text.files import check_input_and_output, located, read_filled_lines
from allennlp_srl_tc.text.outputs import open_output
from allennlp_srl_tc.viewing.layout import View, to_view
from allennlp_srl_tc.viewing.render import write_page, write_terminal


@Subcommand.register("srl-view")
class SrlView(Command):
    """Show the frames of texts, or the output of srl-label or fes-annotate, in colour."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add_text_arguments(command)
        command.add_argument(
            "--terminal",
            action="store_true",
            help="write coloured text and not HTML; the default when writing to a terminal",
        )

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        check_input_and_output(args.input_file, args.output_file)
        with open_output(args.output_file) as output:
            if args.terminal or output.isatty():
                write_terminal(_views(args), output)
            else:
                views = tqdm(_views(args), unit=" texts", disable=args.quiet, mininterval=1)
                write_page(views, Path(args.input_file).name, output)


def _views(args: argparse.Namespace) -> Iterator[View]:
    """Records that have no frames yet are labeled."""
    labeler = cache(lambda: Labeler.load(args.labeler, args.device))
    lines = read_filled_lines(args.input_file)
    for chunk in chunks(parse_texts(lines, args.input_file, args.format, _checked), 512):
        requests = [entry for _, entry in chunk if isinstance(entry, Request)]
        labeled = labeler().stream(requests) if requests else iter(())
        for number, entry in chunk:
            with located(args.input_file, number):
                view = to_view(next(labeled) if isinstance(entry, Request) else entry)
            yield view


def _checked(entry: str | dict) -> Request | dict:
    if isinstance(entry, dict) and "verbs" in entry:
        return entry
    if isinstance(entry, dict) and "text" in entry:
        entry = {"sentence": entry["text"]} | entry
    return to_request(entry)
