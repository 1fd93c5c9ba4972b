"""Splits a run of characters into words by spaCy's English rules, without importing spaCy.

`english_rules.json` holds the rules, which `scripts/export_word_rules.py` takes from spaCy
(Explosion, MIT licence). The tests compare the results with spaCy's own.
"""

import itertools
import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from srl_tc.jobs.memo import Memo

RULES_FILE = Path(__file__).with_name("english_rules.json")
# No exception falls into more words than this.
_MOST_PARTS = 12


class AffixRules:
    """Peels marks off both ends of a run, and splits what is left at marks inside it.

    `exceptions` gives the words of runs such as `can't` and `e.g.`. The rest are patterns.
    """

    def __init__(self, exceptions: dict[str, list[str]], **patterns: str) -> None:
        self.exceptions = exceptions
        self._sources = patterns
        # Compiling them takes as long as labeling many sentences, so it waits for a first use.
        self._patterns: Memo[str, re.Pattern[str]] = Memo(
            lambda name: re.compile(self._sources[name])
        )

    def split(self, run: str) -> list[str]:
        return self._rejoined(self._by_affixes(run, self.exceptions))

    def _by_affixes(self, run: str, exceptions: Mapping[str, list[str]]) -> list[str]:
        before: list[str] = []
        after: list[str] = []
        while run and run not in exceptions:
            prefix = self._affix("prefix", run)
            rest = run[len(prefix) :]
            # An exception that one peeling lays bare keeps the mark at its other end.
            suffix = "" if rest in exceptions else self._affix("suffix", rest)
            if suffix and run[: -len(suffix)] in exceptions:
                prefix = ""
            if not (prefix or suffix):
                break
            before.append(prefix)
            after.append(suffix)
            run = run[len(prefix) : len(run) - len(suffix)]
        middle = exceptions.get(run) or self._by_infixes(run)
        return [word for word in (*before, *middle, *reversed(after)) if word]

    def _affix(self, name: str, run: str) -> str:
        match = self._patterns[name].search(run)
        return match[0] if match else ""

    def _by_infixes(self, run: str) -> list[str]:
        if self._patterns["url"].match(run):
            return [run]
        marks = self._patterns["infix"].finditer(run)
        edges = [edge for mark in marks if mark.start() for edge in mark.span()]
        return [run[start:end] for start, end in itertools.pairwise([0, *edges, len(run)])]

    def _rejoined(self, words: list[str]) -> list[str]:
        """Mends exceptions that were cut apart inside a longer run, as in `(e.g.-like`."""
        found = [
            range(start, end)
            for start in range(len(words))
            for end in range(start + 1, min(start + _MOST_PARTS, len(words)) + 1)
            if (joined := "".join(words[start:end])) in self.exceptions
            and self._by_affixes(joined, {}) == words[start:end]
            and self._has_marks(joined)
        ]
        taken: set[int] = set()
        chosen = []
        for span in sorted(found, key=len, reverse=True):
            if span[0] not in taken and span[-1] not in taken:
                chosen.append(span)
            taken.update(span)
        for span in sorted(chosen, key=lambda span: -span.start):
            words[span.start : span.stop] = self.exceptions["".join(words[span.start : span.stop])]
        return words

    def _has_marks(self, run: str) -> bool:
        return any(self._patterns[name].search(run) for name in ("prefix", "suffix", "infix"))


@cache
def english_rules() -> AffixRules:
    return AffixRules(**json.loads(RULES_FILE.read_bytes()))
