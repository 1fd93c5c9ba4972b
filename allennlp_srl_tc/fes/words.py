"""Pretrained vectors for the words of events."""

import torch
from allennlp.common import FromParams
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import Embedding
from torch import Tensor, nn

from allennlp_srl_tc.fes.indexing import WORDS


class KnownWords(nn.Module, FromParams):
    """Fixed, pretrained vectors of the words, with a learned map for each of their two uses.

    They tell the model that a word which it has seldom seen is like others.

    ```jsonnet
    model+: { word_vectors: { pretrained_file: 'glove.6B.50d.txt', embedding_dim: 50 } }
    ```
    """

    vectors: Tensor

    def __init__(
        self, vocab: Vocabulary, width: int, embedding_dim: int, pretrained_file: str | None = None
    ) -> None:
        super().__init__()
        table = Embedding(
            embedding_dim,
            vocab=vocab,
            vocab_namespace=WORDS,
            pretrained_file=pretrained_file,  # type: ignore[arg-type]
        ).weight.detach()
        self.register_buffer("vectors", nn.functional.normalize(table - table.mean(dim=0)))
        self.as_input = nn.Parameter(0.1 * torch.randn(embedding_dim, width))
        self.as_target = nn.Parameter(0.1 * torch.randn(embedding_dim, width))
