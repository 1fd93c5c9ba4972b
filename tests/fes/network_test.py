import pytest
import torch
from allennlp.data import Vocabulary
from hypothesis import given, settings
from hypothesis import strategies as st

from allennlp_srl_tc.events.event import Event
from allennlp_srl_tc.fes.baselines import FrameCounts, recalled
from allennlp_srl_tc.fes.contexts import BagOfEvents, LogBilinear, Recurrent, SkipGram
from allennlp_srl_tc.fes.endings import LikelihoodRatio, MajorityVote, MostInformative, credit
from allennlp_srl_tc.fes.indexing import COMBINATIONS, Indexed, Sequences, index_events
from allennlp_srl_tc.fes.network import EventNetwork
from allennlp_srl_tc.fes.space import ASPECTS, EventSpace

WIDTH = 4
VOCAB = Vocabulary(
    {
        "fes_frames": {"eat.01": 9, "dis:so": 8, "(not)go.02": 7, "go.02[to]": 6},
        "fes_events": {"eat.01 5": 1, "eat.01 700": 1, "go.02[to] 5": 1, "gone.01 3": 1},
    }
)
CONTEXTS = [
    lambda: LogBilinear(WIDTH, 2),
    lambda: BagOfEvents(2),
    lambda: SkipGram(2),
    lambda: Recurrent(WIDTH, 3),
]
events = st.builds(
    Indexed,
    st.integers(0, 5),
    st.sampled_from([0, 5, 700, len(COMBINATIONS) - 1]),
    st.just(1),
    st.just(()),
)
sequences = st.lists(events, min_size=1, max_size=5)
aspect_sets = st.sets(st.sampled_from(ASPECTS), min_size=1)


def random_network(context=CONTEXTS[0], aspects=ASPECTS, scale=1.0, repeat_share=0):
    torch.manual_seed(0)
    space = EventSpace(VOCAB, aspects)
    network = EventNetwork(space, WIDTH, context(), 0, False, 0, repeat_share=repeat_share).eval()
    for weight in [*network.parameters(), network.usual_contexts]:
        weight.data.normal_(std=scale)
    return network


