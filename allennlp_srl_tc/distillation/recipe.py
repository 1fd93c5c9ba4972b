"""Builds ready://accurate, has it label much more text, and distils it into ready://fast.

Each step's result is kept in the working folder, so a stopped run goes on where it was.
"""

import argparse
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.params import parse_overrides
from allennlp.models import load_archive

from allennlp_srl_tc.archives.packing import packed
from allennlp_srl_tc.archives.small_weights import shrink_weights
from allennlp_srl_tc.distillation import unlabeled_text
from allennlp_srl_tc.distillation.calibration import fit_calibration
from allennlp_srl_tc.distillation.doubts import most_doubtful
from allennlp_srl_tc.distillation.lesson_files import write_lessons
from allennlp_srl_tc.experiments import training
from srl_tc.files.paths import local_path
from srl_tc.files.storage import written_whole
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Annotated
from srl_tc.labeler.labeler import Labeler

CONFIGS = Path(__file__).parents[2] / "training_configs" / "srl"
GOLD = ("propbank_ewt/train", "propbank_more/masc_train.jsonl.xz")
DEV = (
    "propbank_ewt/dev",
    "propbank_more/masc_dev.jsonl.xz",
    "propbank_more/examples_dev.jsonl.xz",
)
# Its licence allows scoring alone, so nothing is fitted to it.
NEWS_DEV = "propbank_more/wsj_dev.jsonl.xz"
FRAME_FILES = "lexicons/propbank_frames_3.4.tar.xz"
FIRST_STAGE = "first_stage.tar.gz"
MIN_CONFIDENCE = 0.25
_GOLD_COPIES = 2


def train(config: Path, folder: Path, overrides: dict[str, Any]) -> None:
    params = Params.from_file(config, overrides).as_dict(quiet=True)
    training.train(params, folder, packages=["allennlp_srl_tc.distillation.student"])


def read_all(data: Path, names: Sequence[str]) -> list[Annotated]:
    return [sentence for name in names for sentence in read_corpus(data / name)]


def unlabeled_lines(data: Path, file: Path) -> list[str]:
    """The sentences for the teacher, with tabs between their words. `file` keeps them."""
    if not file.exists():
        held_out = read_all(data, [*DEV, NEWS_DEV])
        drawn = unlabeled_text.draw_sentences(unlabeled_text.sources(data), held_out)
        with written_whole(file) as scratch:
            scratch.write_text("\n".join(map("\t".join, drawn)), "utf-8")
    return file.read_text("utf-8").split("\n")


def doubtful_lines(student: str | None, lines: list[str], count: int, file: Path) -> list[str]:
    """Those that the student, by default ready://fast, doubts most. `file` keeps them."""
    if not file.exists():
        chosen = most_doubtful(Labeler.load(student, min_confidence=0), lines, count)
        with written_whole(file) as scratch:
            scratch.write_text("\n".join(chosen), "utf-8")
    return file.read_text("utf-8").split("\n")


def pack(run: Path, output: Path, dev: Sequence[Annotated] = ()) -> None:
    """An ordinary archive, but with small weights and without the paths and user of this run.

    Given held-out `dev` sentences, its confidences are calibrated on them.
    """
    model = json.loads((run / "config.json").read_text())["model"] | {"type": "srl_labeler"}
    model.pop("initializer", None)
    model["backbone"].pop("pretrained_file", None)
    model["backbone"].get("adapters", {}).pop("int8", None)
    model["lexicon"] = {"type": model.get("lexicon", {}).get("type", "forms")}
    weights = torch.load(run / "best.th", map_location="cpu")
    if "adapters" not in model["backbone"]:  # A teacher keeps them, to teach syntax too.
        model["syntax_weight"] = 0
        weights = {name: weights[name] for name in weights if not name.startswith("syntax.")}
    config = {
        "dataset_reader": {"type": "propbank"},
        "model": model,
        "data_loader": {"batch_sampler": {"type": "bucket", "batch_size": 32, "shuffle": False}},
    }
    with packed(run, output, config, shrink_weights(weights)) as folder:
        if dev:
            model["calibration"] = fit_calibration(load_archive(folder).model, dev)
            model["min_confidence"] = MIN_CONFIDENCE


