"""Fixed word vectors that also serve words which training never saw."""

import itertools
import json
from pathlib import Path
from typing import Any

from allennlp.data import Vocabulary
from allennlp.modules.token_embedders import Embedding, TokenEmbedder
from allennlp.modules.token_embedders.embedding import EmbeddingsTextFile, parse_embeddings_file_uri

from srl_tc.files.models import CONFIG_NAME, weights_file
from srl_tc.files.paths import local_path

_TABLES = ("embedding", "fixed_vectors")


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


def check_vector_files(run: str) -> None:
    """Finds a new run's vectors at its start. AllenNLP opens them after reading all of the data."""
    config = Path(run) / CONFIG_NAME
    if not config.exists() or weights_file(Path(run)).exists():
        return
    part = json.loads(config.read_bytes())
    for key in "model", "text_field_embedder", "token_embedders":
        part = part[key] if isinstance(part.get(key), dict) else {}
    for embedder in part.values():
        is_table = isinstance(embedder, dict) and embedder.get("type", "embedding") in _TABLES
        if is_table and embedder.get("pretrained_file"):
            local_path(parse_embeddings_file_uri(embedder["pretrained_file"]).main_file_uri)
