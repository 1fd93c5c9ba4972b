"""The embedding of role tags."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import Embedding, TokenEmbedder
from overrides import overrides

from allennlp_srl_tc.tagging.indexer import NAMESPACE


@TokenEmbedder.register("srl_embedding")
class SrlEmbedding(Embedding):
    """A vector for each tag of `srl_tags`, which the text field embedder joins to the word's.

    Registered as a `TokenEmbedder` with name "srl_embedding".

    # Parameters

    max_frames : As in the reader. Above 1, a word's tag in each frame is embedded in `frame_dim`
        dimensions, and a layer fuses those vectors into one of `embedding_dim`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 5,
        vocab_namespace: str = NAMESPACE,
        trainable: bool = True,
        max_frames: int = 1,
        frame_dim: int = 10,
    ) -> None:
        if not vocab.is_padded(vocab_namespace):
            raise ConfigurationError(
                f"{vocab_namespace!r} has no padding index; use {NAMESPACE!r}."
            )
        if "O" not in vocab.get_token_to_index_vocabulary(vocab_namespace):
            raise ConfigurationError(
                f"The vocabulary has no role tags in {vocab_namespace!r}. Give the reader an "
                "srl_tags indexer, and build or extend the vocabulary from its instances."
            )
        super().__init__(
            embedding_dim if max_frames == 1 else frame_dim,
            padding_index=0,
            trainable=trainable,
            vocab_namespace=vocab_namespace,
            vocab=vocab,
        )
        self.output_dim = embedding_dim
        self._max_frames = max_frames
        if max_frames > 1:
            self._fusion = torch.nn.Linear(max_frames * frame_dim, embedding_dim)
            # The default scale is too small to pass a signal through a second layer.
            torch.nn.init.normal_(self.weight[1:].data)

    @overrides
    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        if self._max_frames == 1:
            return super().forward(tokens)
        if tokens.dim() < 3 or tokens.size(-1) != self._max_frames:
            raise ConfigurationError(f"Give the reader max_frames: {self._max_frames} too.")
        return self._fusion(super().forward(tokens).flatten(-2)).tanh()
