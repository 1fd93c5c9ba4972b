"""Words with character offsets, split as the labeler's training data is."""

import itertools
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence

from srl_tc.files.errors import InputError
from srl_tc.jobs.memo import Memo
from srl_tc.text.affixes import english_rules

Offsets = tuple[int, int]

MAX_TEXT_CHARACTERS = 1_000_000
# The affix rules take quadratic time, and no real word is this long.
_LONGEST_SPLIT_RUN = 200
_VISIBLE = re.compile(r"[^\s\u00ad\u200b-\u200f\u2060\ufe0f\ufeff]")
_RUN = re.compile(r"[^\s\u200b]+")
_PLAIN_WORD = re.compile(r"([A-Za-z]+)(?:[,;?!]|(?<=[a-z])\.)?")
PARAGRAPH_GAP = re.compile(r"\n[^\S\n]*\n|\r\r|\u2029")
_PLAIN_MARKS = str.maketrans("‘’“”", "''\"\"")


def plain(word: str) -> str:
    """One spelling for a word typed with curly or straight quotes, and with any accents."""
    return word if word.isascii() else unicodedata.normalize("NFC", word).translate(_PLAIN_MARKS)


def is_blank(text: str) -> bool:
    """Whether it has nothing but space and invisible characters."""
    return not _VISIBLE.search(text)


def has_blanks(words: Sequence[str]) -> bool:
    return not all(map(_is_visible.__getitem__, words))


_is_visible: Memo[str, bool] = Memo(lambda word: not is_blank(word))


def paragraph_starts(text: str, offsets: Sequence[Offsets]) -> list[int]:
    """The positions of the words that follow a blank line."""
    if "\n" not in text and "\r" not in text and "\u2029" not in text:
        return []
    starts = [start for start, _ in offsets]
    return [bisect_left(starts, match.end()) for match in PARAGRAPH_GAP.finditer(text)]


def check_text(text: str) -> None:
    """Refuses what `split_words` cannot split."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise InputError(
            f"a text of {len(text):,} characters is past the limit of {MAX_TEXT_CHARACTERS:,}; "
            "split it into paragraphs"
        )
    if not text.isascii() and (half := re.search("[\ud800-\udfff]", text)):
        raise InputError(f"{half[0]!r} is half of a surrogate pair, which is not a character")


def split_words(text: str, base: int = 0) -> tuple[list[str], list[Offsets]]:
    """Words and their offsets (end exclusive). Space and invisible characters are not words.

    Offsets count from `base`, which is where the text starts in a longer one.

    ```python
    split_words("I can't.")  # ["I", "ca", "n't", "."], [(0, 1), (2, 4), (4, 7), (7, 8)]
    ```
    """
    check_text(text)
    runs = text.split() if text.isascii() else _RUN.findall(text)
    words = [*itertools.chain.from_iterable(map(_words_of_run.__getitem__, runs))]
    offsets, end = [], 0
    for word in words:
        start = text.find(word, end)
        end = start + len(word)
        offsets.append((base + start, base + end))
    return words, offsets


def _split_run(run: str) -> tuple[str, ...]:
    """Splits characters that have no space among them, in the same way whatever their case."""
    if len(run) > _LONGEST_SPLIT_RUN:
        return (run,)
    rules = english_rules()
    if run.isascii():
        read = run.lower() if run.isupper() and "." not in run[:-1] else run
        plain_word = _PLAIN_WORD.fullmatch(read)
        # Most runs are such, and the rules take much longer to find the same.
        if plain_word and read not in rules.exceptions and plain_word[1] not in rules.exceptions:
            return (run,) if plain_word[1] == read else (run[:-1], run[-1])
    else:  # To the rules a combining accent is no letter. The length stays as it is.
        read = re.sub("[\u0300-\u036f]", "a", run)
    edges = itertools.accumulate(map(len, rules.split(read)), initial=0)
    words = (run[start:end] for start, end in itertools.pairwise(edges))
    return tuple(itertools.filterfalse(is_blank, words))


_words_of_run = Memo(_split_run)
