import random

from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc.tagging.predictor import like_lengths


def padded_words(lengths, batch):
    return len(batch) * sum(map(max, zip(*(lengths[row] for row in batch), strict=True)))


@given(st.lists(st.tuples(st.integers(1, 90), st.integers(1, 90))), st.integers(1, 400))
def test_each_row_is_in_one_batch_within_the_budget(lengths, budget):
    batches = [*like_lengths(lengths, budget)]
    assert sorted(row for batch in batches for row in batch) == [*range(len(lengths))]
    assert all(len(batch) == 1 or padded_words(lengths, batch) <= budget for batch in batches)


def test_the_shorter_text_is_padded_little_too():
    draw = random.Random(0)
    lengths = [(draw.randint(4, 20), draw.randint(18, 22)) for _ in range(4000)]
    padded = sum(padded_words(lengths, batch) for batch in like_lengths(lengths, 2048))
    assert padded < 1.15 * sum(map(sum, lengths))
