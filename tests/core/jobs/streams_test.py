import pytest
from hypothesis import given
from hypothesis import strategies as st

from srl_tc.jobs.streams import chunks, length_batches, one_ahead


def test_all_that_came_before_an_input_error_comes_out():
    def items():
        yield from range(5)
        raise KeyError

    seen = []
    with pytest.raises(KeyError):
        seen.extend(one_ahead(sum, chunks(items(), 2)))
    assert seen == [([0, 1], 1), ([2, 3], 5), ([4], 4)]


def test_nothing_comes_out_after_failed_work():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(one_ahead(lambda number: 4 // number, [2, 0, 1]))
    assert seen == [(2, 2)]


@given(st.lists(st.integers(1, 12)), st.integers(1, 30), st.booleans())
def test_length_batches_hold_everything_once_within_the_budget(lengths, budget, padded):
    batches = length_batches(lengths, budget, padded)
    assert sorted(position for batch in batches for position in batch) == list(range(len(lengths)))
    for batch in batches:
        widths = [lengths[position] for position in batch]
        assert len(batch) == 1 or max(widths) * len(batch) <= budget
        assert padded or len(set(widths)) == 1
