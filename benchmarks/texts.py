"""Distinct sentences to time on, so that no side gains from repeats."""

import json
import random
from pathlib import Path

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.text.sentences import split_sentences
from allennlp_srl_tc.text.words import split_words


def captions(snli_file: str) -> list[str]:
    """SNLI's premises, which are photo captions."""
    return _shuffled([pair_of(row)[0] for _, row in read_rows(snli_file)])


def wikipedia(squad_file: str) -> list[str]:
    articles = json.loads(Path(squad_file).read_text(encoding="utf-8"))["data"]
    sentences = []
    for passage in (part["context"] for article in articles for part in article["paragraphs"]):
        words, offsets = split_words(passage)
        for start, end in split_sentences(words):
            sentences.append(" ".join(passage[offsets[start][0] : offsets[end - 1][1]].split()))
    return _shuffled(sentences)


def _shuffled(sentences: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(sentences))
    random.Random(0).shuffle(distinct)
    return distinct
