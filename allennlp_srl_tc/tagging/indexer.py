"""Tokens that carry a role tag, and their indexer."""

from collections.abc import Sequence

from allennlp.common.checks import ConfigurationError
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

# A name ending in `tags` or `labels` has no padding index, so its first tag would be masked.
NAMESPACE = "srl_roles"
# Stock models take the first array named `tokens` for the words, and a `mask` for the field's.
_KEY = "tag_ids"


class TaggedToken(Token):
    """A copy of a token, with its `srl_tag` and all the tags that it could have had."""

    __slots__ = ["inventory", "srl_tag"]

    def __init__(self, token: Token, srl_tag: str, inventory: Sequence[str]) -> None:
        for name in Token.__slots__:
            setattr(self, name, getattr(token, name, None))  # spaCy's tokens lack a few.
        self.srl_tag = srl_tag
        self.inventory = inventory


@TokenIndexer.register("srl_tags")
class SrlTagIndexer(TokenIndexer):
    """Indexes the tags that `srl_tagged` or `srl_snli` attached.

    The vocabulary gets all of the labeler's tags, not only those in the training data.

    Registered as a `TokenIndexer` with name "srl_tags".
    """

    def __init__(self, namespace: str = NAMESPACE, token_min_padding_length: int = 0) -> None:
        super().__init__(token_min_padding_length)
        self.namespace = namespace

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        tagged, counts = _tagged(token), counter[self.namespace]
        if len(counts) < len(tagged.inventory) or tagged.srl_tag not in counts:
            counts.update(dict.fromkeys(tagged.inventory, 1))

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        tags = (_tagged(token).srl_tag for token in tokens)
        return {_KEY: [vocabulary.get_token_index(tag, self.namespace) for tag in tags]}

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
