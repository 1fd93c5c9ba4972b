"""The `srl-view` subcommand."""

import argparse
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from more_itertools import peekable

from srl_tc.commands.common import (
    PlainCommand,
    add_corpus_arguments,
    add_frame_arguments,
    device_for,
    output_of,
    reader_of,
    with_progress,
)
from srl_tc.documents.entries import OBJECT, Entry
from srl_tc.documents.splitting import requests_of_document, requests_of_entry
from srl_tc.frames.records import Record
from srl_tc.frames.requests import Request
from srl_tc.jobs.streams import chunks
from srl_tc.labeler.labeler import Labeler
from srl_tc.viewing.layout import View, checked_events, to_view
from srl_tc.viewing.render import write_page, write_terminal

_RECORDS_PER_CHUNK = 2048


class ViewCommand(PlainCommand):
    """Show the frames of texts, or the output of srl-label or fes-annotate, in colour."""

    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add_corpus_arguments(command, "the page")
        add_frame_arguments(command)
        command.add_argument(
            "--terminal",
            action="store_true",
            help="write coloured text and not HTML; the default when writing to a terminal",
        )

    def run(self, args: argparse.Namespace) -> None:
        with output_of(args) as output:
            views = peekable(_views(args))
            views.peek(None)  # If the first record is bad, an earlier page stays.
            stream = output.stream()
            if args.terminal or stream.isatty():
                write_terminal(views, stream)
            else:
                title = ", ".join(Path(path).name for path in args.inputs)
                write_page(with_progress(views, args, "texts"), title, stream)


def _views(args: argparse.Namespace) -> Iterator[View]:
    """Records that have no frames yet are labeled."""
    labeler = cache(lambda: Labeler.load(args.labeler, device_for(args), args.min_confidence))
    shown = partial(to_view, kinds=args.kinds, min_confidence=args.min_confidence or 0)

    def convert(entry: Entry) -> Iterable[View | Request]:
        if "verbs" in entry.record and entry.kind == OBJECT:
            return [shown(entry.record)]
        if "format_version" in entry.record and "events" in entry.record:
            return _with_events(entry)
        return requests_of_entry(entry, args.text_column)

    for chunk in chunks(reader_of(args).read(args.inputs, convert), _RECORDS_PER_CHUNK):
        requests = [item for item in chunk if isinstance(item, Request)]
        labeled = labeler().stream(requests, args.kinds) if requests else iter(())
        for item in chunk:
            yield item if isinstance(item, View) else shown(next(labeled) | {"sentence": item.text})


def _with_events(entry: Entry) -> Iterator[Request]:
    """The sentences of a line of `fes-annotate`, each with the events that start in it."""
    events = checked_events(entry.record)
    document: Record = {key: entry.record[key] for key in ("id", "text") if key in entry.record}
    requests = list(requests_of_document(document, entry.id))
    starts = [request.start for request in requests]
    owned: list[list[Any]] = [[] for _ in requests]
    for event in events:
        owned[max(bisect_right(starts, event["start"]) - 1, 0)].append(event)
    for request, own in zip(requests, owned, strict=True):
        yield request._replace(given={**request.given, "events": own})
