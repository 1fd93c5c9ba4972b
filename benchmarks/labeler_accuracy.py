"""Scores a labeler on gold frames, through the path that users run."""

import argparse
import json
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import KINDS, Annotated, Frame
from allennlp_srl_tc.labeling.records import from_record
from allennlp_srl_tc.labeling.scorer import FrameScorer
from allennlp_srl_tc.runtime.streams import chunks

Frames = Sequence[Sequence[Frame]]


def score(predicted: Frames, gold: Frames) -> dict[str, float]:
    scorer = FrameScorer()
    scorer(predicted, gold)
    return {name: round(100 * value, 2) for name, value in scorer.get_metric().items()}


def span_f1_interval(predicted: Frames, gold: Frames) -> list[float]:
    """95% of a bootstrap over sentences."""
    rows = []
    for ours, theirs in zip(predicted, gold, strict=True):
        scorer = FrameScorer()
        scorer([ours], [theirs])
        rows.append([scorer.counts[f"span_{name}"] for name in ("right", "given", "gold")])
    draws = numpy.random.default_rng(0).integers(len(rows), size=(1000, len(rows)))
    right, given, expected = numpy.array(rows)[draws].sum(axis=1).T
    return numpy.percentile(200 * right / (given + expected), [2.5, 97.5]).round(1).tolist()


def most_frequent_sense(train: Sequence[Annotated], gold: Sequence[Annotated]) -> dict[str, float]:
    """Accuracy of the commonest training roleset: by word, and when told the gold lemma."""
    keys: dict[str, Callable[[Annotated, Frame], str | None]] = {
        "by_word": lambda sentence, frame: sentence.words[frame.predicate].lower(),
        "by_gold_lemma": lambda sentence, frame: frame.lemma,
    }
    results = {}
    for name, key in keys.items():
        counts: dict[str | None, Counter[str | None]] = defaultdict(Counter)
        for sentence in train:
            for frame in sentence.frames:
                counts[key(sentence, frame)][frame.sense] += 1
        right = [
            frame.sense == max(seen, key=seen.__getitem__, default=f"{key(sentence, frame)}.01")
            for sentence in gold
            for frame in sentence.frames
            for seen in [counts[key(sentence, frame)]]
        ]
        results[name] = round(100 * sum(right) / len(right), 2)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", help="a file or folder in CoNLL-2012 columns")
    parser.add_argument("--train", help="gold frames for the most-frequent-sense baseline")
    parser.add_argument("--labeler")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--batching", action="store_true", help="also vary batch size and order")
    args = parser.parse_args()

    labeler = Labeler.load(args.labeler, args.device)
    sentences = list(read_corpus(args.gold))
    gold = [sentence.frames for sentence in sentences]

    def label(inputs: Sequence[dict[str, object]]) -> Frames:
        return [from_record(record).frames for record in labeler.label(inputs)]

    def of_kind(frames: Frames, kind: str) -> Frames:
        return [
            [frame for frame, truth in zip(ours, theirs, strict=True) if truth.kind == kind]
            for ours, theirs in zip(frames, gold, strict=True)
        ]

    plain: list[dict[str, object]] = [{"tokens": sentence.words} for sentence in sentences]
    own = label(plain)
    named = label(
        [{"tokens": s.words, "predicates": [f.predicate for f in s.frames]} for s in sentences]
    )
    report: dict[str, object] = {
        "gold_predicates": score(named, gold) | {"interval": span_f1_interval(named, gold)},
        "own_predicates": score(own, gold) | {"interval": span_f1_interval(own, gold)},
        "gold_predicates_span_f1_by_kind": {
            kind: score(of_kind(named, kind), of_kind(gold, kind))["span_f1"] for kind in KINDS[:3]
        },
    }
    if args.train:
        report["most_frequent_sense"] = most_frequent_sense(
            list(read_corpus(args.train)), sentences
        )
    if args.batching:
        order = random.Random(0).sample(range(len(plain)), len(plain))
        report["sentences"] = len(plain)
        for size in (1, 7, 256):
            again = [
                frames for part in chunks(order, size) for frames in label([plain[n] for n in part])
            ]
            changed = sum(frames != own[n] for n, frames in zip(order, again, strict=True))
            report[f"changed_in_shuffled_batches_of_{size}"] = changed
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
