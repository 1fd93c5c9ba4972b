"""Tokens that carry a role tag, and their indexer."""

from collections.abc import Sequence

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

from allennlp_srl_tc.layers.tokenizer import token_values

# A name ending in `tags` or `labels` has no padding index, so its first tag would be masked.
NAMESPACE = "srl_roles"
# Stock models take the first array named `tokens` for the words, and a `mask` for the field's.
_KEY = "tag_ids"


class TaggedToken(Token):
    """A copy of a token, with its place in each of the frames that were kept.

    # Parameters

    srl_tags : Its tag in each frame.
    inventory : All the tags that it could have had.
    predicates : For each frame, the position of the predicate in the token's text, or `None`
        where the token has no role.
    """

    __slots__ = ["inventory", "predicates", "srl_tags"]

    def __init__(
        self,
        token: Token,
        srl_tags: tuple[str, ...],
        inventory: Sequence[str],
        predicates: tuple[int | None, ...],
    ) -> None:
        super().__init__(*token_values(token))
        self.predicates = predicates
        self.srl_tags = srl_tags
        self.inventory = inventory

    @property
    def srl_tag(self) -> str:
        """The tag in the frame that the paper's rule chooses."""
        return self.srl_tags[0]


@TokenIndexer.register("srl_tags")
class SrlTagIndexer(TokenIndexer):
    """Indexes the tags that `srl_tagged` or `srl_snli` attached.

    The vocabulary gets all of the labeler's tags, not only those in the training data.

    ```jsonnet
    token_indexers: { tokens: { type: 'single_id' }, srl: { type: 'srl_tags' } }
    ```

    Registered as a `TokenIndexer` with name "srl_tags".
    """

    def __init__(self, namespace: str = NAMESPACE, token_min_padding_length: int = 0) -> None:
        super().__init__(token_min_padding_length)
        self.namespace = namespace
        self._frames = 1  # Kept for the empty texts that pad a list field.

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        tagged, counts = _tagged(token), counter[self.namespace]
        if len(counts) < len(tagged.inventory) or tagged.srl_tag not in counts:
            counts.update(dict.fromkeys(tagged.inventory, 1))

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        layers = zip(*(_tagged(token).srl_tags for token in tokens), strict=True)
        ids = [[vocabulary.get_token_index(tag, self.namespace) for tag in tags] for tags in layers]
        self._frames = len(ids) or self._frames
        return {_KEY: ids[0] if len(ids) == 1 else list(zip(*ids, strict=True))}

    @overrides
    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        """Of shape (words,) for one frame, and (words, frames) for more."""
        ids = tokens[_KEY]
        padding = (0,) * self._frames if self._frames > 1 else 0
        return {_KEY: torch.tensor([*ids, *[padding] * (padding_lengths[_KEY] - len(ids))]).long()}

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {_KEY: []}


def _tagged(token: Token) -> TaggedToken:
    if not isinstance(token, TaggedToken):
        raise ConfigurationError(
            f"The srl_tags indexer met the untagged token {token.text!r}. Wrap the dataset reader "
            "in srl_tagged, and list this field in its 'fields' if that is set."
        )
    return token
