"""A word's vector from attention over the other text, overall and within its own role."""

from collections.abc import Sequence

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import TextFieldTensors
from allennlp.modules import TokenEmbedder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from overrides import overrides
from torch import Tensor

from allennlp_srl_tc.alignment.word_matches import Relations, relate
from allennlp_srl_tc.layers.pair_embedding import Embedders, PairEmbedder

_MATCH_FEATURES = 6
_MATCH_SCALE = 2  # A few numbers must be heard beside whole word vectors.
# Few words share a role, so even an unlike one is worth comparing with.
_OVERALL_SHARPNESS, _ROLE_SHARPNESS = 8, 4


@TokenEmbedder.register("word_alignment")
class WordAlignment(PairEmbedder):
    """Compares each word with the other text's words, and with those in the same role under a
    like predicate. It goes with the indexer of this name, in `srl_esim` and `srl_bidaf`.

    ```jsonnet
    token_embedders: { tokens: ..., aligned: { type: 'word_alignment', input_dim: 50 } }
    ```

    Registered as a `TokenEmbedder` with name "word_alignment".

    # Parameters

    input_dim : The size of the word vectors.
    output_dim : Six of these say how well the word matches, and the rest how it differs.
    words : The name of the token embedder that gives the word vectors.
    """

    turn = 1

    def __init__(self, input_dim: int, output_dim: int = 38, words: str = "tokens") -> None:
        super().__init__()
        if output_dim <= _MATCH_FEATURES:
            raise ConfigurationError(f"word_alignment needs an output_dim above {_MATCH_FEATURES}.")
        self.words = words
        self._comparison = torch.nn.Linear(5 * input_dim, output_dim - _MATCH_FEATURES)

    @overrides
    def get_output_dim(self) -> int:
        return self._comparison.out_features + _MATCH_FEATURES

    @overrides(check_signature=False)
    def forward(self, keys: Tensor, vectors: Tensor | None = None) -> Tensor:
        """`vectors` are those that `embed_pair` has worked out."""
        if vectors is None:
            raise ConfigurationError("word_alignment needs two texts: use srl_esim or srl_bidaf.")
        return vectors

    @overrides
    def encode_pair(
        self, name: str, texts: Sequence[TextFieldTensors], embedders: Embedders
    ) -> list[Tensor]:
        if self.words not in embedders:
            raise ConfigurationError(f"Expected word_alignment's words among {[*embedders]}.")
        words = BasicTextFieldEmbedder({self.words: embedders[self.words]})
        vectors = [words({self.words: text[self.words]}) for text in texts]
        return self.encode([text[name]["keys"] for text in texts], vectors)

    def encode(self, keys: list[Tensor], vectors: list[Tensor]) -> list[Tensor]:
        """For each of two texts, vectors of shape (rows, words, width)."""
        relations = relate(keys[0], vectors[0], keys[1], vectors[1])
        return [
            self._compare(vectors[0], vectors[1], relations),
            self._compare(vectors[1], vectors[0], relations.transposed()),
        ]

    def _compare(self, own: Tensor, others: Tensor, relations: Relations) -> Tensor:
        present, same_word, similarity, same_role, other_argument = relations
        parts = [own]
        for allowed, sharpness in (present, _OVERALL_SHARPNESS), (same_role, _ROLE_SHARPNESS):
            weights = allowed * (sharpness * similarity).exp()
            # The 1 is the weight of matching no word.
            attended = weights / (1 + weights.sum(dim=2, keepdim=True)) @ others
            parts += attended - own, attended * own
        matches = same_word, similarity, same_role, similarity * same_role, same_word * same_role
        best = [match.amax(dim=2) for match in matches]
        # A word such as "the" is in both arguments, which is no sign of a swap.
        moved = (same_word * other_argument).amax(dim=2) * (1 - best[-1])
        features = _MATCH_SCALE * torch.stack([*best, moved], dim=2)
        return torch.cat([features, self._comparison(torch.cat(parts, 2)).relu()], dim=2)
