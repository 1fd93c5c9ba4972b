"""The `srl-experiment` subcommand."""

import argparse
import itertools
from dataclasses import replace
from pathlib import Path

from allennlp.commands import Subcommand
from filelock import FileLock, Timeout
from overrides import overrides
from tqdm import tqdm

from allennlp_srl_tc.commands.common import Command
from allennlp_srl_tc.experiments.inputs import check_inputs
from allennlp_srl_tc.experiments.plan import read_plan
from allennlp_srl_tc.experiments.report import write_report
from allennlp_srl_tc.experiments.scoring import Scores, score
from allennlp_srl_tc.experiments.training import train
from srl_tc.files.errors import error_at


@Subcommand.register("srl-experiment")
class SrlExperiment(Command):
    """Train a config's variants with several seeds, and compare them. Finished runs are kept."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add = command.add_argument
        add("experiment", help="a jsonnet file with 'config' and 'variants'")
        add("-s", "--serialization-dir", type=Path, required=True, help="for runs and results")
        add("-o", "--overrides", default="", help="changes to every config, as in train")
        add("--seeds", nargs="+", type=int, help="in the place of the file's")
        add("--metrics", nargs="+", help="in the place of the file's")
        add("--variants", nargs="+", help="only the variants with these names")
        add("--evaluation-data", help="what to score on; by default the validation data")

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        plan = read_plan(args.experiment, args.overrides, args.seeds, args.variants)
        plan = replace(plan, metrics=args.metrics or plan.metrics)
        folder = args.serialization_dir
        folder.mkdir(parents=True, exist_ok=True)
        runs: dict[str, list[Scores]] = {variant.name: [] for variant in plan.variants}
        try:
            lock = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise error_at(folder, None, "another srl-experiment is using this folder") from None
        with lock, tqdm([*itertools.product(plan.seeds, plan.variants)], unit=" runs") as jobs:
            for seed, variant in jobs:
                run = folder / variant.folder_name / f"seed-{seed}"
                jobs.set_description(str(run))
                check_inputs(variant.config, run)
                train(variant.seeded(seed), run, args.include_package)
                runs[variant.name].append(score(run, args.evaluation_data))
            report = write_report(plan, runs, folder)
        print(report, end="")
