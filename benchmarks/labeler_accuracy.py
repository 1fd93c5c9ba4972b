"""Scores a labeler on sets of gold frames, through the path that users run.

On a set that is partly annotated, a frame that nobody looked for counts for nothing.
"""

import argparse
import json
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.labeling.metric import FrameScorer
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import KINDS, Annotated, Frame
from srl_tc.frames.scoring import checked_spans, trimmed
from srl_tc.jobs.streams import chunks
from srl_tc.labeler.pipeline import Query

Frames = Sequence[Sequence[Frame]]

_BANDS = (0.0, 0.45, 0.6, 0.75, 0.85, 0.95, 1.01)


def score(predicted: Frames, gold: Sequence[Annotated]) -> dict[str, float]:
    scorer = FrameScorer()
    scorer(predicted, gold)
    return {name: round(100 * value, 1) for name, value in scorer.get_metric().items()}


def span_f1_interval(predicted: Frames, gold: Sequence[Annotated]) -> list[float]:
    """95% of a bootstrap over sentences."""
    rows = []
    for ours, theirs in zip(predicted, gold, strict=True):
        scorer = FrameScorer()
        scorer([ours], [theirs])
        rows.append([scorer.counts[f"span_{name}"] for name in ("right", "given", "gold")])
    draws = numpy.random.default_rng(0).integers(len(rows), size=(1000, len(rows)))
    right, given, expected = numpy.array(rows)[draws].sum(axis=1).T
    return numpy.percentile(200 * right / (given + expected), [2.5, 97.5]).round(1).tolist()


def calibration(predicted: Frames, gold: Sequence[Annotated]) -> dict[str, Any]:
    """For each band of confidence: its arguments, their mean confidence, and the share right."""
    pairs = zip(predicted, gold, strict=True)
    checked = numpy.array([span[1:] for pair in pairs for span in checked_spans(*pair)])
    bands = {}
    for low, high in zip(_BANDS, _BANDS[1:], strict=False):
        if len(own := checked[(checked[:, 0] >= low) & (checked[:, 0] < high)]):
            bands[f"from {low}"] = [len(own), *(100 * own.mean(axis=0)).round(1).tolist()]
    return bands


def measure(labeler: Labeler, gold: Sequence[Annotated], batching: bool) -> dict[str, Any]:
    plain = [Query(tuple(sentence.words)) for sentence in gold]
    own = labeler.frames(plain)
    named = labeler.frames(
        [Query(tuple(s.words), tuple(sorted({f.predicate for f in s.frames}))) for s in gold]
    )

    def of_kind(kind: str) -> dict[str, float] | None:
        golds = [replace(s, frames=[f for f in s.frames if f.kind == kind]) for s in gold]
        places = [{frame.predicate for frame in sentence.frames} for sentence in golds]
        if not any(places):
            return None
        given, found = (
            score(
                [[f for f in fs if f.predicate in p] for fs, p in zip(side, places, strict=True)],
                golds,
            )
            for side in (named, own)
        )
        return {
            "span_f1": given["span_f1"],
            "sense_accuracy": given["sense_accuracy"],
            "predicate_recall": found["predicate_recall"],
        }

    loose = [[trimmed(f, s.words) for f in frames] for frames, s in zip(named, gold, strict=True)]
    loose_gold = [replace(s, frames=[trimmed(f, s.words) for f in s.frames]) for s in gold]
    report: dict[str, Any] = {
        "gold_predicates": score(named, gold) | {"interval": span_f1_interval(named, gold)},
        "without_edge_punctuation": score(loose, loose_gold)["span_f1"],
        "own_predicates": score(own, gold) | {"interval": span_f1_interval(own, gold)},
        "by_kind": {kind: of_kind(kind) for kind in KINDS[:3]},
        "calibration": calibration(own, gold),
    }
    order = random.Random(0).sample(range(len(plain)), len(plain))
    for size in (1, 7, 256) if batching else ():
        again = [
            f for part in chunks(order, size) for f in labeler.frames([plain[n] for n in part])
        ]
        changed = sum(frames != own[n] for n, frames in zip(order, again, strict=True))
        report[f"changed_in_shuffled_batches_of_{size}"] = changed
    return report


def table(reports: dict[str, dict[str, Any]]) -> str:
    def with_interval(scores: dict[str, Any]) -> str:
        return "{} ({} to {})".format(scores["span_f1"], *scores["interval"])

    def by_kind(report: dict[str, Any], name: str) -> str:
        return ", ".join(str(own[name]) if own else "-" for own in report["by_kind"].values())

    def right_at_80(report: dict[str, Any]) -> Any:
        return report["calibration"].get("from 0.75", ["-"])[-1]

    measures = {
        "Span F1, gold predicates": lambda r: with_interval(r["gold_predicates"]),
        "The same, without punctuation at the edges": lambda r: r["without_edge_punctuation"],
        "Span F1 of verbs, nouns, adjectives": lambda r: by_kind(r, "span_f1"),
        "Span F1, its own predicates": lambda r: with_interval(r["own_predicates"]),
        "Predicates found": lambda r: r["own_predicates"]["predicate_recall"],
        "Verbs, nouns, adjectives found": lambda r: by_kind(r, "predicate_recall"),
        "Predicate precision": lambda r: r["own_predicates"]["predicate_precision"],
        "Senses": lambda r: r["gold_predicates"]["sense_accuracy"],
        "Senses of verbs, nouns, adjectives": lambda r: by_kind(r, "sense_accuracy"),
        "Arguments right at a confidence of 0.75 to 0.84": right_at_80,
    }
    rows = [["Measure", *reports], ["---"] * (len(reports) + 1)]
    rows += [[name, *(str(cell(r)) for r in reports.values())] for name, cell in measures.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gold", nargs="+", help="files or folders that the propbank reader takes")
    parser.add_argument("--labeler")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--min-confidence", type=float)
    parser.add_argument("--batching", action="store_true", help="also vary batch size and order")
    parser.add_argument("--json", type=Path, help="a file for all figures")
    args = parser.parse_args(arguments)

    labeler = Labeler.load(args.labeler, args.device, args.min_confidence)
    reports = {path: measure(labeler, [*read_corpus(path)], args.batching) for path in args.gold}
    print(table(reports))
    for path, report in reports.items():
        for name in filter(lambda name: name.startswith("changed"), report):
            print(f"{path}: {report[name]} sentences {name.replace('_', ' ')}")
    if args.json:
        args.json.write_text(json.dumps(reports, indent=2))


if __name__ == "__main__":
    main()
