"""`srl-tc`: runs the core's own subcommands, and hands the others to AllenNLP."""

import argparse
import sys

from srl_tc import __version__
from srl_tc.commands.srl_label import LabelCommand
from srl_tc.commands.srl_view import ViewCommand
from srl_tc.files.errors import InputError
from srl_tc.plugin import plugin_module

_OWN_COMMANDS = {"srl-label": LabelCommand, "srl-view": ViewCommand}
_PLUGIN_COMMANDS = {
    "srl-export": "Export a labeler that you trained, so that it runs without PyTorch.",
    "srl-configs": "Copy the training configs to a new folder, to run or to change.",
    "train": "Train a model from a config.",
    "predict": "Run a trained model on a file.",
    "evaluate": "Score a trained model on a data set.",
    "fes-annotate": "Write the events of each document of a corpus.",
    "srl-experiment": "Train configs with several seeds, and test whether they differ.",
}


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="srl-tc",
        description="Semantic role labeling, and AllenNLP models that use the roles.",
        epilog="AllenNLP's other commands work too. Each command has its own --help.",
    )
    parser.add_argument(
        "--version", action="version", version=f"srl-tc {__version__} (allennlp_srl_tc)"
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, command in _OWN_COMMANDS.items():
        command().add_to(commands, name)
    for name, summary in _PLUGIN_COMMANDS.items():
        commands.add_parser(name, help=summary)

    words = sys.argv[1:] or ["--help"]
    if words[0] in _OWN_COMMANDS or words[0].startswith("-"):
        args = parser.parse_args(words)
        if not args.include_package:  # A user's own classes are AllenNLP's to import.
            return args.func(args)
    try:
        plugin_module("commands.main", f"The command {words[0]}").run_allennlp()
    except InputError as error:
        sys.exit(f"srl-tc: {error}")


if __name__ == "__main__":
    main()
