import random
import shutil

import pytest
from allennlp_models.structured_prediction.metrics.srl_eval_scorer import SrlEvalScorer
from allennlp_models.structured_prediction.models.srl import convert_bio_tags_to_conll_format

from allennlp_srl_tc.labeling.metric import FrameScorer
from srl_tc.frames.frame import Annotated, Frame, spans_to_tags

ROLES = [None, "ARG0", "ARG1", "C-ARG1", "C-ARG0", "R-ARG0", "C-V", "ARGM-TMP"]


def random_frame(draw, like=()):
    """Pairs of words after the predicate, each mostly tagged as in `like`."""
    spans = [("V", 0, 1)]
    for start in range(1, 13, 2):
        if like and draw.random() < 0.8:
            spans += [span for span in like if span[1] == start]
        elif role := draw.choice(ROLES):
            spans.append((role, start, start + draw.randint(1, 2)))
    return tuple(spans)


@pytest.mark.skipif(not shutil.which("perl"), reason="the official scorer needs Perl")
@pytest.mark.parametrize("seed", range(5))
def test_span_scores_are_those_of_the_official_script(seed):
    draw = random.Random(seed)
    gold = [random_frame(draw) for _ in range(200)]
    predicted = [random_frame(draw, spans) for spans in gold]
    ours, official = FrameScorer(), SrlEvalScorer(ignore_classes=["V"])
    ours([[Frame(0, spans)] for spans in predicted], [Annotated([], [Frame(0, s)]) for s in gold])
    columns = (
        [convert_bio_tags_to_conll_format(spans_to_tags(spans, 13)) for spans in side]
        for side in (predicted, gold)
    )
    official([0] * 200, [["word"] * 13] * 200, *columns)
    found, expected = ours.get_metric(), official.get_metric()
    assert 0.3 < found["span_f1"] < 0.95
    assert found["span_precision"] == pytest.approx(expected["precision-overall"])
    assert found["span_recall"] == pytest.approx(expected["recall-overall"])
    assert found["span_f1"] == pytest.approx(expected["f1-measure-overall"])


def test_a_missed_predicate_costs_its_arguments():
    found = Frame(1, (("ARG0", 0, 1), ("V", 1, 2)), sense="run.01")
    missed = Frame(3, (("ARG0", 0, 1), ("V", 3, 4)), sense="hide.01")
    scorer = FrameScorer()
    scorer([[found._replace(sense="run.02")]], [Annotated([], [found, missed])])
    metrics = scorer.get_metric()
    assert (metrics["span_precision"], metrics["span_recall"]) == (1, 0.5)
    assert (metrics["predicate_recall"], metrics["sense_accuracy"]) == (0.5, 0)


def test_only_frames_that_the_annotators_looked_for_count_as_wrong():
    frames = [
        Frame(n, (("V", n, n + 1), ("ARG1", 4, 5)), kind)
        for n, kind in enumerate(["verb", "verb", "noun", "verb"])
    ]
    precisions = []
    for kinds in (None, frozenset(["verb"]), frozenset()):
        scorer = FrameScorer()
        scorer([frames], [Annotated([], frames[:1], (), kinds, frozenset([3]))])
        precisions.append(scorer.get_metric()["span_precision"])
    assert precisions == [1 / 3, 1 / 2, 1]
