"""The indexer that goes with `transformer_words`."""

import sys
from pathlib import Path

import transformers
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

from allennlp_srl_tc.archives.carried import carried_copy
from allennlp_srl_tc.layers.published_encoder import given_folder
from srl_tc.files.storage import written_whole
from srl_tc.labeler.wordpieces import WordPieces


@TokenIndexer.register("transformer_words")
class WordPieceIndexer(TokenIndexer):
    """Splits each word into a transformer's pieces. The archive carries the tokenizer.

    ```jsonnet
    tokens: { type: 'transformer_words', model_name: 'bert-base-uncased' }
    ```

    Registered as a `TokenIndexer` with name "transformer_words".

    # Parameters

    model_name : The transformer's name on the hub, or its folder.
    """

    def __init__(self, model_name: str, serialization_dir: str | None = None) -> None:
        super().__init__()
        copy = serialization_dir and carried_copy(
            serialization_dir, "tokenizer", model_name, ".json"
        )
        if copy and copy.exists():
            saved = copy.read_text("utf-8")
        else:
            saved = _tokenizer_of(model_name)
            if copy:
                with written_whole(copy) as scratch:
                    scratch.write_text(saved, "utf-8")
        self._wordpieces = WordPieces(saved, sys.maxsize, special_tokens=False)

    @overrides
    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        """The transformer brings its own vocabulary."""

    @overrides
    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        ids, boundaries = self._wordpieces.split([token.text or "" for token in tokens])
        return {"piece_ids": ids, "word_ends": boundaries[1:], "mask": [True] * len(tokens)}

    @overrides
    def get_empty_token_list(self) -> IndexedTokenList:
        return {"piece_ids": [], "word_ends": [], "mask": []}


def _tokenizer_of(model_name: str) -> str:
    folder = None if Path(model_name).is_dir() else given_folder(model_name)
    if folder and (file := folder / "tokenizer.json").exists():
        return file.read_text("utf-8")
    return transformers.AutoTokenizer.from_pretrained(model_name).backend_tokenizer.to_str()
