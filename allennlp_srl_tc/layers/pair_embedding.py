"""Word vectors that depend on both texts of a pair."""

from collections.abc import Mapping, Sequence
from typing import Any

from allennlp.data import TextFieldTensors
from allennlp.modules import TextFieldEmbedder, TokenEmbedder
from torch import Tensor

Embedders = Mapping[str, Any]


class PairEmbedder(TokenEmbedder):
    """A token embedder that can read two texts together. AllenNLP shows it one at a time, so
    `embed_pair` asks it beforehand, and its `forward` is given the result as `vectors`."""

    # Those that use the vectors of others have a later turn.
    turn = 0

    def encode_pair(
        self, name: str, texts: Sequence[TextFieldTensors], embedders: Embedders
    ) -> list[Tensor] | None:
        """The vectors of each text, whose inputs are under `name`; or `None` to read them apart."""
        raise NotImplementedError


def token_embedders_of(embedder: TextFieldEmbedder) -> Embedders:
    """By the names that the config gave them."""
    return {name.removeprefix("token_embedder_"): part for name, part in embedder.named_children()}


def embed_pair(
    embedder: TextFieldEmbedder, first: TextFieldTensors, second: TextFieldTensors
) -> tuple[TextFieldTensors, TextFieldTensors]:
    """The two texts, with the `vectors` of the token embedders that read them together."""
    texts, embedders = (dict(first), dict(second)), token_embedders_of(embedder)
    paired = [name for name, part in embedders.items() if hasattr(part, "encode_pair")]
    for name in sorted(paired, key=lambda name: embedders[name].turn):
        encoded = embedders[name].encode_pair(name, texts, embedders)
        for text, vectors in zip(texts, encoded or (), strict=False):
            text[name] = text[name] | {"vectors": vectors}
    return texts
