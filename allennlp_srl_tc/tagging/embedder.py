"""The embedding of role tags."""

from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import Embedding, TokenEmbedder

from allennlp_srl_tc.tagging.indexer import NAMESPACE


@TokenEmbedder.register("srl_embedding")
class SrlEmbedding(Embedding):
    """A vector for each tag of `srl_tags`, which the text field embedder joins to the word's.

    Registered as a `TokenEmbedder` with name "srl_embedding".
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int = 5,
        vocab_namespace: str = NAMESPACE,
        trainable: bool = True,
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
            embedding_dim,
            padding_index=0,
            trainable=trainable,
            vocab_namespace=vocab_namespace,
            vocab=vocab,
        )
