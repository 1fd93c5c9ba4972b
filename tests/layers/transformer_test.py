import pytest
import torch
import transformers
from allennlp.data import Batch, Instance, Token, Vocabulary
from allennlp.data.fields import TextField
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import TransformerWords, WordPieceIndexer
from allennlp_srl_tc.layers.transformer import _window_sets


@pytest.fixture(scope="module")
def encode(tiny_bert):
    embedder = TransformerWords(str(tiny_bert)).eval()
    indexers = {"t": WordPieceIndexer(str(tiny_bert))}

    def encode(*rows):
        fields = [
            [TextField([*map(Token, text.split())], indexers) for text in row] for row in rows
        ]
        batch = Batch([Instance({str(n): f for n, f in enumerate(row)}) for row in fields])
        batch.index_instances(Vocabulary())
        return embedder.encode([text["t"] for text in batch.as_tensor_dict().values()])

    return encode


@pytest.mark.parametrize("texts", [["ida painted the fence"], ["who painted it", "leo painted it"]])
def test_vectors_are_the_first_pieces_of_the_transformers_own_input(encode, tiny_bert, texts):
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    inputs = tokenizer(*(text.split() for text in texts), is_split_into_words=True)
    model = transformers.AutoModel.from_pretrained(tiny_bert)
    pieces = model(**{key: torch.tensor([value]) for key, value in inputs.items()})[0][0]
    beside_a_longer_row = encode(texts, ["a stone " * 9] * len(texts))
    for number, (text, vectors) in enumerate(zip(texts, beside_a_longer_row, strict=True)):
        firsts = [inputs.word_to_tokens(0, n, number).start for n in range(len(text.split()))]
        torch.testing.assert_close(vectors[0, : len(firsts)], pieces[firsts])
        assert not vectors[0, len(firsts) :].any()


def test_the_end_of_a_text_past_the_transformers_limit_is_read(encode):
    start = "leo painted the fence " * 300
    one, other = (encode(["who sang", start + last])[1][0] for last in ("ida", "stone"))
    assert len(one) == 1201 and one.abs().sum(dim=1).all()
    assert torch.equal(one[:100], other[:100]) and not torch.equal(one[-2], other[-2])


@given(st.lists(st.integers(0, 60), min_size=1, max_size=2), st.integers(8, 30))
def test_windows_fit_and_own_each_piece_once(lengths, room):
    sets = _window_sets(lengths, room)
    assert all(sum(window.end - window.start for window in chosen) <= room for chosen in sets)
    for length, windows in zip(lengths, zip(*sets, strict=True), strict=True):
        assert sorted(n for window in windows for n in window.owned) == list(range(length))
        assert all(w.start <= n < w.end for w in windows for n in w.owned)
