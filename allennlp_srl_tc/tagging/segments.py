"""The words that the labeler should read for a reader's tokens, and which word owns each token."""

import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from allennlp.data import DatasetReader, Token
from allennlp.data.tokenizers import PretrainedTransformerTokenizer, Tokenizer

from allennlp_srl_tc.layers.tokenizer import ParagraphToken
from srl_tc.text.sentences import BLANK_LINE
from srl_tc.text.words import split_words

_SPACE_MARKS = ("Ġ", "▁")


class Segment(NamedTuple):
    """A stretch of text from token `start` on: its words, and the word where each token starts."""

    start: int
    words: Sequence[str]
    owners: Sequence[int]


def squeeze(word: str) -> str:
    """What all tokenizers agree on: the characters, less space and case."""
    return "".join(word.split()).casefold()


def owners_by_characters(words: Sequence[str], tokens: Sequence[str]) -> list[int]:
    """The word in which each token starts, where both spell the same squeezed text."""
    word_starts, token_starts = (
        list(itertools.accumulate((len(squeeze(part)) for part in parts), initial=0))[:-1]
        for parts in (words, tokens)
    )
    return [bisect_right(word_starts, start) - 1 for start in token_starts]


def tokenizers_within(reader: DatasetReader) -> Iterator[Tokenizer]:
    """Those that this reader uses, or one inside it."""
    for value in vars(reader).values():
        if isinstance(value, Tokenizer):
            yield value
        elif isinstance(value, DatasetReader):
            yield from tokenizers_within(value)


def find_transformer_tokenizer(reader: DatasetReader) -> Any:
    """The Hugging Face tokenizer among them, if any."""
    found = (t for t in tokenizers_within(reader) if isinstance(t, PretrainedTransformerTokenizer))
    return next((tokenizer.tokenizer for tokenizer in found), None)


def segments(tokens: Sequence[Token], tokenizer: Any) -> Iterator[Segment]:
    """Words as they are; wordpieces regrouped into words, between their special tokens."""
    if tokenizer is None or not tokens or getattr(tokens[0], "text_id", None) is None:
        yield _as_words(tokens)
        return
    separators = set(tokenizer.all_special_ids) - {tokenizer.unk_token_id}
    start = 0
    for special, group in itertools.groupby(tokens, lambda token: token.text_id in separators):
        pieces = list(group)
        if not special:
            yield Segment(start, *_regroup(pieces, tokenizer))
        start += len(pieces)


def _as_words(tokens: Sequence[Token]) -> Segment:
    """A blank line becomes a word that no token owns, so that it still ends a sentence."""
    starts = [n for n, token in enumerate(tokens) if type(token) is ParagraphToken]
    words = [token.text or "" for token in tokens]
    for position in reversed(starts):
        words.insert(position, BLANK_LINE)
    owners = range(len(tokens))
    return Segment(0, words, [n + bisect_right(starts, n) for n in owners] if starts else owners)


def _regroup(pieces: Sequence[Token], tokenizer: Any) -> tuple[list[str], list[int]]:
    runs: list[list[Token]] = []
    for piece in pieces:
        touches = runs and piece.idx is not None and piece.idx <= (runs[-1][-1].idx_end or -1)
        if (
            touches
            and type(piece) is not ParagraphToken
            and not piece.ensure_text().startswith(_SPACE_MARKS)
        ):
            runs[-1].append(piece)
        else:
            runs.append([piece])

    words: list[str] = []
    owners = []
    for run in runs:
        if type(run[0]) is ParagraphToken:
            words.append(BLANK_LINE)
        texts = ["\ufffd" if piece.text == tokenizer.unk_token else piece.text for piece in run]
        run_words, offsets = split_words("".join(tokenizer.convert_tokens_to_string(texts).split()))
        starts = [start for start, _ in offsets]
        for piece in run:
            within = bisect_right(starts, (piece.idx or 0) - (run[0].idx or 0)) - 1
            owners.append(len(words) + max(within, 0))
        words += run_words
    return words, owners
