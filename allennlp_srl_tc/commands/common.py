"""What our subcommands share."""

import argparse
import json
import logging
import sys
from collections.abc import Iterable
from typing import IO

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError
from allennlp.common.util import JsonDict
from overrides import overrides

from allennlp_srl_tc.text.files import InputError


class Command(Subcommand):
    """A subcommand whose docstring is its help, and whose errors are one line."""

    requires_plugins = False  # Importing every submodule of allennlp-models takes seconds.

    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        raise NotImplementedError

    def run(self, args: argparse.Namespace) -> None:
        raise NotImplementedError

    @overrides
    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        command = parser.add_parser(self.name, description=self.__doc__, help=self.__doc__)
        self.add_arguments(command)
        command.add_argument(
            "--include-package", action="append", default=[], help="a further package to import"
        )
        command.set_defaults(func=self._run_plainly)
        return command

    def _run_plainly(self, args: argparse.Namespace) -> None:
        logging.getLogger("allennlp").setLevel(logging.WARNING)
        try:
            self.run(args)
        except BrokenPipeError:
            sys.exit(1)  # The reader, such as `head`, has had enough.
        except (InputError, ConfigurationError, OSError) as error:
            sys.exit(f"{self.name}: {error}")


def add_labeler_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument("--labeler", help="a labeler's archive; by default the bundled one")
    command.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    command.add_argument("--quiet", action="store_true", help="show no progress bar")


def open_output(path: str | None, mode: str = "w") -> IO[str]:
    """The file, or else standard output."""
    target = path or sys.stdout.fileno()
    # Half a surrogate pair, in a key that passes through, goes out as the escape it came as.
    return open(target, mode, encoding="utf-8", errors="backslashreplace", closefd=bool(path))


def write_json_lines(records: Iterable[JsonDict], path: str | None, mode: str = "w") -> None:
    encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    with open_output(path, mode) as output:
        for record in records:
            output.write(_one_line(encode(record)) + "\n")


def _one_line(text: str) -> str:
    """Escapes the characters that JSON allows in strings but `str.splitlines` breaks at."""
    for mark in "" if text.isascii() else "\x85\u2028\u2029":
        text = text.replace(mark, f"\\u{ord(mark):04x}")
    return text
