"""The accuracy of models on a set such as HANS, which only tells entailment from all else."""

import argparse

import numpy
from allennlp.predictors import Predictor

from allennlp_srl_tc.entailment.pairs import read_rows
from allennlp_srl_tc.experiments.scoring import Scores
from allennlp_srl_tc.experiments.statistics import difference, mean_of
from srl_tc.text.fields import field


def scores(archive, rows):
    answers = Predictor.from_path(archive, import_plugins=False).predict_batch_json(rows)
    right = [
        (answer["label"] == "entailment") == (field(row, ("gold_label", "label")) == "entailment")
        for answer, row in zip(answers, rows, strict=True)
    ]
    print(f"{archive}: {numpy.mean(right):.1%} of {len(rows):,} pairs", flush=True)
    # Interleaved, since the file is sorted by kind, and its kinds are fixed.
    blocks = [right[start::200] for start in range(min(200, len(right)))]
    means = [{"accuracy": numpy.mean(block)} for block in blocks]
    return Scores({"accuracy": numpy.mean(right)}, means, [*map(len, blocks)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs")
    parser.add_argument("archives", nargs="+", help="one for each seed")
    parser.add_argument("--baseline", nargs="+", help="as many archives, to compare with")
    args = parser.parse_args()
    rows = [row for _, row in read_rows(args.pairs)]
    runs = [scores(archive, rows) for archive in args.archives]
    print("mean: {:.1%} ({:.1%} to {:.1%})".format(*mean_of(runs, "accuracy")))
    if args.baseline:
        gain = difference(runs, [scores(archive, rows) for archive in args.baseline], "accuracy")
        print("gain: {:+.1%} ({:+.1%} to {:+.1%})".format(*gain))


if __name__ == "__main__":
    main()