def starting_from(weights: Path) -> dict[str, str]:
    return {"model.initializer.regexes.0.1.weights_file_path": str(weights)}


def unpack_weights(archive: Path, weights: Path) -> Path:
    if not weights.exists():
        with written_whole(weights) as scratch:
            torch.save(load_archive(archive).model.state_dict(), scratch)
    return weights


def train_teacher(configs: Path, data: Path, folder: Path, shared: dict[str, Any]) -> None:
    """Writes `accurate.tar.gz` in three stages, each of which starts from the one before."""
    paths = Params.from_file(configs / "accurate.jsonnet")["train_data_path"]
    shared = shared | {"train_data_path": [str(data / Path(p).relative_to("data")) for p in paths]}
    first = folder / FIRST_STAGE
    if not first.exists():
        train(configs / "accurate.jsonnet", folder / "first_stage", shared)
        pack(folder / "first_stage", first)
    weights = unpack_weights(first, folder / "first_stage.th")
    shared["vocabulary.directory"] = str(first)
    for config, run in ("accurate_again", "second_stage"), ("accurate_last", "accurate"):
        train(configs / f"{config}.jsonnet", folder / run, shared | starting_from(weights))
        weights = folder / run / "best.th"
    pack(folder / "accurate", folder / "accurate.tar.gz", read_all(data, DEV))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, default=Path("data"), help="see docs/training-a-labeler.md")
    add("--teacher", help="an archive to use, such as ready://accurate, and not train one")
    add("--student", help="an archive to go on from, such as ready://fast")
    add("--skip", type=int, default=0, help="how many sentences an earlier round has used")
    add("--sentences", type=int, help="the most for the teacher to label (default: all)")
    add("--doubtful", type=int, help="label only so many of them, which the student doubts most")
    add("--overrides", default="", help="changes to the student's config, as in train")
    add("--processes", type=int, default=1, help="how many feed a GPU, or train on the CPU")
    add("--configs", type=Path, default=CONFIGS, help="holds the config of each step")
    add("--folder", type=Path, default=Path("runs/labeler"))
    args = parser.parse_args(arguments)

    data, folder = args.data, args.folder
    shared: dict[str, Any] = {
        "validation_data_path": str(data / DEV[0]),
        "model.lexicon.pretrained_file": str(data / FRAME_FILES),
    }
    teacher = local_path(args.teacher) if args.teacher else folder / "accurate.tar.gz"
    if not teacher.exists():
        train_teacher(args.configs, data, folder, shared)

    on_gpu, lessons = torch.cuda.device_count() > 0, folder / "lessons"
    lines = unlabeled_lines(data, folder / "sentences.tsv")[args.skip :][: args.sentences]
    if args.doubtful:
        lines = doubtful_lines(args.student, lines, args.doubtful, folder / "doubtful.tsv")
    if args.processes > 1:
        os.environ["OMP_NUM_THREADS"] = "1"
    # A student that goes on has learned the gold frames, and gets far less text beside them.
    gold = read_all(data, GOLD) * (1 if args.student else _GOLD_COPIES)
    write_lessons(teacher, lines, gold, lessons, args.processes if on_gpu else 1)

    shared |= {"train_data_path": str(lessons), "vocabulary.directory": str(teacher)}
    shared |= parse_overrides(args.overrides)
    if args.student:
        weights = unpack_weights(local_path(args.student), folder / "student.th")
        start = {"type": "pretrained", "weights_file_path": str(weights)}
        # An archive has no heads for syntax.
        shared["model.initializer"] = {"regexes": [["^(?!syntax)", start]]}
    if args.processes > 1 and on_gpu:
        shared["data_loader.num_workers"] = args.processes
    elif args.processes > 1:  # So narrow a model gains more from processes than from threads.
        shared["distributed"] = {"cuda_devices": [-1] * args.processes}
    train(args.configs / "fast.jsonnet", folder / "fast", shared)
    pack(folder / "fast", folder / "fast.tar.gz", read_all(data, DEV))
