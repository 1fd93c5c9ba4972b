"""What the subcommands share, under `srl-tc` and under `allennlp`."""

import argparse
import gc
import logging
import os
import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from srl_tc.documents.entries import FORMATS, CorpusReader
from srl_tc.files.errors import InputError, Item, error_at, printable
from srl_tc.files.outputs import Output, open_output
from srl_tc.files.paths import DEFAULT_LABELER
from srl_tc.frames.frame import KINDS
from srl_tc.labeler.hardware import AUTO, CPU

_INPUTS = "inputs labeler semlink opinion_lexicon mpqa_lexicon coreference".split()
# Below this, the CPU has finished before CUDA would have started.
_BYTES_WORTH_A_GPU = 200_000
_OBJECTS_PER_COLLECTION = 500_000


class PlainCommand:
    """A subcommand whose docstring is its help, and whose errors are one line."""

    expected_errors: tuple[type[Exception], ...] = (InputError, OSError)

    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        raise NotImplementedError

    def run(self, args: argparse.Namespace) -> None:
        raise NotImplementedError

    def add_to(self, commands: argparse._SubParsersAction, name: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, description=self.__doc__, help=self.__doc__)
        self.add_arguments(command)
        command.add_argument(
            "--include-package", action="append", default=[], help="a further package to import"
        )
        command.set_defaults(func=partial(self._run_plainly, name))
        return command

    def _run_plainly(self, name: str, args: argparse.Namespace) -> None:
        logging.getLogger("allennlp").setLevel(logging.WARNING)
        # The collector would scan all that was imported, and each batch, again and again.
        gc.freeze()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        try:
            self.run(args)
        except BrokenPipeError:
            sys.exit(1)  # The reader, such as `head`, has had enough.
        except self.expected_errors as error:
            sys.exit(f"{name}: {printable(str(error))}")


def output_of(args: argparse.Namespace) -> AbstractContextManager[Output]:
    """`--output-file`, which may be no file that another argument names, and in no such folder."""
    output = args.output_file
    for folder in filter(os.path.isdir, map(os.path.expanduser, args.inputs)) if output else ():
        if Path(output).resolve().is_relative_to(Path(folder).resolve()):
            raise error_at(output, None, "the output would overwrite the input, or lie within it")
    others = vars(args) | {"labeler": args.labeler or DEFAULT_LABELER}
    return open_output(output, [others[name] for name in _INPUTS if name in others])


def add_corpus_arguments(command: argparse.ArgumentParser, output: str) -> None:
    add = command.add_argument
    add(
        "inputs",
        nargs="+",
        metavar="INPUT",
        help="text files, tables, JSON Lines, folders, or zip or tar files; - reads stdin",
    )
    add("--output-file", help=f"where to write {output}; by default stdout")
    add(
        "--format",
        choices=FORMATS,
        help="a text on each line, one document, or JSON Lines; by default told by the file",
    )
    add(
        "--text-column",
        action="append",
        default=[],
        metavar="NAME",
        help="the column or key that holds the text; repeat it for several",
    )
    add("--encoding", default="utf-8", help="of text files and tables, such as latin-1")
    add("--skip-unreadable", action="store_true", help="name a bad file and go on")
    add("--labeler", help="ready://fast (the default), ready://accurate, an archive or an export")
    add("--device", default=AUTO, help="auto, cpu, cuda or cuda:N")
    add("--quiet", action="store_true", help="show no progress bar")


def add_frame_arguments(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--min-confidence", type=float, help="drop arguments with less confidence than this")
    add("--kinds", nargs="+", choices=KINDS, help="list only these predicates")


def add_ray_argument(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--ray", metavar="ADDRESS", help="work on a running Ray cluster: auto, or HOST:PORT"
    )


def reader_of(args: argparse.Namespace, name_files: bool = True) -> CorpusReader:
    return CorpusReader(
        args.format, args.text_column, args.encoding, args.skip_unreadable, name_files
    )


def device_for(args: argparse.Namespace) -> str:
    """`auto` leaves a few pages of text to the CPU, if the labeler is the quick one."""
    is_quick = args.labeler in (None, DEFAULT_LABELER) and args.device == AUTO
    if is_quick and all(map(os.path.isfile, args.inputs)):
        return CPU if sum(map(os.path.getsize, args.inputs)) < _BYTES_WORTH_A_GPU else AUTO
    return args.device


def with_progress(
    items: Iterable[Item], args: argparse.Namespace, unit: str, done: int = 0
) -> Iterable[Item]:
    """A job that takes under a second shows no bar."""
    if args.quiet:
        return items
    from tqdm import tqdm

    return tqdm(items, unit=f" {unit}", initial=done, mininterval=1, delay=1, smoothing=0)
