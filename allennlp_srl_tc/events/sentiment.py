"""Word lists with polarities, and the sentiment that they give a clause."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from allennlp_srl_tc.events.event import NEGATIVE, NEUTRAL, POSITIVE
from allennlp_srl_tc.events.mentions import is_name
from allennlp_srl_tc.events.sentence import Sentence
from allennlp_srl_tc.events.word_lists import word_list
from srl_tc.files.errors import error_at, require_any
from srl_tc.files.paths import PathLike, local_path

# A word's polarity, where 1 is clearly positive and -1 clearly negative.
Lexicon = Mapping[str, float]

# What counts as clearly polar in each package, and the share of that which a word must reach.
# Weaker words are such as "want" and "first", which say nothing of how a story goes.
_VADER_UNIT, _TEXTBLOB_UNIT, _POLAR_FROM = 1.5, 0.4, 0.7
# In "he didn't come because he was ill", the illness stands.
_NEVER_DENIED = ("ARGM-CAU", "ARGM-TMP", "ARGM-ADV", "ARGM-DIS")
# A denial counts through what it denies.
_NO_POLARITY = ("no", "not", "n't", "never", "nothing", "without")
_MPQA_POLARITIES = {"positive": 1, "negative": -1, "weakneg": -1, "neutral": 0, "both": 0}


def polarities(sentence: Sentence, lexicon: Lexicon) -> list[float]:
    """Each word's polarity in its sentence: none for a name, and the opposite under negation."""
    found: list[float] = [*map(lexicon.get, sentence.lowered, itertools.repeat(0))]
    denied = {
        position
        for frame in sentence.frames
        if frame.predicate in sentence.negated
        for role, start, end in frame.spans
        if role not in _NEVER_DENIED and start >= frame.predicate
        for position in range(start, end)
    }
    for position in itertools.compress(itertools.count(), found):
        if sentence.lowered[position] in _NO_POLARITY or is_name(sentence, position):
            found[position] = 0
        elif position in denied:
            found[position] *= -1
    return found


def sentiment_of(polarities: Iterable[float]) -> str:
    balance = sum(polarities)
    return (
        POSITIVE
        if balance >= _POLAR_FROM / 2
        else NEGATIVE
        if balance <= -_POLAR_FROM / 2
        else NEUTRAL
    )


@cache
def vader_lexicon() -> Lexicon:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return _filled(SentimentIntensityAnalyzer().lexicon, _VADER_UNIT)


@cache
def textblob_lexicon() -> Lexicon:
    from textblob.en import sentiment

    # The key `None` holds the mean over a word's parts of speech.
    return _filled({word: sentiment[word][None][0] for word in sentiment}, _TEXTBLOB_UNIT)


def _filled(scores: Mapping[str, float], unit: float) -> Lexicon:
    """With the gaps filled: VADER has "crash" but not "crashed", and neither has "gash"."""
    added = {word: float(sign) for word, [sign] in word_list("polarities").items()}
    known = added | {word: score / unit for word, score in scores.items()}
    inflected = {form: score for word, score in known.items() for form in _forms(word)}
    return {w: score for w, score in (inflected | known).items() if abs(score) >= _POLAR_FROM}


def _forms(word: str) -> Iterable[str]:
    from lemminflect import getAllInflections

    return itertools.chain([word], *getAllInflections(word).values())


def read_opinion_lexicon(files: Sequence[PathLike]) -> Lexicon:
    """Hu and Liu's positive and negative list. A word that is in both is neutral."""
    positive, negative = (
        {line.lower() for _, line in require_any(_entries(file), file, "words")} for file in files
    )
    return dict.fromkeys(positive - negative, 1) | dict.fromkeys(negative - positive, -1)


def read_mpqa_lexicon(file: PathLike) -> Lexicon:
    """MPQA's subjectivity clues. Those marked as stemmed stand for all of their inflections."""
    votes: dict[str, int] = {}
    for number, line in require_any(_entries(file), file, "words"):
        entry = dict(pair.split("=", 1) for pair in line.lower().split() if "=" in pair)
        if "word1" not in entry or entry.get("priorpolarity") not in _MPQA_POLARITIES:
            raise error_at(file, number, "expected word1=... and priorpolarity=... as in MPQA")
        for word in {*_forms(entry["word1"])} if entry.get("stemmed1") == "y" else [entry["word1"]]:
            votes[word] = votes.get(word, 0) + _MPQA_POLARITIES[entry["priorpolarity"]]
    return {word: 1 if vote > 0 else -1 for word, vote in votes.items() if vote}


def _entries(file: PathLike) -> list[tuple[int, str]]:
    # Hu and Liu's own download is Latin-1, for the sake of one word, which is not worth refusing.
    lines = local_path(file).read_text("utf-8-sig", "replace").splitlines()
    stripped = enumerate(map(str.strip, lines), 1)
    return [(number, line) for number, line in stripped if line and not line.startswith(";")]
