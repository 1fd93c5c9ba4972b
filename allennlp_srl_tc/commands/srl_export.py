"""The `srl-export` subcommand."""

import argparse
from pathlib import Path

from allennlp.commands import Subcommand
from overrides import overrides

from allennlp_srl_tc.commands.common import Command
from allennlp_srl_tc.labeling.loading import export_archive
from srl_tc.files.outputs import check_output
from srl_tc.labeler.exports import write_export


@Subcommand.register("srl-export")
class SrlExport(Command):
    """Export a labeler that you trained, so that it runs without PyTorch."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        command.add_argument("archive", help="the archive or training folder of an srl_labeler")
        command.add_argument(
            "output_file", type=Path, help="the export to write, such as labeler.zip"
        )

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        check_output(args.output_file, args.archive)
        write_export(export_archive(args.archive), args.output_file)
