import pytest
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc.reading.threshold import NoAnswerThreshold

GOLD = [[], ["boat"], ["red boat"], ["bike"]]


@given(st.lists(st.tuples(st.integers(-3, 3), st.sampled_from(GOLD)), min_size=1, max_size=8))
def test_no_other_threshold_has_a_better_f1(questions):
    leads, gold = zip(*questions, strict=True)
    scores = {(): 0, ("boat",): 1, ("red boat",): 2 / 3, ("bike",): 0}

    def f1(value):
        return sum((not g) if lead > value else scores[tuple(g)] for lead, g in questions)

    threshold = NoAnswerThreshold()
    threshold.observe(leads, ["boat"] * len(leads), gold)
    threshold.choose()
    if len({*map(bool, gold)}) == 2:
        assert f1(threshold.value) == pytest.approx(max(map(f1, range(-4, 4))))
    else:
        assert threshold.value == 0
