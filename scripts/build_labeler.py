"""Trains a teacher, has it label more text, and distils it into a small labeler.

Each step's result is kept in the working folder, so a stopped run goes on where it was.
"""

import argparse
import json
import shutil
import tarfile
import tempfile
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params

from allennlp_srl_tc.experiments import training
from allennlp_srl_tc.runtime.archives import shrink_weights
from allennlp_srl_tc.runtime.storage import written_whole
from allennlp_srl_tc.text.files import read_filled_lines
from scripts import unlabeled_text
from scripts.student_data import write_student_data

CONFIGS = Path(__file__).parents[1] / "training_configs" / "srl"


def train(config: Path, folder: Path, overrides: dict[str, Any]) -> None:
    training.train(Params.from_file(config, overrides).as_dict(quiet=True), folder)


def write_text(args: argparse.Namespace, output: Path) -> None:
    captions = unlabeled_text.snli_sentences(args.snli)
    passages, questions = unlabeled_text.squad_texts(args.squad)
    openings = unlabeled_text.prompts(args.train, passages, captions, args.samples)
    with written_whole(output) as scratch, scratch.open("w", encoding="utf-8") as file:
        for texts in (captions, passages, questions, unlabeled_text.continuations(openings)):
            file.writelines(text.replace("\0", " ") + "\n" for text in texts)


def pack(run: Path, output: Path) -> None:
    """An ordinary archive, but with small weights and without the paths and user of this run."""
    config = json.loads((run / "config.json").read_text())
    config["model"].pop("lexicon", None)
    config["vocabulary"] = {}
    config = {key: value for key, value in config.items() if not key.endswith("_data_path")}

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tempfile.TemporaryDirectory() as temporary, written_whole(output) as scratch:
        folder = Path(temporary)
        (folder / "config.json").write_text(json.dumps(config, indent=2))
        weights = torch.load(run / "best.th", map_location="cpu")
        torch.save(shrink_weights(weights), folder / "weights.th")
        shutil.copy(run / "meta.json", folder)
        locks = shutil.ignore_patterns(".lock")
        shutil.copytree(run / "vocabulary", folder / "vocabulary", ignore=locks)
        with tarfile.open(scratch, "w:gz") as archive:
            for entry in sorted(folder.iterdir()):
                archive.add(entry, entry.name, filter=anonymous)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", required=True, help="gold frames, in CoNLL-2012 columns")
    parser.add_argument("--dev", required=True, help="gold frames for choosing the best epoch")
    parser.add_argument("--frame-files", required=True, help="PropBank's frame files")
    parser.add_argument("--snli", nargs="+", required=True, help="training files, for their text")
    parser.add_argument("--squad", nargs="+", required=True, help="training files, for their text")
    parser.add_argument("--samples", type=int, default=300_000, help="how many GPT-2 continuations")
    parser.add_argument("--workers", type=int, default=10, help="processes that run the teacher")
    parser.add_argument("--teacher-config", type=Path, default=CONFIGS / "teacher.jsonnet")
    parser.add_argument("--student-config", type=Path, default=CONFIGS / "student.jsonnet")
    parser.add_argument("--folder", type=Path, default=Path("runs/labeler"))
    args = parser.parse_args()

    teacher, student = args.folder / "teacher", args.folder / "student"
    text, data = args.folder / "text.txt", args.folder / "student.jsonl"
    shared = {"validation_data_path": args.dev, "model.lexicon.pretrained_file": args.frame_files}
    train(args.teacher_config, teacher, shared | {"train_data_path": args.train})
    if not text.exists():
        write_text(args, text)
    if not data.exists():
        lines = (line for _, line in read_filled_lines(text))
        write_student_data(lines, teacher, args.train, args.dev, data, args.workers)
    own = {"train_data_path": str(data), "vocabulary.directory": str(teacher / "vocabulary")}
    train(args.student_config, student, shared | own)
    pack(student, args.folder / "model.tar.gz")


if __name__ == "__main__":
    main()
