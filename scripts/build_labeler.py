"""Trains a teacher, has it label more text, and distils it into a small labeler.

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
import transformers
from allennlp.common import Params
from allennlp.common.util import lazy_groups_of
from allennlp.models import load_archive
from tqdm import tqdm

from allennlp_srl_tc.experiments import training
from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import Annotated
from allennlp_srl_tc.labeling.pipeline import Query
from allennlp_srl_tc.runtime.archives import shrink_weights
from allennlp_srl_tc.runtime.storage import written_whole
from allennlp_srl_tc.runtime.streams import length_batches
from scripts import unlabeled_text
from scripts.fragments import fragments
from scripts.lessons import Teacher, as_headline
from scripts.pruning import prune

CONFIGS = Path(__file__).parents[1] / "training_configs" / "srl"
_STARTING_WEIGHTS = "model.initializer.regexes.0.1.weights_file_path"
_GOLD_REPEATS = 2
_HEADLINE_SHARE = 0.08
_HEADLINE_WORDS = 16
_SENTENCES_PER_FILE = 5000
_PRUNING_SENTENCES = 3000


def train(config: Path, folder: Path, overrides: dict[str, Any]) -> None:
    params = Params.from_file(config, overrides).as_dict(quiet=True)
    training.train(params, folder, packages=["scripts.student"])


def save(file: Path, sentences: list[Any]) -> None:
    with written_whole(file) as scratch:
        scratch.write_bytes(pickle.dumps(sentences))


def write_lessons(
    sentences: Sequence[unlabeled_text.Words], gold: list[Annotated], run: Path, folder: Path
) -> None:
    teacher = Teacher(load_archive(run).model, "auto")
    for number, group in enumerate(tqdm([*lazy_groups_of(sentences, _SENTENCES_PER_FILE)])):
        if not (folder / f"{number}.pickle").exists():
            lessons: list[Any] = teacher([Query(words) for words in group])
            short = [lesson for lesson in lessons if len(lesson.words) <= _HEADLINE_WORDS]
            headlines = map(as_headline, short[: int(len(short) * _HEADLINE_SHARE)])
            save(folder / f"{number}.pickle", [*lessons, *headlines])
    save(folder / "gold.pickle", gold * _GOLD_REPEATS)


def write_fragments(lessons: Path, gold: list[Annotated], output: Path) -> None:
    """Imperatives and headlines, among enough whole sentences that those are not forgotten."""
    taught = [s for file in sorted(lessons.glob("[0-9]*")) for s in pickle.loads(file.read_bytes())]
    save(output, [*fragments([*gold, *taught]), *taught[:_SENTENCES_PER_FILE], *gold[::3]])


def write_pruned(run: Path, gold: list[Annotated], heads: int, neurons: int, output: Path) -> None:
    """A Hugging Face folder with the narrowed transformer, and all weights as `labeler.th`."""
    archive = load_archive(run)
    sample = random.Random(0).sample(gold, min(len(gold), _PRUNING_SENTENCES))
    batches = length_batches([len(sentence.words) for sentence in sample], 512)
    prune(archive.model, ([sample[n] for n in batch] for batch in batches), heads, neurons)
    pretrained = archive.config["model"]["backbone"]["pretrained_file"]
    with written_whole(output) as scratch:
        archive.model.words.transformer.save_pretrained(scratch)
        transformers.AutoTokenizer.from_pretrained(pretrained).save_pretrained(scratch)
        torch.save(archive.model.state_dict(), scratch / "labeler.th")


def pack(run: Path, output: Path) -> None:
    """An ordinary archive, but with small weights and without the paths and user of this run."""
    config = json.loads((run / "config.json").read_text())
    model = config["model"] | {"type": "srl_labeler", "syntax_weight": 0}
    model["backbone"].pop("pretrained_file")
    config = {
        "dataset_reader": {"type": "propbank"},
        "model": {key: model[key] for key in model if key not in ("lexicon", "initializer")},
    }
    weights = torch.load(run / "best.th", map_location="cpu")
    weights = {name: weight for name, weight in weights.items() if not name.startswith("syntax.")}

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tempfile.TemporaryDirectory() as temporary, written_whole(output) as scratch:
        folder = Path(temporary)
        (folder / "config.json").write_text(json.dumps(config, indent=2))
        torch.save(shrink_weights(weights), folder / "weights.th")
        shutil.copy(run / "meta.json", folder)
        locks = shutil.ignore_patterns(".lock")
        shutil.copytree(run / "vocabulary", folder / "vocabulary", ignore=locks)
        with tarfile.open(scratch, "w:gz") as archive:
            for entry in sorted(folder.iterdir()):
                archive.add(entry, entry.name, filter=anonymous)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--train", required=True, help="gold frames, in CoNLL-2012 columns")
    add("--dev", required=True, help="gold frames for choosing the best epoch")
    add("--frame-files", required=True, help="PropBank's frame files")
    add("--snli", nargs="+", required=True, help="training files, for their text")
    add("--squad", nargs="+", required=True, help="training files, for their text")
    add("--scale", type=float, default=1, help="multiplies the amount of text")
    add("--heads", type=int, default=4, help="in each of the student's layers")
    add("--neurons", type=int, default=448, help="in each of the student's layers")
    add("--processes", type=int, default=1, help="train the student on this many CPU cores")
    add("--configs", type=Path, default=CONFIGS, help="the folder of the four configs")
    add("--folder", type=Path, default=Path("runs/labeler"))
    args = parser.parse_args(arguments)

    folder = args.folder
    gold = list(read_corpus(args.train))
    for name in ("teacher", "small"):
        paths = {"train_data_path": args.train, "validation_data_path": args.dev}
        paths["model.lexicon.pretrained_file"] = args.frame_files
        train(args.configs / f"{name}.jsonnet", folder / name, paths)
    if not (folder / "lessons" / "gold.pickle").exists():
        sources = unlabeled_text.sources(args.snli, args.squad)
        known = [*gold, *read_corpus(args.dev)]
        sentences = unlabeled_text.draw_sentences(sources, known, args.scale)
        write_lessons(sentences, gold, folder / "teacher", folder / "lessons")
    if not (folder / "pruned").exists():
        write_pruned(folder / "small", gold, args.heads, args.neurons, folder / "pruned")
    paths = {
        "train_data_path": folder / "lessons",
        "validation_data_path": args.dev,
        "vocabulary.directory": folder / "small" / "vocabulary",
        "model.backbone.pretrained_file": folder / "pruned",
        _STARTING_WEIGHTS: folder / "pruned" / "labeler.th",
    }
    overrides: dict[str, Any] = {key: str(path) for key, path in paths.items()}
    if args.processes > 1:  # So narrow a model gains more from processes than from threads.
        overrides["distributed"] = {"cuda_devices": [-1] * args.processes}
        os.environ["OMP_NUM_THREADS"] = "1"
    train(args.configs / "student.jsonnet", folder / "student", overrides)
    write_fragments(folder / "lessons", gold, folder / "fragments" / "all.pickle")
    overrides.pop("distributed", None)
    overrides["train_data_path"] = str(folder / "fragments")
    overrides[_STARTING_WEIGHTS] = str(folder / "student" / "best.th")
    train(args.configs / "finish.jsonnet", folder / "finish", overrides)
    pack(folder / "finish", folder / "model.tar.gz")


if __name__ == "__main__":
    main()
