import itertools
import math

import pytest
import torch
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import WordAlignment, WordAlignmentIndexer
from allennlp_srl_tc.alignment.word_matches import relate
from allennlp_srl_tc.tagging.indexer import TaggedToken
from srl_tc.frames.frame import spans_to_tags
from tests.strategies import spans_over

FRAMES = 2
UNKNOWN = (2.0, 1.0, 0.5)
VECTORS = {
    "cats": (1.0, 0.2, 0.0),
    "dogs": (0.8, 0.5, 0.1),
    "chase": (-0.5, 1.0, 0.3),
    "follow": (-0.4, 1.0, 0.6),
    "the": (0.0, -1.0, 0.4),
    ".": (0.1, 0.1, -1.0),
}
WORDS = ["Cats", "cats", "dogs", "chase", "follow", "the", "wugs", "blick"]


def vector_of(word):
    return VECTORS.get(word.lower(), UNKNOWN)


@st.composite
def texts(draw):
    """Words, and for each layer the frame of each sentence as (predicate, {position: role})."""
    words, layers = [], [[] for _ in range(FRAMES)]
    tags = [[] for _ in range(FRAMES)]
    for _ in range(draw(st.integers(1, 2))):
        sentence = ["The", *draw(st.lists(st.sampled_from(WORDS), min_size=2, max_size=4)), "."]
        for frames, layer in zip(layers, tags, strict=True):
            spans = ()
            if draw(st.booleans()):
                verb = draw(st.integers(0, len(sentence) - 1))
                spans = draw(spans_over(len(sentence), ["ARG0", "ARG1", "C-ARG1", "ARGM-TMP"]))
                spans = [span for span in spans if not span[1] <= verb < span[2]]
                spans = sorted([*spans, ("V", verb, verb + 1)], key=lambda span: span[1])
                roles = {
                    len(words) + position: role.removeprefix("C-")
                    for role, start, end in spans
                    for position in range(start, end)
                }
                frames.append((len(words) + verb, roles))
            layer += spans_to_tags(spans, len(sentence))
        words += sentence
    owners = [{n: verb for verb, roles in frames for n in roles} for frames in layers]
    tokens = [
        TaggedToken(Token(word), tuple(row), (), tuple(own.get(n) for own in owners))
        for n, (word, *row) in enumerate(zip(words, *tags, strict=True))
    ]
    return tokens, [frame for frames in layers for frame in frames]


def tensors(rows):
    """Keys and vectors. Padding has the vector of a real word, as it may in a model."""
    batch = Batch(
        [Instance({"text": TextField(row, {"a": WordAlignmentIndexer()})}) for row in rows]
    )
    batch.index_instances(Vocabulary())
    keys = batch.as_tensor_dict()["text"]["a"]["keys"]
    words = [[token.text for token in row] + ["cats"] * (keys.size(1) - len(row)) for row in rows]
    return keys, torch.tensor([[vector_of(word) for word in row] for row in words])


def similarity(word, other):
    if word.lower() == other.lower():
        return 1
    a, b = vector_of(word), vector_of(other)
    cosine = sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)
    return 0 if a == b else max(0, cosine)


@given(texts(), texts())
def test_relations_agree_with_a_loop_over_all_frames_and_words(first, second):
    (tokens, frames), (others, other_frames) = first, second
    alike = torch.tensor([[similarity(a.text, b.text) for b in others] for a in tokens]).float()
    same_role, other_argument = torch.zeros_like(alike), torch.zeros_like(alike)
    for (verb, roles), (other_verb, other_roles) in itertools.product(frames, other_frames):
        rivals = [alike[verb, v] for v, _ in other_frames] + [
            alike[v, other_verb] for v, _ in frames
        ]
        weight = math.exp(10 * (alike[verb, other_verb] - max(rivals)))
        for (i, role), (j, other_role) in itertools.product(roles.items(), other_roles.items()):
            if role == other_role:
                same_role[i, j] = max(same_role[i, j], weight)
            elif {role, other_role} == {"ARG0", "ARG1"}:
                other_argument[i, j] = max(other_argument[i, j], weight)

    found = relate(*tensors([tokens]), *tensors([others]))
    assert torch.allclose(found.similarity[0], alike, atol=1e-5)
    assert torch.allclose(found.same_role[0], same_role, atol=1e-4)
    assert torch.allclose(found.other_argument[0], other_argument, atol=1e-4)


@given(st.lists(st.tuples(texts(), texts()), min_size=2, max_size=2))
def test_a_pair_gets_the_same_vectors_in_any_batch(pairs):
    torch.manual_seed(0)
    embedder = WordAlignment(3, 10)

    def encode(rows):
        sides = [tensors([pair[side][0] for pair in rows]) for side in (0, 1)]
        return embedder.encode(*zip(*sides, strict=True))

    for alone, together in zip(encode(pairs[:1]), encode(pairs), strict=True):
        assert torch.allclose(alone[0], together[0, : alone.size(1)], atol=1e-4)


@pytest.mark.parametrize(
    "hypothesis, moved",
    [("the cats chase the dogs", [0, 0, 0, 0, 0]), ("the dogs chase the cats", [0, 2, 0, 0, 2])],
)
def test_only_words_that_changed_their_argument_are_marked_as_moved(hypothesis, moved):
    def tagged(text):
        tags = ["B-ARG0", "I-ARG0", "B-V", "B-ARG1", "I-ARG1"]
        return [
            TaggedToken(Token(w), (tag,), (), (2,))
            for w, tag in zip(text.split(), tags, strict=True)
        ]

    sides = [tensors([tagged(text)]) for text in ("the cats chase the dogs", hypothesis)]
    _, vectors = WordAlignment(3).encode(*zip(*sides, strict=True))
    assert vectors[0, :, 5].tolist() == moved
