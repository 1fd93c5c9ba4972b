"""Distinct sentences to time on, so that no side gains from repeats."""

import gc
import json
import random
from pathlib import Path

from srl_tc.files.lines import read_json_lines
from srl_tc.jobs.memo import Memo
from srl_tc.text.sentences import split_sentences
from srl_tc.text.words import split_words


def captions(snli_file: str) -> list[str]:
    """SNLI's premises, which are photo captions."""
    return _shuffled([row["sentence1"] for _, row in read_json_lines(snli_file)])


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


def forget_words() -> None:
    """Words that are remembered from an earlier repeat would be a head start."""
    for memo in [each for each in gc.get_objects() if type(each) is Memo]:
        memo.clear()
