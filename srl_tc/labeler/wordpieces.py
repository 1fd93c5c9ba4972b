"""From words to the encoder's input arrays."""

import itertools
import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy

from srl_tc.jobs.memo import Memo
from srl_tc.text.words import plain

WINDOW_WORDS = 200
_PIECES_PER_WORD = 8
_LONGEST_WORD = 100


class Pieces(NamedTuple):
    """One sentence's wordpieces, and where each word starts (and the last one ends)."""

    ids: list[int]
    boundaries: list[int]


class EncoderInput(NamedTuple):
    """Two arrays of shape (sentences, pieces), then three of shape (sentences, words)."""

    piece_ids: numpy.ndarray
    piece_mask: numpy.ndarray
    first_pieces: numpy.ndarray
    last_pieces: numpy.ndarray
    word_mask: numpy.ndarray


class WordPieces:
    """Gives every word at least one piece, and every window no more than the encoder can take."""

    def __init__(
        self, tokenizer_json: str, max_pieces: int, special_tokens: bool, closing_token: bool = True
    ) -> None:
        from tokenizers import Tokenizer

        self.tokenizer_json = tokenizer_json
        self.options = [max_pieces, special_tokens, closing_token]
        self._tokenizer = Tokenizer.from_str(_portable(tokenizer_json))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        probe = self._tokenizer.encode(" .", add_special_tokens=special_tokens)
        start = probe.special_tokens_mask.index(0)
        end = start + probe.special_tokens_mask.count(0)
        self._opening, self._closing = probe.ids[:start], probe.ids[end:] if closing_token else []
        self._budget = max_pieces - len(self._opening) - len(self._closing)
        self._blank = self._tokenizer.encode(" -", add_special_tokens=False).ids
        self._pieces = Memo(self._split_word)

    def split(self, words: Sequence[str]) -> Pieces:
        pieces = [*map(self._pieces.__getitem__, words)]
        if sum(map(len, pieces)) > self._budget:
            pieces = [ids[: self._budget // len(words)] for ids in pieces]
        return Pieces(
            [*self._opening, *itertools.chain.from_iterable(pieces), *self._closing],
            list(itertools.accumulate(map(len, pieces), initial=len(self._opening))),
        )

    def template(self, texts: int) -> list[tuple[int | None, int]]:
        """The id and type of each special token around one or two texts. `None` is a text."""
        probe = self._tokenizer.encode(*[" ."] * texts)
        entries = zip(probe.ids, probe.special_tokens_mask, probe.type_ids, strict=True)
        template: list[tuple[int | None, int]] = []
        for piece, special, type_id in entries:
            if special or template[-1:] != [(None, type_id)]:
                template.append((piece if special else None, type_id))
        return template

    def _split_word(self, word: str) -> list[int]:
        # The space makes byte-level tokenizers see the start of a word.
        text = " " + plain(word[:_LONGEST_WORD]).encode(errors="replace").decode()
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids or self._blank
        # The middle of a URL or a hash says nothing about roles.
        return ids[:-1][: _PIECES_PER_WORD - 1] + ids[-1:]


def _portable(tokenizer_json: str) -> str:
    """Current `tokenizers` writes a merge as a pair, and the old one reads only a string."""
    from tokenizers import __version__

    if [*map(int, __version__.split(".")[:2])] >= [0, 20]:
        return tokenizer_json
    settings = json.loads(tokenizer_json)
    merges = settings["model"].get("merges", [])
    merges[:] = [merge if isinstance(merge, str) else " ".join(merge) for merge in merges]
    return json.dumps(settings)


def pad(rows: Sequence[Sequence[int]]) -> tuple[numpy.ndarray, numpy.ndarray]:
    """The rows padded with zeros to a width of at least one, and the mask of real entries."""
    lengths = numpy.fromiter(map(len, rows), numpy.int64)
    mask = numpy.arange(max(lengths.max(), 1)) < lengths[:, None]
    padded = numpy.zeros(mask.shape, numpy.int64)
    padded[mask] = numpy.fromiter(itertools.chain.from_iterable(rows), numpy.int64)
    return padded, mask


def collate(sentences: Sequence[Pieces]) -> EncoderInput:
    piece_ids, piece_mask = pad([sentence.ids for sentence in sentences])
    boundaries, mask = pad([sentence.boundaries for sentence in sentences])
    word_mask = mask[:, 1:].copy()
    first, last = boundaries[:, :-1] * word_mask, (boundaries[:, 1:] - 1) * word_mask
    return EncoderInput(piece_ids, piece_mask, first, last, word_mask)
