"""A word's vector from its spelling."""

import numpy
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from allennlp.modules import Seq2VecEncoder, TokenEmbedder
from overrides import overrides

from allennlp_srl_tc.layers.precision import keep_float32
from srl_tc.jobs.memo import Memo

# UTF-8 never uses these bytes. Two on each side make any word as wide as a filter of 5.
_START, _END = b"\xfe\xfe", b"\xff\xff"
_BYTES_KEPT = 16
_WIDTH = len(_START) + _BYTES_KEPT + len(_END)


def _spelling(word: str) -> bytes:
    encoded = word.encode(errors="replace").replace(b"\0", b" ")
    if len(encoded) > _BYTES_KEPT:
        encoded = encoded[: _BYTES_KEPT // 2] + encoded[-_BYTES_KEPT // 2 :]
    return (_START + encoded + _END).ljust(_WIDTH, b"\0")


_spellings = Memo(_spelling)


@TokenIndexer.register("word_bytes")
class WordBytesIndexer(TokenIndexer):
    """Spells each word in UTF-8; one of over 16 bytes by its first and last 8.

    ```jsonnet
    token_indexers: { characters: { type: 'word_bytes' } }
    ```

    Registered as a `TokenIndexer` with name "word_bytes".
    """

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """Bytes need no vocabulary."""

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        return {"spellings": [_spellings[token.text or ""] for token in tokens]}

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {"spellings": []}

    @overrides
    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        joined = b"".join(tokens["spellings"]).ljust(_WIDTH * padding_lengths["spellings"], b"\0")
        array = numpy.frombuffer(joined, numpy.uint8).reshape(-1, _WIDTH)
        return {"spellings": torch.from_numpy(array.copy())}


@TokenEmbedder.register("word_bytes")
class WordBytesEncoder(TokenEmbedder):
    """As AllenNLP's `character_encoding`, but each distinct word of a batch is encoded once.

    ```jsonnet
    { type: 'word_bytes', encoder: { type: 'cnn', embedding_dim: 16, num_filters: 50 } }
    ```

    Registered as a `TokenEmbedder` with name "word_bytes".
    """

    def __init__(self, encoder: Seq2VecEncoder) -> None:
        super().__init__()
        self._embedding = torch.nn.Embedding(256, encoder.get_input_dim(), padding_idx=0)
        self._encoder = encoder
        keep_float32(encoder)

    @overrides
    def get_output_dim(self) -> int:
        return self._encoder.get_output_dim()

    @overrides(check_signature=False)
    def forward(self, spellings: torch.Tensor) -> torch.Tensor:
        words = spellings.contiguous().cpu().numpy().view(f"V{_WIDTH}")
        distinct, inverse = numpy.unique(words.ravel(), return_inverse=True)
        ids = torch.as_tensor(distinct.view(numpy.uint8), device=spellings.device)
        ids = ids.long().view(-1, _WIDTH)
        vectors = self._encoder(self._embedding(ids), ids != 0)
        places = torch.as_tensor(inverse, device=spellings.device).view(spellings.shape[:-1])
        return torch.nn.functional.embedding(places, vectors)
