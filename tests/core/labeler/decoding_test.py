import itertools

import numpy
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import InputError
from srl_tc.frames.frame import spans_to_tags, tags_to_spans
from srl_tc.labeler.decoding import TagSet, best_paths
from tests.strategies import spans_over

TAG_SET = TagSet(["ARGM-TMP", "V"])
SEEDS = st.integers(0, 10**6)


def valid_paths(tag_set, length):
    for path in itertools.product(range(len(tag_set.tags)), repeat=length):
        try:
            yield path, tags_to_spans([tag_set.tags[tag] for tag in path])
        except InputError:
            continue


def total(scores, path):
    return sum(scores[position, tag] for position, tag in enumerate(path))


@given(SEEDS, st.integers(1, 4))
def test_viterbi_finds_what_brute_force_finds(seed, length):
    scores = numpy.random.default_rng(seed).normal(size=(3, length, len(TAG_SET.tags)))
    paths = [path for path, _ in valid_paths(TAG_SET, length)]
    for row, found in zip(scores, best_paths(scores).tolist(), strict=True):
        assert tuple(found) == max(paths, key=lambda path: total(row, path))


@given(SEEDS, st.lists(st.integers(1, 4), min_size=1, max_size=3))
def test_padded_rows_decode_to_the_best_frame_of_their_predicate(seed, lengths):
    random = numpy.random.default_rng(seed)
    scores = random.normal(size=(len(lengths), 5, len(TAG_SET.tags)))
    predicates = random.integers(lengths)
    mask = numpy.arange(5) < numpy.array(lengths)[:, None]
    decoded = TAG_SET.decode(scores.copy(), mask, predicates)
    for row, length, predicate, found in zip(scores, lengths, predicates, decoded, strict=True):
        allowed = [
            (total(row, path), spans)
            for path, spans in valid_paths(TAG_SET, length)
            if [start for role, start, _ in spans if role == "V"] == [predicate]
        ]
        assert found.spans == max(allowed)[1]


@given(spans_over(8, TAG_SET.roles))
def test_spans_survive_tags_and_numbers(spans):
    tags = spans_to_tags(spans, 8)
    assert tags_to_spans(tags) == spans
    assert [TAG_SET.tags[number] for number in TAG_SET.encode([spans], 8)[0]] == tags


@given(SEEDS)
def test_no_core_role_starts_twice_and_a_frame_without_repeats_is_kept(seed):
    tag_set = TagSet(["ARG0", "V"])
    scores = numpy.random.default_rng(seed).normal(size=(1, 4, len(tag_set.tags)))
    [(found, _)] = tag_set.decode(scores.copy(), numpy.ones((1, 4), bool), numpy.array([0]))
    _, best = max(
        (total(scores[0], path), spans)
        for path, spans in valid_paths(tag_set, 4)
        if [start for role, start, _ in spans if role == "V"] == [0]
    )
    repeats = [sum(role == "ARG0" for role, _, _ in spans) > 1 for spans in (found, best)]
    assert not repeats[0] and (repeats[1] or found == best)


def test_of_two_agents_the_doubtful_one_takes_its_next_best_role():
    tag_set = TagSet(["ARG0", "ARG1", "V"])
    scores = numpy.zeros((1, 3, len(tag_set.tags)))
    scores[0, [0, 2, 2], [1, 1, 2]] = 5, 3, 2
    [(found, _)] = tag_set.decode(scores, numpy.ones((1, 3), bool), numpy.array([1]))
    assert found == (("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 3))


@given(SEEDS, st.floats(0, 1))
def test_only_arguments_with_a_doubtful_tag_or_end_are_dropped(seed, threshold):
    scores = 3 * numpy.random.default_rng(seed).normal(size=(3, 5, len(TAG_SET.tags)))
    scores[:, :, TAG_SET.tags.index("B-V")] = -numpy.inf
    arguments = numpy.ones((3, 5), bool), numpy.array([0, 2, 4])
    everything = TAG_SET.decode(scores, *arguments)
    found = TagSet(TAG_SET.roles, threshold).decode(scores, *arguments)
    for row, (spans, _), (kept, _) in zip(numpy.exp(scores), everything, found, strict=True):
        begin, inside = (row / row.sum(axis=1, keepdims=True)).T[[1, 3]]
        assert kept == tuple(
            (role, a, b)
            for role, a, b in spans
            if role == "V"
            or min([begin[a], *inside[a + 1 : b], *1 - inside[b : b + 1]]) >= threshold
        )


def test_a_calibrated_confidence_is_a_logistic_function_of_the_evidence():
    tag_set = TagSet(["ARG0", "V"], calibration=[0.5, -1, 2, 0.25])
    scores = numpy.full((1, 3, len(tag_set.tags)), -numpy.inf)
    scores[0, 0, :2], scores[0, 1, [0, 3]] = numpy.log([0.2, 0.8]), numpy.log([0.1, 0.9])
    [found] = tag_set.decode(scores, numpy.ones((1, 3), bool), numpy.array([2]))
    expected = 1 / (1 + numpy.exp(-(0.5 * numpy.log(4) - numpy.log(2) + 2 + 0.25)))
    assert (found.spans[0], found.confidences[0]) == (("ARG0", 0, 2), round(expected, 2))
