"""Word lists with polarities, and the sentiment that they give a clause."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from allennlp_srl_tc.events.event import NEGATIVE, NEUTRAL, POSITIVE
from srl_tc.files.errors import error_at, require_any
from srl_tc.files.paths import PathLike, local_path

# A word's polarity: 1 or -1.
Lexicon = Mapping[str, int]

# Weaker entries are such as "want" and "long", which say nothing of how a story goes.
_VADER_THRESHOLD, _TEXTBLOB_THRESHOLD = 0.5, 0.2
_MPQA_POLARITIES = {"positive": 1, "negative": -1, "weakneg": -1, "neutral": 0, "both": 0}


def sentiment_of(words: Iterable[str], lexicon: Lexicon) -> str:
    """Whether more of these lower-case words are positive or negative."""
    balance = sum(map(lexicon.get, words, itertools.repeat(0)))
    return POSITIVE if balance > 0 else NEGATIVE if balance < 0 else NEUTRAL


@cache
def vader_lexicon() -> Lexicon:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return _polar(SentimentIntensityAnalyzer().lexicon, _VADER_THRESHOLD)


@cache
def textblob_lexicon() -> Lexicon:
    from textblob.en import sentiment

    # The key `None` holds the mean over a word's parts of speech.
    return _polar({word: sentiment[word][None][0] for word in sentiment}, _TEXTBLOB_THRESHOLD)


def read_opinion_lexicon(files: Sequence[PathLike]) -> Lexicon:
    """Hu and Liu's positive and negative list. A word that is in both is neutral."""
    positive, negative = (
        {line.lower() for _, line in require_any(_entries(file), file, "words")} for file in files
    )
    return dict.fromkeys(positive - negative, 1) | dict.fromkeys(negative - positive, -1)


def read_mpqa_lexicon(file: PathLike) -> Lexicon:
    """MPQA's subjectivity clues. Those marked as stemmed stand for all of their inflections."""
    from lemminflect import getAllInflections

    votes: dict[str, int] = {}
    for number, line in require_any(_entries(file), file, "words"):
        entry = dict(pair.split("=", 1) for pair in line.lower().split() if "=" in pair)
        if "word1" not in entry or entry.get("priorpolarity") not in _MPQA_POLARITIES:
            raise error_at(file, number, "expected word1=... and priorpolarity=... as in MPQA")
        inflected = getAllInflections(entry["word1"]) if entry.get("stemmed1") == "y" else {}
        for word in {entry["word1"], *itertools.chain(*inflected.values())}:
            votes[word] = votes.get(word, 0) + _MPQA_POLARITIES[entry["priorpolarity"]]
    return _polar(votes, 1)


def _entries(file: PathLike) -> list[tuple[int, str]]:
    # Hu and Liu's own download is Latin-1, for the sake of one word, which is not worth refusing.
    lines = local_path(file).read_text("utf-8-sig", "replace").splitlines()
    stripped = enumerate(map(str.strip, lines), 1)
    return [(number, line) for number, line in stripped if line and not line.startswith(";")]


def _polar(scores: Mapping[str, float], threshold: float) -> Lexicon:
    return {w: 1 if score > 0 else -1 for w, score in scores.items() if abs(score) >= threshold}
