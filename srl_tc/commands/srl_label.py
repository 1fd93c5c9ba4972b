"""The `srl-label` subcommand."""

import argparse
import logging
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from srl_tc.commands.common import (
    PlainCommand,
    add_corpus_arguments,
    add_frame_arguments,
    add_ray_argument,
    device_for,
    output_of,
    reader_of,
    with_progress,
)
from srl_tc.documents.splitting import requests_of_entry
from srl_tc.files.paths import STANDARD_INPUT, each_path, files_within, local_path
from srl_tc.files.storage import digest, text_digest
from srl_tc.frames.records import LONG_RECORD_WORDS
from srl_tc.frames.requests import Request
from srl_tc.frames.rows import SEPARATORS, rows_of, write_table
from srl_tc.jobs.cluster import Job
from srl_tc.jobs.code_version import package_digest
from srl_tc.jobs.resuming import skip_written
from srl_tc.labeler.labeler import Labeler
from srl_tc.plugin import plugin_module

logger = logging.getLogger(__name__)


class LabelCommand(PlainCommand):
    """Label the semantic roles of texts or documents. A stopped run goes on where it was."""

    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add_corpus_arguments(command, "JSON Lines, or a table if the name ends in .csv or .tsv")
        add_frame_arguments(command)
        add_ray_argument(command)

    def run(self, args: argparse.Namespace) -> None:
        separator = SEPARATORS.get(Path(args.output_file or "").suffix.lower())
        with output_of(args) as output:
            options = (
                args.labeler,
                args.device if args.ray else device_for(args),
                args.min_confidence,
            )
            job = Job(partial(_Worker, options, args.kinds, bool(separator)), args.ray, args.device)
            convert = partial(requests_of_entry, text_columns=args.text_column)
            requests = reader_of(args).read(args.inputs, convert)
            done = 0
            if not separator:  # A table's lines do not tell how many texts they came from.
                output.job = _job_name(args, job.worker.labeler)
                done = skip_written(output, requests)
                requests = _pointing_to_documents(requests)
            results = job.run(
                iter(with_progress(requests, args, "texts", done)), lambda r: len(r.text)
            )
            if separator:
                write_table(results, separator, output.stream)
            else:
                output.write_lines(results)


class _Worker:
    """Turns requests into rows, or into the text of JSON Lines."""

    def __init__(
        self,
        options: Sequence[Any],
        kinds: list[str] | None,
        as_rows: bool,
        serialization_dir: str | None,
    ) -> None:
        archive, *others = options
        if serialization_dir:
            loading = plugin_module("labeling.loading", "Sending a labeler to a cluster")
            archive = loading.carry_labeler(archive, serialization_dir)
        self.labeler = Labeler.load(archive, *others)
        self._kinds, self._as_rows = kinds, as_rows

    def __call__(self, requests: Iterable[Request]) -> Iterator[Any]:
        for analysis in self.labeler.analyses(requests, self._kinds):
            yield from rows_of(analysis) if self._as_rows else analysis.json_pieces()


def _job_name(args: argparse.Namespace, labeler: Labeler) -> str:
    """All that the output depends on. A pipe can be read only once, so its job has no name."""
    if not args.output_file or STANDARD_INPUT in args.inputs:
        return ""
    named = [*map(local_path, each_path(args.inputs))]
    files = [file for path in named for file in (files_within(path) if path.is_dir() else [path])]
    if not all(file.is_file() for file in files):
        return ""
    options = [args.format, args.text_column, args.encoding, args.skip_unreadable, args.kinds]
    # The files' names say how they are read, and go into ids.
    settings = text_digest(ascii([args.inputs, files, options]))
    return f"{digest(files)} {settings} {labeler.identity} {package_digest()}"


def _pointing_to_documents(requests: Iterator[Request]) -> Iterator[Request]:
    warned = False
    for request in requests:
        if len(request.words) > LONG_RECORD_WORDS and not warned:
            warned = True
            logger.warning(
                "A text of %s words makes a very large record, since each frame tags every word. "
                "As a document (--format document, or the key 'text') it gets a small record for "
                "each sentence.",
                f"{len(request.words):,}",
            )
        yield request
