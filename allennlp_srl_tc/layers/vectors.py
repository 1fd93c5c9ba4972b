"""Fixed word vectors that also serve words which training never saw."""

import itertools
from typing import Any

from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import Embedding, TokenEmbedder
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile


@TokenEmbedder.register("fixed_vectors")
class FixedVectors(Embedding):
    """AllenNLP's `embedding`, frozen, with the `first_words` of its file added to the vocabulary.

    ```jsonnet
    tokens: { type: 'fixed_vectors', embedding_dim: 50, pretrained_file: 'glove.txt' }
    ```

    Registered as a `TokenEmbedder` with name "fixed_vectors".
    """

    def __init__(
        self,
        vocab: Vocabulary,
        pretrained_file: str | None = None,
        vocab_namespace: str = "tokens",
        first_words: int = 100_000,
        trainable: bool = False,
        **kwargs: Any,
    ) -> None:
        if pretrained_file is not None:
            with EmbeddingsTextFile(pretrained_file) as lines:
                words = [line.split(" ", 1)[0] for line in itertools.islice(lines, first_words)]
            vocab.add_tokens_to_namespace([word for word in words if word.strip()], vocab_namespace)
        super().__init__(
            vocab=vocab,
            pretrained_file=pretrained_file,  # type: ignore[arg-type]
            vocab_namespace=vocab_namespace,
            trainable=trainable,
            **kwargs,
        )
