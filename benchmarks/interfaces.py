"""Seconds and peak memory of each feature through each interface, on 1, N and 10 N inputs.

Each figure is from a fork of this process, with an empty cache of frames. It includes loading the
model, but not importing AllenNLP, which the start-up rows time. Runs on Linux.
"""

import argparse
import json
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
import traceback
from functools import partial
from pathlib import Path

import spacy
from allennlp import commands
from allennlp.common.util import lazy_groups_of
from allennlp.predictors import Predictor

from allennlp_srl_tc import EventExtractor, Labeler
from benchmarks import texts
from srl_tc.files.paths import DEFAULT_LABELER, local_path

# How many sentences a record takes, and the record that they make.
RECORDS = {
    "labeler": (1, lambda s: {"sentence": s[0]}),
    "esim": (2, lambda s: {"premise": s[0], "hypothesis": s[1]}),
    "bidaf": (6, lambda s: {"question": s[0], "passage": " ".join(s[1:])}),
    "fes-lm": (6, lambda s: {"text": " ".join(s[2:]), "endings": s[:2]}),
    "senses": (2, lambda s: {"arg1": s[0], "arg2": s[1]}),
}


def command(*words):
    def job(file):
        sys.argv = ["allennlp", *map(str, words), str(file), "--output-file", os.devnull]
        commands.main()

    return job


def records_in(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def sentences_in(file):
    return [record["sentence"] for record in records_in(file)]


def predictor(archive, file):
    loaded = Predictor.from_path(archive, import_plugins=False)
    for batch in loaded.batches(records_in(file), loaded.default_batch_size):
        loaded.predict_batch_json(batch)


def through_spacy(file):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl_frames")
    list(nlp.pipe(sentences_in(file)))


def jobs(archives):
    """The feature, the interface, the kind of record, and the job."""
    yield "labeling", "srl-label", "labeler", command("srl-label", "--quiet")
    yield "labeling", "Python", "labeler", lambda file: Labeler.load().label(sentences_in(file))
    yield "labeling", "spaCy", "labeler", through_spacy
    yield "viewing", "srl-view", "labeler", command("srl-view", "--quiet")
    yield "events", "fes-annotate", "labeler", command("fes-annotate", "--quiet")
    yield "events", "Python", "labeler", lambda file: EventExtractor().events(sentences_in(file))
    for name, archive in archives.items():
        yield name, "predict", name, command("predict", "--silent", archive)
        yield name, "predictor", name, partial(predictor, archive)


def measure(job, file):
    start = time.perf_counter()
    if not (child := os.fork()):
        try:
            job(file)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    if status:
        sys.exit("A job failed.")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def start_up(folder, repeats):
    (folder / "one.txt").write_text("Ida wrote a letter.")
    cases = {
        "allennlp --help, without the plugin": ("", "--help"),
        "allennlp --help": ("allennlp_srl_tc", "--help"),
        "allennlp --version, without the plugin": ("", "--version"),
        "allennlp srl-label, one sentence": ("allennlp_srl_tc", "srl-label one.txt"),
    }
    seconds = {name: [] for name in cases}
    for name, (plugins, words) in [*cases.items()] * repeats:
        (folder / ".allennlp_plugins").write_text(plugins)
        start = time.perf_counter()
        arguments = [sys.executable, "-m", "allennlp", *words.split()]
        subprocess.run(arguments, cwd=folder, check=True, capture_output=True)
        seconds[name].append(time.perf_counter() - start)
    for name, times in seconds.items():
        print(f"{name}: {statistics.median(times):.1f} s ({min(times):.1f} to {max(times):.1f})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snli", help="an SNLI file with 10 N different captions")
    parser.add_argument("--sentences", type=int, default=1000, help="N")
    parser.add_argument("--start-ups", type=int, default=3, help="how often to time start-up")
    for name in list(RECORDS)[1:]:
        parser.add_argument(f"--{name}", dest=name, metavar="ARCHIVE")
    args = parser.parse_args()
    logging.disable(logging.INFO)
    given = {name: vars(args)[name] for name in RECORDS if vars(args).get(name)}
    sentences = texts.captions(args.snli)
    if len(sentences) < 10 * args.sentences:
        sys.exit(f"{args.snli} has only {len(sentences):,} different captions.")

    print("| Feature | Interface | N | One, s | N, s | 10 N, s | Ratio | Peak MB at N, 10 N |")
    print("| --- " * 8 + "|")
    with tempfile.TemporaryDirectory() as name:
        file = Path(name) / "input.jsonl"
        os.environ["SRL_TC_CACHE"] = name
        for feature, interface, kind, job in jobs({"labeler": local_path(DEFAULT_LABELER)} | given):
            size, make = RECORDS[kind]
            count = args.sentences // size
            results = []
            for records in (1, 1, count, 10 * count):  # The first compiles the labeler.
                groups = lazy_groups_of(sentences[: records * size], size)
                file.write_text("".join(json.dumps(make(group)) + "\n" for group in groups))
                results.append(measure(job, file))
            (_, one, usual, large), (*_, usual_peak, large_peak) = zip(*results, strict=True)
            print(
                f"| {feature} | {interface} | {count:,} | {one:.1f} | {usual:.1f} | {large:.1f} | "
                f"{large / usual:.1f} | {usual_peak:,.0f}, {large_peak:,.0f} |",
                flush=True,
            )
        if args.start_ups:
            start_up(Path(name), args.start_ups)


if __name__ == "__main__":
    main()
