"""The `srl-configs` subcommand."""

import argparse
import shutil
from pathlib import Path

from allennlp.commands import Subcommand
from overrides import overrides

from allennlp_srl_tc.commands.common import Command
from srl_tc.files.errors import error_at

_NAME = "training_configs"


@Subcommand.register("srl-configs")
class SrlConfigs(Command):
    """Copy the training configs to a new folder, to run or to change."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        command.add_argument("folder", nargs="?", type=Path, default=Path(_NAME))

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        if args.folder.exists():
            raise error_at(args.folder, None, "already exists; name a new folder")
        # A wheel has them inside the package, and a clone beside it.
        package = Path(__file__).parents[1]
        source = package / _NAME if (package / _NAME).exists() else package.parent / _NAME
        shutil.copytree(source, args.folder)
