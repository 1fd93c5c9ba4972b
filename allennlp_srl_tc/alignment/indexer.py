"""Each word's spelling, roles and predicates, as numbers that two texts can compare."""

import zlib
from functools import lru_cache

import numpy
import torch
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

from allennlp_srl_tc.labeling.frames import CORE_ROLE, PREDICATE_ROLE
from allennlp_srl_tc.tagging.indexer import TaggedToken
from allennlp_srl_tc.text.sentences import split_sentences
from allennlp_srl_tc.text.words import paragraph_tokens

_PREDICATE_TAG = f"B-{PREDICATE_ROLE}"


@lru_cache(maxsize=100_000)
def _word_key(word: str) -> int:
    """Above zero, which is padding. A vocabulary would make all unknown words alike."""
    return 1 + zlib.crc32(word.casefold().encode(errors="replace"))


@lru_cache(maxsize=1_000)
def _role_key(tag: str) -> int:
    """Zero for no role, and below zero for a numbered argument."""
    role = tag[2:].removeprefix("C-")
    return 0 if not role else -_word_key(role) if CORE_ROLE.fullmatch(role) else _word_key(role)


@TokenIndexer.register("word_alignment")
class WordAlignmentIndexer(TokenIndexer):
    """For the embedder of this name. Words without role tags are in no frame.

    A word's row has its spelling, then for each frame its role and its predicate's position.

    Registered as a `TokenIndexer` with name "word_alignment".
    """

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """Keys need no vocabulary."""

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        words = [token.text or "" for token in tokens]
        columns = [[*map(_word_key, words)]]
        tags = [token.srl_tags for token in tokens if isinstance(token, TaggedToken)]
        sentences = split_sentences(words, paragraph_tokens(tokens)) if tags else []
        for layer in zip(*tags, strict=True):
            roles, predicates = [0] * len(words), [0] * len(words)
            for start, end in sentences:  # A layer has one frame of each sentence.
                if _PREDICATE_TAG in layer[start:end]:
                    roles[start:end] = map(_role_key, layer[start:end])
                    predicates[start:end] = [layer.index(_PREDICATE_TAG, start)] * (end - start)
            columns += roles, predicates
        return {"keys": numpy.array(columns, numpy.int64).T}  # type: ignore[dict-item]

    @overrides
    def as_padded_tensor_dict(
        self, tokens: IndexedTokenList, padding_lengths: dict[str, int]
    ) -> dict[str, torch.Tensor]:
        rows = numpy.asarray(tokens["keys"])
        padded = numpy.zeros((padding_lengths["keys"], rows.shape[1]), numpy.int64)
        padded[: len(rows)] = rows
        return {"keys": torch.from_numpy(padded)}