def listed_scores(softmax, contexts):
    """The score of every event by the paper's formula, one row for each, and the events' keys."""
    space = softmax.space
    width = len(space.features)
    keys = torch.arange(len(space.names) * width)
    keys = keys[~space.is_marker[keys // width] | (keys % width == 0)]
    frames, combinations, has_aspects = keys // width, keys % width, ~space.is_marker[keys // width]
    aspects = space.features[combinations] @ softmax.targets.aspects
    vectors = softmax.targets.frames[frames] + aspects * has_aspects[:, None]
    joint = torch.zeros(len(space.names) * width).index_put((space.pairs,), softmax.pair_bias)
    own = (softmax.combination_bias[combinations] + joint[keys]) * has_aspects
    return vectors @ contexts.T + (softmax.frame_bias[frames] + own)[:, None], keys


@settings(max_examples=20)
@given(aspect_sets, st.sampled_from([0.1, 1.0, 2.5]))
def test_the_softmax_and_its_gradients_are_those_of_brute_force(aspects, scale):
    softmax = random_network(aspects=aspects, scale=scale).softmax
    contexts = torch.randn(3, WIDTH, requires_grad=True)
    scores, keys = listed_scores(softmax, contexts)
    found, expected = softmax.log_total(contexts), scores.logsumexp(dim=0)
    close = {"atol": 1e-4, "rtol": 1e-4}
    torch.testing.assert_close(found, expected, **close)
    weights = [contexts, *softmax.parameters()]
    gradients = [torch.autograd.grad(total.sum(), weights) for total in (found, expected)]
    torch.testing.assert_close(*gradients, **close)
    with torch.no_grad():
        table = softmax.table(contexts[0])
        torch.testing.assert_close(table.flatten()[keys], scores.log_softmax(0)[:, 0], **close)
        frames = table.double().exp().sum(dim=1) * ~softmax.space.is_marker
        marginal = softmax.frame_probabilities(contexts)[0].double()
        torch.testing.assert_close(marginal, frames / frames.sum(), **close)


@torch.no_grad()
def test_a_sample_of_frames_estimates_the_denominator_without_bias():
    softmax = random_network(scale=0.5).softmax
    contexts, needed = torch.randn(3, WIDTH), torch.tensor([2, 2, 3])
    exact = softmax.log_total(contexts)
    torch.testing.assert_close(softmax.sampled_log_total(contexts, needed, 4), exact)
    shares = (
        torch.stack([softmax.sampled_log_total(contexts, needed, 2) for _ in range(300)]) - exact
    )
    assert shares.std() > 0.05 and shares.exp().mean(0).tolist() == pytest.approx([1] * 3, abs=0.06)


def test_the_prior_comes_from_all_of_training_whatever_its_order():
    short, long = ([[Indexed(2, n)] * length for n in range(600)] for length in (1, 3))
    priors = []
    for batches in (short, long), (long, short):
        network = random_network(CONTEXTS[1]).train()
        for batch in batches:
            network.remember(batch)
        priors.append(network.state_dict()["usual_contexts"])
    # First events have an empty context, and are 2 of the 4 in a short and a long sequence.
    assert torch.equal(*priors) and (priors[0] == 0).all(dim=1).float().mean() == pytest.approx(
        0.5, abs=0.05
    )


@settings(max_examples=40)
@given(sequences, sequences, st.sampled_from(CONTEXTS), aspect_sets, st.sampled_from([0, 0.3]))
@torch.no_grad()
def test_each_event_gets_its_share_of_a_distribution_that_sees_only_the_past(
    sequence, neighbour, context, aspects, repeat_share
):
    network = random_network(context, aspects, repeat_share=repeat_share)
    encoded = network.encode([neighbour, sequence])
    combinations = encoded.combinations * ~network.space.is_marker[encoded.frames]
    keys = network.space.keys(encoded.frames, combinations)[len(neighbour) :]
    found = network.log_probabilities(encoded)[len(neighbour) :]
    for position, key in enumerate(keys):
        distribution = network.next_log_probabilities(sequence[:position])
        assert distribution.exp().sum() == pytest.approx(1, abs=1e-4)
        assert found[position].isfinite()
        assert found[position] == pytest.approx(distribution[key].item(), abs=1e-3)


@torch.no_grad()
def test_repeats_go_to_the_known_frames_of_the_same_text():
    frames = [VOCAB.get_token_index(name, "fes_frames") for name in ("eat.01", "dis:so", "?")]
    text = [Indexed(frame, 0) for frame in [*frames, frames[0], frames[0]]]
    plain, cached = (
        network.frame_probabilities(network.encode([[Indexed(4, 0)], text]))
        for network in (random_network(), random_network(repeat_share=0.5))
    )
    torch.testing.assert_close(cached[:2], plain[:2])
    expected = 0.8 * plain[-1]  # Two counted frames give the cache 2/5 of its share.
    expected[frames[0]] += 0.2
    torch.testing.assert_close(cached[-1], expected)


@pytest.mark.parametrize("context", CONTEXTS[:3])
@torch.no_grad()
def test_a_window_forgets_what_lies_before_it(context):
    network = random_network(context)
    a, b, c = (Indexed(frame, 5) for frame in (2, 4, 5))
    assert network.next_log_probabilities([a, b, c]).allclose(
        network.next_log_probabilities([c, b, c])
    )
    assert not network.next_log_probabilities([a, c]).allclose(
        network.next_log_probabilities([b, c])
    )


@pytest.mark.parametrize("context", CONTEXTS)
@torch.no_grad()
def test_ending_scores_follow_their_definitions(context):
    network = random_network(context)
    marker, a, b, c = Indexed(3, 0), *(Indexed(frame, 5) for frame in (2, 4, 5))
    story = Sequences([a, b, c], [[marker, b, c], [a]], None)

    def key(event):
        return network.space.keys(event.frame, event.combination)

    def log_p(history, event):
        return network.next_log_probabilities(history)[key(event)]

    priors = listed_scores(network.softmax, network.usual_contexts)
    priors = dict(zip(priors[1].tolist(), priors[0].softmax(dim=0).mean(dim=1).log(), strict=True))
    ratios = [
        sum(log_p(story.events + ending[:n], e) - priors[key(e)] for n, e in enumerate(ending))
        for ending in story.endings
    ]
    features = torch.tensor([[log_p(story.events[-t:], e) for e in (b, a)] for t in (1, 2, 3)])
    wins = (features[:, 0] > features[:, 1]).sum()
    for scorer, expected in [
        (LikelihoodRatio(), ratios),
        (MostInformative(), features[features.diff().abs().argmax()]),
        (MajorityVote(), [wins, 3 - wins]),
    ]:
        empty, own = scorer(network, [Sequences([], [[], []], None), story])
        assert own.tolist() == pytest.approx([*map(float, expected)], abs=1e-3)
        assert credit(empty).tolist() == [0.5, 0.5]


def test_a_rare_frame_falls_back_to_a_plainer_one():
    parts = [("(not)want.01", "go.02[up]"), ("try.01", "go.02[to]"), ("fly.01",), ("dis:yet",)]
    indexed = index_events([Event(own) for own in parts], VOCAB)
    names = EventSpace(VOCAB, ASPECTS).names
    assert [names[event.frame] for event in indexed] == ["(not)go.02", "go.02[to]", "?", "dis:?"]


def test_the_likelihood_ratio_adds_the_words_ratio_by_its_weight():
    torch.manual_seed(0)
    network = EventNetwork(EventSpace(VOCAB, ASPECTS), WIDTH, BagOfEvents(2), 5, False, 0).eval()
    network.usual_contexts.normal_()
    story = Sequences([Indexed(2, 5, 1, (3,))], [[Indexed(4, 0, 1, (2, 4))]], 0)
    context = network.encode_endings([(story.events, story.endings[0])]).contexts[0]
    prior = network.word_softmax(network.usual_contexts).softmax(1).mean(0)
    expected = (network.word_softmax(context).softmax(0) / prior).log()[[2, 4]].sum()
    without, weighted = (LikelihoodRatio(weight)(network, [story])[0][0] for weight in (0, 0.5))
    torch.testing.assert_close(weighted - without, expected / 2, atol=1e-4, rtol=1e-4)


def test_sentence_positions_add_each_events_place_to_its_vector():
    indexed = index_events([Event(("eat.01",), sentence=n) for n in (0, 0, 1, 9)], VOCAB)
    assert [event.place for event in indexed] == [0, 1, 3, 15]
    network = EventNetwork(EventSpace(VOCAB, ASPECTS), WIDTH, BagOfEvents(1), 0, True, 0).eval()
    first, second = (network.encode([[event, indexed[0]]]).contexts[1] for event in indexed[1:3])
    torch.testing.assert_close(second - first, network.places[3] - network.places[1])


def test_the_baselines_count_frames_and_pairs_of_frames():
    counts, loaded = FrameCounts(5), FrameCounts(5)
    counts.count(torch.tensor([0, 0, 0, 2, 2]), torch.tensor([2, 2, 2, 3, 4]), torch.arange(5) < 4)
    loaded.load_state_dict(counts.state_dict())
    guesses = loaded(torch.tensor([2, 2, 2]))
    assert guesses["unigram"][0].tolist() == [0, 0, 0.75, 0.25, 0]
    frames = torch.tensor([2, 3, 1])
    assert recalled(guesses["unigram"], frames, 1).tolist() == [True, False, False]
    assert recalled(guesses["bigram"], frames, 1).tolist() == [False, True, False]


def test_without_biases_the_papers_methods_ignore_how_common_an_event_is():
    torch.manual_seed(0)
    network = EventNetwork(EventSpace(VOCAB, ASPECTS), WIDTH, BagOfEvents(2), 0, False, 0).eval()
    story = Sequences([Indexed(2, 5)], [[Indexed(4, 0)], [Indexed(2, 700)]], 0)

    def lead(biases):
        return MostInformative(biases=biases)(network, [story])[0].diff().item()

    before = lead(True), lead(False)
    with torch.no_grad():
        network.softmax.frame_bias[2] += 3
        network.softmax.pair_bias += 1
    assert (lead(True), lead(False)) == pytest.approx((before[0] + 4, before[1]), abs=1e-4)
