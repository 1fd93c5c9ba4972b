"""Fits the weights that turn a labeler's probabilities into the chance of being right."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy
from sklearn.linear_model import LogisticRegression

from allennlp_srl_tc.labeling.engines import ModelEngine
from srl_tc import Labeler
from srl_tc.frames.frame import CORE_ROLES, Annotated
from srl_tc.frames.scoring import checked_spans
from srl_tc.labeler.decoding import span_evidence
from srl_tc.labeler.pipeline import Query


def fit_calibration(model: Any, gold: Sequence[Annotated]) -> list[float] | None:
    """The model's `calibration`, from the arguments that it finds in held-out sentences.

    There is none where they are all right, or all wrong.
    """
    model.tag_set.min_confidence, model.tag_set.calibration = 0, None
    model.tag_set.confidence_digits = 6
    found = Labeler(ModelEngine(model, "cpu")).frames([Query(tuple(s.words)) for s in gold])

    def rows() -> Iterator[tuple[float, ...]]:
        for frames, sentence in zip(found, gold, strict=True):
            for (role, start, end), weakest, is_right in checked_spans(frames, sentence):
                yield weakest, end - start, role in CORE_ROLES, is_right

    *evidence, right = numpy.array(list(rows())).reshape(-1, 4).T
    if len(set(right)) < 2:
        return None
    regression = LogisticRegression(fit_intercept=False, C=100).fit(span_evidence(*evidence), right)
    return regression.coef_[0].round(4).tolist()
