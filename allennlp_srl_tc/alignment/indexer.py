"""Each word's spelling, roles and predicates, as numbers that two texts can compare."""

import zlib

import numpy
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

from allennlp_srl_tc.tagging.indexer import TaggedToken
from srl_tc.frames.frame import CORE_ROLES
from srl_tc.jobs.memo import Memo


def _word_key(word: str) -> int:
    """Above zero, which is padding. A vocabulary would make all unknown words alike."""
    return 1 + zlib.crc32(word.casefold().encode(errors="replace"))


def _role_key(tag: str) -> int:
    """Zero for no role, and below zero for a numbered argument."""
    role = tag[2:].removeprefix("C-")
    return 0 if not role else -_word_key(role) if role in CORE_ROLES else _word_key(role)


_word_keys, _role_keys = Memo(_word_key), Memo(_role_key)


@TokenIndexer.register("word_alignment")
class WordAlignmentIndexer(TokenIndexer):
    """For the embedder of this name. Words without role tags are in no frame.

    A word's row has its spelling, then for each frame its role and its predicate's position.

    ```jsonnet
    token_indexers: { tokens: { type: 'single_id' }, aligned: { type: 'word_alignment' } }
    ```

    Registered as a `TokenIndexer` with name "word_alignment".
    """

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """Keys need no vocabulary."""

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        columns = [[_word_keys[token.text or ""] for token in tokens]]
        tagged = [token for token in tokens if isinstance(token, TaggedToken)]
        for layer in range(len(tagged[0].srl_tags) if tagged else 0):
            columns.append([_role_keys[token.srl_tags[layer]] for token in tagged])
            columns.append([token.predicates[layer] or 0 for token in tagged])
        return {"keys": numpy.array(columns, numpy.int64).T}  # type: ignore[dict-item]

    @overrides
    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        rows = numpy.asarray(tokens["keys"])
        padded = numpy.zeros((padding_lengths["keys"], rows.shape[1]), numpy.int64)
        padded[: len(rows)] = rows
        return {"keys": torch.from_numpy(padded)}
