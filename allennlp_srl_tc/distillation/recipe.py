"""Builds ready://accurate, has it label much more text, and distils it into ready://fast.

Each step's result is kept in the working folder, so a stopped run goes on where it was.
"""

import argparse
import json
import os
import pickle
import random
import shutil
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.common.util import lazy_groups_of
from allennlp.models import load_archive
from tqdm import tqdm

from allennlp_srl_tc.archives.small_weights import shrink_weights
from allennlp_srl_tc.distillation import unlabeled_text
from allennlp_srl_tc.distillation.calibration import fit_calibration
from allennlp_srl_tc.distillation.fragments import fragments
from allennlp_srl_tc.distillation.lessons import Teacher, as_headline
from allennlp_srl_tc.experiments import training
from srl_tc.files.paths import PathLike, local_path
from srl_tc.files.storage import written_whole
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Annotated
from srl_tc.frames.hyphens import Joined, hyphenated_runs
from srl_tc.labeler.pipeline import Query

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
MIN_CONFIDENCE = 0.25

_HEADLINE_SHARE = 0.08
_HEADLINE_WORDS = 16
_WHOLE_HYPHENS_SHARE = 0.25
_SENTENCES_PER_FILE = 4000


def train(config: Path, folder: Path, overrides: dict[str, Any]) -> None:
    params = Params.from_file(config, overrides).as_dict(quiet=True)
    training.train(params, folder, packages=["allennlp_srl_tc.distillation.student"])


def save(file: Path, sentences: list[Any]) -> None:
    with written_whole(file) as scratch:
        scratch.write_bytes(pickle.dumps(sentences))


def read_all(data: Path, names: Sequence[str]) -> list[Annotated]:
    return [sentence for name in names for sentence in read_corpus(data / name)]


def write_lessons(teacher: PathLike, data: Path, words: int, folder: Path) -> None:
    """The teacher's labels for about this many words, fragments cut from them, and gold frames."""
    model: Any = load_archive(teacher).model
    drawn = folder.with_name("sentences.pickle")
    if not drawn.exists():
        held_out = read_all(data, [*DEV, NEWS_DEV])
        sources = unlabeled_text.sources(data)
        save(drawn, unlabeled_text.draw_sentences(sources, held_out, model.lexicon))

    def query(sentence: unlabeled_text.Words) -> Query:
        # Some users' tokenizers leave every hyphenated word whole.
        whole = random.Random(" ".join(sentence)).random() < _WHOLE_HYPHENS_SHARE
        runs = hyphenated_runs(sentence) if whole else model.lexicon.compounds(sentence)
        return Query(Joined(sentence, runs).words)

    label: Any = Teacher(model, "auto")
    taught: list[Annotated] = []
    groups = [*lazy_groups_of(pickle.loads(drawn.read_bytes()), _SENTENCES_PER_FILE)]
    for number, group in enumerate(tqdm(groups)):
        if words <= 0:
            break
        words -= sum(map(len, group))
        if not (file := folder / f"{number}.pickle").exists():
            save(file, label([*map(query, group)]))
        taught += (Annotated(s.words, s.frames) for s in pickle.loads(file.read_bytes()))

    gold = read_all(data, GOLD)
    short = [sentence for sentence in taught if len(sentence.words) <= _HEADLINE_WORDS]
    headlines = map(as_headline, short[: int(len(short) * _HEADLINE_SHARE)])
    save(folder / "gold.pickle", [*gold, *headlines, *fragments([*gold, *taught])])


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

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tempfile.TemporaryDirectory() as temporary, written_whole(output) as scratch:
        folder = Path(temporary)
        (folder / "config.json").write_text(json.dumps(config, indent=2))
        torch.save(shrink_weights(weights), folder / "weights.th")
        shutil.copy(run / "meta.json", folder)
        locks = shutil.ignore_patterns(".lock")
        shutil.copytree(run / "vocabulary", folder / "vocabulary", ignore=locks)
        if dev:
            model["calibration"] = fit_calibration(load_archive(folder).model, dev)
            model["min_confidence"] = MIN_CONFIDENCE
            (folder / "config.json").write_text(json.dumps(config, indent=2))
        with tarfile.open(scratch, "w:gz") as archive:
            for entry in sorted(folder.iterdir()):
                archive.add(entry, entry.name, filter=anonymous)


def train_teacher(configs: Path, data: Path, folder: Path, shared: dict[str, Any]) -> None:
    """Writes `accurate.tar.gz` in three stages, each of which starts from the one before."""
    paths = Params.from_file(configs / "accurate.jsonnet")["train_data_path"]
    shared = shared | {"train_data_path": [str(data / Path(p).relative_to("data")) for p in paths]}
    first, weights = folder / "first_stage.tar.gz", folder / "first_stage.th"
    if not first.exists():
        train(configs / "accurate.jsonnet", folder / "first_stage", shared)
        pack(folder / "first_stage", first)
    if not weights.exists():
        with written_whole(weights) as scratch:
            torch.save(load_archive(first).model.state_dict(), scratch)
    shared["vocabulary.directory"] = str(first)
    for config, run in ("accurate_again", "second_stage"), ("accurate_last", "accurate"):
        start = {"model.initializer.regexes.0.1.weights_file_path": str(weights)}
        train(configs / f"{config}.jsonnet", folder / run, shared | start)
        weights = folder / run / "best.th"
    pack(folder / "accurate", folder / "accurate.tar.gz", read_all(data, DEV))


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--data", type=Path, default=Path("data"), help="see docs/training-a-labeler.md")
    add("--teacher", help="an archive to use, such as ready://accurate, and not train one")
    add("--words", type=int, default=1_400_000, help="the most that the teacher labels")
    add("--processes", type=int, default=1, help="train the student on this many CPU cores")
    add("--configs", type=Path, default=CONFIGS, help="holds accurate.jsonnet and fast.jsonnet")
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
    if not (folder / "lessons" / "gold.pickle").exists():
        write_lessons(teacher, data, args.words, folder / "lessons")

    own = {"train_data_path": str(folder / "lessons"), "vocabulary.directory": str(teacher)}
    if args.processes > 1:  # So narrow a model gains more from processes than from threads.
        shared["distributed"] = {"cuda_devices": [-1] * args.processes}
        os.environ["OMP_NUM_THREADS"] = "1"
    train(args.configs / "fast.jsonnet", folder / "fast", shared | own)
    pack(folder / "fast", folder / "fast.tar.gz", read_all(data, DEV))
