"""Carries spans from one way of splitting a text to another."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from allennlp.data import DatasetReader, Token
from allennlp.data.tokenizers import PretrainedTransformerTokenizer

from allennlp_srl_tc.labeling.frames import Span
from allennlp_srl_tc.text.sentences import BLANK_LINE
from allennlp_srl_tc.text.words import paragraph_tokens, split_words

_SPACE_MARKS = ("Ġ", "▁")


class Segment(NamedTuple):
    """A stretch of text from token `start` on: its words, and the word where each token starts."""

    start: int
    words: Sequence[str]
    owners: Sequence[int]


def project(spans: Iterable[Span], owners: Sequence[int]) -> list[Span]:
    """Spans over words as spans over tokens, where token `i` starts within word `owners[i]`."""
    moved = ((role, bisect_left(owners, a), bisect_left(owners, b)) for role, a, b in spans)
    return [span for span in moved if span[1] < span[2]]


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


def find_transformer_tokenizer(reader: DatasetReader) -> Any:
    """The Hugging Face tokenizer that this reader or one inside it uses, if any."""
    for value in vars(reader).values():
        if isinstance(value, PretrainedTransformerTokenizer):
            return value.tokenizer
        if isinstance(value, DatasetReader) and (found := find_transformer_tokenizer(value)):
            return found
    return None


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
    starts = paragraph_tokens(tokens)
    words = [token.text or "" for token in tokens]
    for position in reversed(starts):
        words.insert(position, BLANK_LINE)
    owners = range(len(tokens))
    return Segment(0, words, [n + bisect_right(starts, n) for n in owners] if starts else owners)


def _regroup(pieces: Sequence[Token], tokenizer: Any) -> tuple[list[str], list[int]]:
    runs: list[list[Token]] = []
    for piece in pieces:
        touches = runs and piece.idx is not None and piece.idx <= (runs[-1][-1].idx_end or -1)
        if touches and not piece.ensure_text().startswith(_SPACE_MARKS):
            runs[-1].append(piece)
        else:
            runs.append([piece])

    words: list[str] = []
    owners = []
    for run in runs:
        texts = ["\ufffd" if piece.text == tokenizer.unk_token else piece.text for piece in run]
        run_words, offsets = split_words("".join(tokenizer.convert_tokens_to_string(texts).split()))
        starts = [start for start, _ in offsets]
        for piece in run:
            within = bisect_right(starts, (piece.idx or 0) - (run[0].idx or 0)) - 1
            owners.append(len(words) + max(within, 0))
        words += run_words
    return words, owners
