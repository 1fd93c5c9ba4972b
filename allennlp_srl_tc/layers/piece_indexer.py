"""The indexer that goes with `transformer_words`."""

import sys

import transformers
from allennlp.data import Token, TokenIndexer, Vocabulary
from allennlp.data.token_indexers.token_indexer import IndexedTokenList
from overrides import overrides

from allennlp_srl_tc.archives.carried import carried_copy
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
            saved = transformers.AutoTokenizer.from_pretrained(
                model_name
            ).backend_tokenizer.to_str()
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
