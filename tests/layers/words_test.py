import torch
from allennlp.data import Token, Vocabulary
from allennlp.modules.seq2vec_encoders import CnnEncoder

from allennlp_srl_tc import FixedVectors, WordBytesEncoder, WordBytesIndexer


def test_a_spelling_has_one_vector_wherever_it_stands():
    torch.manual_seed(0)
    indexer, encoder = WordBytesIndexer(), WordBytesEncoder(CnnEncoder(4, 16, (5,)))

    def embed(*words):
        indexed = indexer.tokens_to_indices([*map(Token, words)], Vocabulary())
        return encoder(**indexer.as_padded_tensor_dict(indexed, {"spellings": len(words) + 1}))

    words = ["a", "Zoë", "x" * 500, "", "b", "a"]
    together = embed(*words)
    torch.testing.assert_close(together[:-1], torch.stack([embed(word)[0] for word in words]))
    assert len(together[:-1].unique(dim=0)) == 5


def test_fixed_vectors_serve_words_that_training_lacked(tmp_path):
    (tmp_path / "vectors.txt").write_text("the 1 2\nzebra 3 4\nrare 5 6\n")
    vocab = Vocabulary({"tokens": {"the": 1}})
    vectors = FixedVectors(vocab, str(tmp_path / "vectors.txt"), first_words=2, embedding_dim=2)
    assert vectors(torch.tensor([vocab.get_token_index("zebra")])).tolist() == [[3, 4]]
    assert "rare" not in vocab.get_token_to_index_vocabulary()
