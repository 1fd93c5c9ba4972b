"""Which words a question and its passage share."""

from collections.abc import Sequence

import numpy
from spacy.lang.en.stop_words import STOP_WORDS

from srl_tc.text.sentences import split_sentences

MATCH_FEATURES = 4
_STEM_LETTERS = 4
_NEARBY = numpy.ones(11)


def match_features(words: Sequence[str], others: Sequence[str]) -> numpy.ndarray:
    """For each word: whether the other text has it, and its stem, and how much of that text's
    content lies in its sentence and within five words."""
    lowered, wanted = {other.lower() for other in others}, _content(others)
    hits = numpy.array([_stem(word) in wanted for word in words], numpy.float32)
    features = numpy.zeros((len(words), MATCH_FEATURES), numpy.float32)
    features[:, 0] = [word.lower() in lowered for word in words]
    features[:, 1] = hits
    for start, end in split_sentences(words):
        features[start:end, 2] = len(wanted & _content(words[start:end])) / max(len(wanted), 1)
    features[:, 3] = numpy.convolve(hits, _NEARBY)[5:-5] / max(len(wanted), 1)
    return features


def excerpt(words: Sequence[str], question: Sequence[str], answer: range, size: int) -> list[int]:
    """The answer's sentences and those most like the question, until they have `size` words.

    Those are the sentences that a model is likeliest to mistake for the right one.
    """
    wanted = _content(question)

    def holds_answer(sentence: range) -> bool:
        return sentence.start < answer.stop and answer.start < sentence.stop

    def priority(sentence: range) -> tuple[bool, int, int]:
        shared = len(wanted & _content(words[sentence.start : sentence.stop]))
        return not holds_answer(sentence), -shared, abs(sentence.start - answer.start)

    kept: list[int] = []
    for sentence in sorted((range(*ends) for ends in split_sentences(words)), key=priority):
        if len(kept) < size or holds_answer(sentence):
            kept += sentence
    return sorted(kept)


def _stem(word: str) -> str:
    return word.lower() if word.lower() in STOP_WORDS else word[:_STEM_LETTERS].upper()


def _content(words: Sequence[str]) -> set[str]:
    return {_stem(word) for word in words if word[:1].isalnum()} - STOP_WORDS
