"""Span scores that agree with CoNLL-2005's `srl-eval.pl`, and scores of predicates and senses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from allennlp.nn.util import dist_reduce_sum
from allennlp.training.metrics import Metric
from overrides import overrides

from srl_tc.frames.frame import Annotated, Frame
from srl_tc.frames.scoring import arguments_of, judged

_UNDECIDED = ".XX"
_COUNTS = [
    f"{unit}_{count}" for unit in ("span", "predicate") for count in ("right", "given", "gold")
] + ["sense_right", "sense_gold"]


class FrameScorer(Metric):
    """Micro-averaged scores. A missed or spurious predicate costs all of its arguments."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    @overrides(check_signature=False)
    def __call__(
        self, predictions: Iterable[Sequence[Frame]], gold_labels: Iterable[Annotated]
    ) -> None:
        """Takes the frames of each sentence. One that nobody looked for counts for nothing."""
        counts: Counter[str] = Counter()
        for found, sentence in zip(predictions, gold_labels, strict=True):
            predicted, gold = judged(found, sentence), sentence.frames
            places = {frame.predicate for frame in predicted}
            for unit, (given, expected) in zip(
                ("span", "predicate", "sense"),
                zip(_units(predicted), _units(gold), strict=True),
                strict=True,
            ):
                counts[f"{unit}_right"] += len(given & expected)
                counts[f"{unit}_given"] += len(given)
                if unit == "sense":  # Of the predicates that were found, and have a gold sense.
                    expected = {entry for entry in expected if entry[0] in places}
                counts[f"{unit}_gold"] += len(expected)
        for name in _COUNTS:
            self.counts[name] += dist_reduce_sum(counts[name])

    @overrides
    def get_metric(self, reset: bool = False) -> dict[str, float]:
        counts = self.counts
        metrics = {"sense_accuracy": counts["sense_right"] / max(counts["sense_gold"], 1)}
        for unit in ("span", "predicate"):
            right, given, gold = (counts[f"{unit}_{name}"] for name in ("right", "given", "gold"))
            metrics[f"{unit}_precision"] = right / max(given, 1)
            metrics[f"{unit}_recall"] = right / max(gold, 1)
            metrics[f"{unit}_f1"] = 2 * right / max(given + gold, 1)
        if reset:
            self.reset()
        return metrics

    @overrides
    def reset(self) -> None:
        self.counts = Counter()


def _units(frames: Sequence[Frame]) -> tuple[set[Any], set[Any], set[Any]]:
    return (
        {argument for frame in frames for argument in arguments_of(frame.predicate, frame.spans)},
        {frame.predicate for frame in frames},
        {(f.predicate, f.sense) for f in frames if f.sense and not f.sense.endswith(_UNDECIDED)},
    )
