"""The accuracy of entailment models on HANS, which only tells entailment from all else."""

import argparse

from allennlp.predictors import Predictor

from allennlp_srl_tc.entailment.pairs import read_rows
from srl_tc.text.fields import field


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("hans", help="its table of pairs")
    parser.add_argument("archives", nargs="+")
    args = parser.parse_args()
    rows = [row for _, row in read_rows(args.hans)]
    entailed = [field(row, ("gold_label", "label")) == "entailment" for row in rows]
    for archive in args.archives:
        answers = Predictor.from_path(archive, import_plugins=False).predict_batch_json(rows)
        said = [answer["label"] == "entailment" for answer in answers]
        right = sum(own == gold for own, gold in zip(said, entailed, strict=True))
        print(f"{archive}: {100 * right / len(rows):.1f}% of {len(rows):,} pairs", flush=True)


if __name__ == "__main__":
    main()
