"""What our subcommands share."""

import argparse
import gc
import logging
import sys
from contextlib import AbstractContextManager

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError
from overrides import overrides

from allennlp_srl_tc.text.files import InputError, printable
from allennlp_srl_tc.text.outputs import Output, open_output

_INPUTS = "input_file corpus labeler semlink opinion_lexicon mpqa_lexicon coreference".split()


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
        gc.freeze()  # The collector would scan AllenNLP's million objects again and again.
        try:
            self.run(args)
        except BrokenPipeError:
            sys.exit(1)  # The reader, such as `head`, has had enough.
        except (InputError, ConfigurationError, OSError) as error:
            sys.exit(f"{self.name}: {printable(str(error))}")


def output_of(args: argparse.Namespace) -> AbstractContextManager[Output]:
    """`--output-file`, which may be no file that another argument names."""
    others = vars(args) | {"labeler": args.labeler or "ready://fast"}
    return open_output(args.output_file, [others[name] for name in _INPUTS if name in others])


def add_labeler_arguments(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--labeler", help="ready://fast (the default), ready://accurate, or an archive"
    )
    command.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    command.add_argument("--quiet", action="store_true", help="show no progress bar")


def add_ray_argument(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--ray", metavar="ADDRESS", help="work on a running Ray cluster: auto, or HOST:PORT"
    )
