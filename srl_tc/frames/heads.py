"""The head of an argument: the noun in "to a neighbour", and the verb in "that she had left".

The patterns are over the letters of `word_classes`.
"""

import re
from collections.abc import Sequence

from srl_tc.frames.frame import CORE_ROLES, VERB, Frame, Span
from srl_tc.frames.word_classes import word_classes
from srl_tc.jobs.memo import Memo

_MARKS = re.compile("[qxkh]*")
# Adverbs may come before a preposition, as in "back to school" and "only after lunch".
_BEFORE_PHRASE = re.compile(r"(?:[qxk]*(?:r*[ibts](?!h))+)*[qx]*")
# Words that describe a noun, the noun, and any that it owns. A verb can be among the first.
_MODIFIERS = (
    r"[dzwq]*(?:[rj]*v(?=[nNj]*[nN])|r|[nNcj]h[^xq](?:h[^xq])*(?=[nNcj])|j[xk]*(?=[jxk]*[nN]))*"
)
_NOUNS = r"(?:[nNcjm]|(?<=[nNcj])h[^xq]|q(?=[nN]))*"
_NOUN_PHRASE = re.compile(
    rf"p|{_MODIFIERS}{_NOUNS}(?:(?<=[nNc])[oq](?=[nNcjrv]){_MODIFIERS}{_NOUNS})*"
)
_OPENS_CLAUSE = re.compile(r"r*[szwbit]*[rq]*")
_AFTER_NOUN = re.compile(r"(?<=[nN])c+$|(?<=[nNc])h[^nN]$")
# As in "the way she sang" and "the day he left".
_ROLES_OF_NOUNS = ("ARGM-MNR", "ARGM-LOC", "ARGM-CAU", "ARGM-TMP")
# No argument is farther from its verb than the words that the network reads at once.
_REACH = 200


class Heads:
    """Finds heads in one text, from its words and all of its frames.

    ```python
    words[Heads(words, frames).of(start, end)]  # "neighbour"
    ```
    """

    def __init__(self, words: Sequence[str], frames: Sequence[Frame]) -> None:
        self.words = words
        self.letters = word_classes(words, frames)
        self.verbs = {frame.predicate: frame for frame in frames if frame.kind == VERB}

    def of(self, start: int, end: int) -> int:
        """The position of the head of the words `start:end`."""
        if end - start == 1:
            return start
        letters = self.letters[start:end]
        if "v" in letters and (verb := self._main_verb(start, end)) is not None:
            return self._complement(verb, end)
        return start + _noun_heads[letters]

    def is_clause(self, start: int, end: int) -> bool:
        return self._main_verb(start, end) is not None

    def is_inside_noun_phrase(self, verb: int) -> bool:
        """Whether the verb and its first argument are within a noun phrase of another verb."""
        first = self.verbs[verb].spans[0][1]
        around = [
            (end - start, start, end)
            for other in range(max(verb - _REACH, 0), min(verb + _REACH, len(self.words)))
            if other in self.verbs and other != verb
            for _, start, end in self.verbs[other].spans
            if start <= first and verb < end
        ]
        return bool(around) and not self.is_clause(*min(around)[1:])

    def _main_verb(self, start: int, end: int) -> Frame | None:
        """If the words are a clause, the first verb whose frame reaches back to their start."""
        letters = self.letters
        opening = _MARKS.match(letters, start, end).end()  # type: ignore[union-attr]
        first = _OPENS_CLAUSE.match(letters, opening, end).end()  # type: ignore[union-attr]
        position = letters.find("v", start, end)
        while position >= 0:
            frame = self.verbs[position]
            before = [span for span in frame.spans if span[1] < position and span[2] > opening]
            reach = before[0][1] if before else position
            if not letters[first:reach].strip("artqxk") and not self._describes_noun(
                frame, before, opening, end
            ):
                return frame
            position = letters.find("v", position + 1, end)
        return None

    def _describes_noun(self, frame: Frame, before: list[Span], start: int, end: int) -> bool:
        """As in "the man who sang", "a book to read", "boats sold abroad" and "rising prices"."""
        letters, verb = self.letters, frame.predicate
        opener = letters[start]
        if any(role[0] == "R" and first > start for role, first, _ in before):
            return True
        if opener in "sw" or (opener == "z" and not (before and before[0][1] == start)):
            return False
        core = [span for span in before if span[0] in CORE_ROLES]
        word = self.words[verb].lower()
        if word in ("named", "called") and opener == "d" and core and core[0][0] == "ARG1":
            return "a" not in letters[start:verb]
        if not core:
            is_attributive = letters.startswith(("n", "N"), verb + 1, end) and not word.endswith(
                "ing"
            )
            return is_attributive and word.endswith(("ed", "en")) and "a" not in letters[start:verb]
        if len(core) > 1 or (before[0][0] in _ROLES_OF_NOUNS and opener == "d"):
            return True  # As in "the book I read".
        between = letters[core[0][2] : verb]
        if "t" in between:
            return self.words[start].lower() != "for" and core[0][0] != "ARG0"
        if "a" in between or frame.lemma == "be" or letters[core[0][1] : core[0][2]] == "p":
            return False
        if opener in "it" or word.endswith("ing"):
            return True
        has_by = any(self.words[a].lower() == "by" and a > verb for _, a, _ in frame.spans)
        # A clause is seldom the subject of the next verb.
        is_subject = letters[end : end + 3].lstrip("r").startswith(("a", "v"))
        return has_by or (is_subject and opener != "b" and core[0][0] != "ARG0")

    def _complement(self, frame: Frame, end: int) -> int:
        """In "that she is a doctor" the head is what follows the copula."""
        if frame.sense == "be.01":
            for role, first, after in frame.spans:
                if role == "ARG2" and frame.predicate < first and after <= end:
                    head = self.of(first, after)
                    return frame.predicate if self.letters[head] == "v" else head
        return frame.predicate


def _noun_head(letters: str) -> int:
    """The last noun of the first noun phrase, past any preposition or possessor."""
    # In "more than 300 deaths", the first two words only qualify the number.
    letters = re.sub("ei(?=[cm])", "rr", letters).replace("e", "n")
    first = _BEFORE_PHRASE.match(letters).end()  # type: ignore[union-attr]
    if first == len(letters):
        return len(letters.rstrip("qxk") or "x") - 1
    phrase = _NOUN_PHRASE.match(letters, first)[0]  # type: ignore[index]
    return first + max(len(_AFTER_NOUN.sub("", phrase).rstrip("q")) - 1, 0)


_noun_heads = Memo(_noun_head)
