"""A rough class for each word, as one letter, so that a phrase is a regular expression.

English has few function words, and the labeler has already found the verbs. That is enough to find
heads without a tagger.
"""

from collections.abc import Iterable, Sequence

from srl_tc.frames.frame import ADJECTIVE, AUXILIARY, NOUN, VERB, Frame
from srl_tc.jobs.memo import Memo
from srl_tc.text.words import plain

_CLASSES = {
    # Pronouns, and the words that stand for a whole noun phrase.
    "p": """i me you he him she it we us they them u myself yourself himself herself itself
        ourselves yourselves themselves mine yours hers ours theirs someone somebody something
        anyone anybody anything everyone everybody everything nobody nothing none""",
    # Determiners and possessives.
    "d": """a an the this these those each every some any no all both either neither another
        such my your his her its our their""",
    # Prepositions.
    "i": """aboard about above across against along alongside amid among amongst around at atop
        behind below beneath beside besides between beyond by despite down during except excluding
        for from in including inside into like near of off on onto out outside over per regarding
        than through throughout toward towards under unlike up upon versus via vs with within
        without concerning involving according due prior @""",
    # Prepositions that also open clauses, and the words that only do.
    "b": "after as before since till until",
    "s": "although because cause if once though unless whereas whether while whilst",
    "z": "that",
    "t": "to",
    "w": "how however what whatever when whenever where wherever which who whoever whom whose why",
    "k": "and but nor or plus",
    # Modal verbs. The other auxiliaries are known from their frames.
    "a": "can ca could might must shall should will wo would 'll 'd",
    # Adverbs, but for those in -ly.
    "r": """again ago almost alone already also always anymore anyway away earlier else enough even
        ever here instead just later maybe n't never not now often only perhaps quite rather so
        still then there today together tomorrow tonight too very yesterday yet""",
    "e": "more less fewer",
    # The tokenizer splits these from the number in "$3m".
    "x": "m bn",
    "o": "'s",
    "h": "- /",
    "m": "$ £ € ¥ us$",
    "q": "\" ' `` '' *",
    "n": """% & ally anomaly assembly belly butterfly family fly folly italy jelly july monopoly
        rally reply supply""",
}
_LISTED = {word: letter for letter, words in _CLASSES.items() for word in words.split()}
_OF_PREDICATE = {VERB: "v", AUXILIARY: "a", ADJECTIVE: "j"}


def _class_of(word: str) -> str:
    """Beyond the lists: `x` is a mark, `c` a number, `N` a word with a capital, `n` any other."""
    lowered = plain(word).lower()
    if word in ("US", "IT", "WHO"):
        return "N"
    if lowered in _LISTED:
        return _LISTED[lowered]
    if not any(map(str.isalnum, word)):
        return "x"
    if word[0].isdigit() and not word.endswith(("st", "nd", "rd", "th")):
        return "c"
    return "N" if word[0].isupper() else "r" if word.endswith("ly") else "n"


_known_classes = Memo(_class_of)


def word_classes(words: Sequence[str], frames: Iterable[Frame]) -> str:
    """A letter for each word. A verb is `v`, an auxiliary `a` and an adjective's predicate `j`."""
    letters = [*map(_known_classes.__getitem__, words)]
    for frame in frames:
        if frame.kind != NOUN:
            letters[frame.predicate] = _OF_PREDICATE[frame.kind]
    return "".join(letters)
