"""The `srl-view` subcommand."""

import argparse
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from allennlp.commands import Subcommand
from more_itertools import peekable
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.commands.common import Command, output_of
from allennlp_srl_tc.commands.srl_label import add_text_arguments, parse_texts, read_texts
from allennlp_srl_tc.labeling.labeler import Labeler
from allennlp_srl_tc.labeling.records import Request, to_request
from allennlp_srl_tc.runtime.streams import chunks
from allennlp_srl_tc.text.files import located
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
        with output_of(args) as output:
            views = peekable(_views(args))
            views.peek(None)  # If the first record is bad, an earlier page stays.
            stream = output.stream()
            if args.terminal or stream.isatty():
                write_terminal(views, stream)
            else:
                shown = tqdm(views, unit=" texts", disable=args.quiet, mininterval=1)
                write_page(shown, Path(args.input_file).name, stream)


def _views(args: argparse.Namespace) -> Iterator[View]:
    """Records that have no frames yet are labeled."""
    labeler = cache(lambda: Labeler.load(args.labeler, args.device, args.min_confidence))
    lines = read_texts(args.input_file, args.format)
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
