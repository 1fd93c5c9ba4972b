"""The labeler's words as AllenNLP's tokens, and blank lines among the tokens of any tokenizer."""

import operator
from bisect import bisect_right
from collections.abc import Iterable
from functools import partial
from typing import Any

from allennlp.data.tokenizers import Token, Tokenizer
from overrides import overrides

from srl_tc.text.words import PARAGRAPH_GAP, plain, split_words

_token_values = operator.attrgetter(*Token.__slots__)


@Tokenizer.register("srl_words")
class WordTokenizer(Tokenizer):
    """The labeler's own words: spaCy's English rules, with no spaCy model to download or run.

    Quotation marks are made straight, so that `n’t` finds the vector of `n't`.

    ```python
    WordTokenizer().tokenize("Ida can’t come.")  # [Ida, ca, n't, come, .]
    ```

    Registered as a `Tokenizer` with name "srl_words".
    """

    @overrides
    def tokenize(self, text: str) -> list[Token]:
        words, offsets = split_words(text)
        tokens = [Token(plain(word), *span) for word, span in zip(words, offsets, strict=True)]
        return _marked(text, tokens)


class ParagraphToken(Token):
    """A token that follows a blank line, and so starts a sentence."""

    __slots__ = ()


def token_values(token: Any) -> Iterable[Any]:
    """The arguments that make a copy of AllenNLP's token, or of spaCy's, which lacks a few."""
    if isinstance(token, Token):
        return _token_values(token)
    return [getattr(token, name, None) for name in Token.__slots__]


def keep_paragraphs(tokenizer: Tokenizer) -> None:
    """Has this one tokenizer mark its tokens as `srl_words` does. Most drop a blank line."""
    if not isinstance(tokenizer, WordTokenizer):
        vars(tokenizer)["tokenize"] = partial(_tokenize, tokenizer)
        vars(tokenizer)["batch_tokenize"] = partial(_batch_tokenize, tokenizer)


def _tokenize(tokenizer: Tokenizer, text: str) -> list[Token]:
    return _marked(text, type(tokenizer).tokenize(tokenizer, text))


def _batch_tokenize(tokenizer: Tokenizer, texts: list[str]) -> list[list[Token]]:
    return [*map(_marked, texts, type(tokenizer).batch_tokenize(tokenizer, texts))]


def _marked(text: str, tokens: list[Token]) -> list[Token]:
    gaps = [match.end() for match in PARAGRAPH_GAP.finditer(text)]
    if not gaps:
        return tokens
    marked, searched, passed = [], 0, 0
    for token in tokens:
        start = token.idx
        if start is None:  # Some tokenizers give no offsets, and none has one for `[CLS]`.
            start = text.find(token.text or "", searched) if token.type_id is None else -1
            searched = start + len(token.text or "") if start >= 0 else searched
        before, passed = passed, max(passed, bisect_right(gaps, start))
        marked.append(ParagraphToken(*token_values(token)) if passed > before else token)
    return marked
