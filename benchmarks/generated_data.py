"""Writes stand-ins for the benchmarks' data sets, so that a clone alone can time a GPU.

Passages are this manual's sentences, and the rest comes from templates. They serve only for timing.
"""

import argparse
import csv
import itertools
import json
import random
import re
import tarfile
from pathlib import Path

import transformers
from tokenizers import Tokenizer

from allennlp_srl_tc.entailment.swaps import TRAINING, swapped_pairs
from srl_tc.files.paths import DEFAULT_LABELER, local_path

ROOT = Path(__file__).parents[1]


def manual_sentences() -> list[str]:
    text = "\n".join(page.read_text("utf-8") for page in sorted((ROOT / "docs").glob("*.md")))
    text = re.sub(r"(?s)```.*?```|\]\(.*?\)|[`*\[]", "", text)
    return re.findall(r"(?m)(?:^|(?<=\. ))[A-Z][^.|\n]{40,}\.", text)


def write_squad(file: Path, sentences: list[str], draw: random.Random) -> None:
    paragraphs = []
    for number in range(500):
        own = draw.sample(sentences, 6)
        passage, questions = " ".join(own), []
        for sentence in own[:4]:
            answer, _, rest = sentence.partition(" ")
            answers = [{"text": answer, "answer_start": passage.index(sentence)}]
            name = f"{number}-{len(questions)}"
            questions.append({"id": name, "question": f"What {rest[:50]}?", "answers": answers})
        paragraphs.append({"context": passage, "qas": questions})
    file.write_text(json.dumps({"data": [{"title": "Manual", "paragraphs": paragraphs}]}))


def write_bert(folder: Path) -> None:
    """The settings of bert-base-uncased, whose tokenizer ready://fast also has."""
    with tarfile.open(local_path(DEFAULT_LABELER)) as archive:
        saved = json.load(archive.extractfile("vocabulary/.srl_tc/backbone.json"))
    pieces = Tokenizer.from_str(saved["tokenizer"]).get_vocab()
    transformers.BertConfig().save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(sorted(pieces, key=pieces.get)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder, draw = parser.parse_args().folder, random.Random(0)
    write_bert(folder / "bert")
    pairs = list(itertools.islice(swapped_pairs(TRAINING), 8000))
    rows = [
        {"sentence1": p["premise"], "sentence2": p["hypothesis"], "gold_label": p["label"]}
        for p in pairs
    ]
    for name in ("snli_1.0_train.jsonl", "snli_1.0_dev.jsonl"):
        (folder / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    for name in ("train-v1.1.json", "dev-v1.1.json"):
        write_squad(folder / name, manual_sentences(), draw)
    with (folder / "ROCStories.csv").open("w", newline="") as file:
        stories = ([pair["premise"] for pair in draw.sample(pairs, 5)] for _ in range(1500))
        csv.writer(file).writerows([[f"sentence{n}" for n in range(1, 6)], *stories])


if __name__ == "__main__":
    main()
