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
from allennlp_srl_tc.experiments.plan import Variant, read_plan
from allennlp_srl_tc.experiments.report import write_report
from allennlp_srl_tc.experiments.scoring import score
from allennlp_srl_tc.experiments.slots import Slot, run_in, slots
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
        add("--jobs", type=int, help="runs at once; by default one for each GPU, or else core")
        add("--evaluation-data", help="what to score on; by default the validation data")

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        plan = read_plan(args.experiment, args.overrides, args.seeds, args.variants)
        plan = replace(plan, metrics=args.metrics or plan.metrics)
        folder = args.serialization_dir
        folder.mkdir(parents=True, exist_ok=True)

        def run_of(seed: int, variant: Variant) -> Path:
            return folder / variant.folder_name / f"seed-{seed}"

        def train_one(job: tuple[int, Variant], slot: Slot) -> None:
            train(job[1].seeded(job[0]), run_of(*job), args.include_package, slot)

        jobs = [*itertools.product(plan.seeds, plan.variants)]
        # A distributed job takes all of the devices itself.
        wanted = 1 if any(v.config.get("distributed") for v in plan.variants) else args.jobs
        try:
            lock = FileLock(folder / ".lock").acquire(timeout=0)
        except Timeout:
            raise error_at(folder, None, "another srl-experiment is using this folder") from None
        with lock:
            for seed, variant in jobs:
                check_inputs(variant.config, run_of(seed, variant))
            ended = run_in(slots(wanted, len(jobs)), train_one, jobs)
            scores = {
                run_of(*job): score(run_of(*job), args.evaluation_data)
                for job in tqdm(ended, total=len(jobs), unit=" runs")
            }
            runs = {v.name: [scores[run_of(s, v)] for s in plan.seeds] for v in plan.variants}
            report = write_report(plan, runs, folder)
        print(report, end="")
