"""Our subcommands as AllenNLP's, so that `allennlp` offers them too."""

import argparse

from allennlp.commands import Subcommand
from allennlp.common.checks import ConfigurationError

from srl_tc.commands.common import PlainCommand
from srl_tc.commands.srl_label import LabelCommand
from srl_tc.commands.srl_view import ViewCommand


class Command(PlainCommand, Subcommand):
    """A `PlainCommand` that AllenNLP can register."""

    requires_plugins = False  # Importing every submodule of allennlp-models takes seconds.
    expected_errors = (*PlainCommand.expected_errors, ConfigurationError)

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        return self.add_to(parser, self.name)


@Subcommand.register("srl-label")
class SrlLabel(LabelCommand, Command):
    __doc__ = LabelCommand.__doc__


@Subcommand.register("srl-view")
class SrlView(ViewCommand, Command):
    __doc__ = ViewCommand.__doc__
