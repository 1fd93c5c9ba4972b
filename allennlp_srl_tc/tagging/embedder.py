"""The embedding of role tags, as a token embedder."""

from typing import Any

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import TokenEmbedder
from overrides import overrides

from allennlp_srl_tc.tagging.indexer import NAMESPACE
from srl_tc.pytorch.embedding import RoleEmbedding


@TokenEmbedder.register("srl_embedding")
class SrlEmbedding(RoleEmbedding, TokenEmbedder):
    """A vector for each tag of `srl_tags`, which the text field embedder joins to the word's.

    ```jsonnet
    token_embedders: { tokens: ..., srl: { type: 'srl_embedding', embedding_dim: 5 } }
    ```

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
            embedding_dim, max_frames, frame_dim, vocab.get_vocab_size(vocab_namespace)
        )
        self.weight.requires_grad_(trainable)
        self._namespace = vocab_namespace

    @overrides
    def get_output_dim(self) -> int:
        return self.embedding_dim

    def extend_vocab(self, extended_vocab: Vocabulary, **ignored: Any) -> None:
        """Adds a row for each new tag. AllenNLP calls this on every module that has it."""
        count, width = self.weight.shape
        if (new := extended_vocab.get_vocab_size(self._namespace) - count) > 0:
            rows = torch.nn.init.xavier_uniform_(self.weight.new_empty(new, width))
            whole = torch.cat([self.weight.detach(), rows])
            self.weight = torch.nn.Parameter(whole, self.weight.requires_grad)
