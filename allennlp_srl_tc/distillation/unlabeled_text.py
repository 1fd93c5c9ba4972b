"""Sentences of many genres for the teacher to label."""

import itertools
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from allennlp_srl_tc.distillation.variations import variations
from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.reading.squad import question_and_passage, read_questions
from srl_tc.files.lines import read_filled_lines
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Annotated
from srl_tc.text.sentences import split_sentences
from srl_tc.text.words import split_words

Words = tuple[str, ...]

# One paragraph in so many is read. Papers of biology would otherwise be a fifth of the whole.
_RAW_TEXT = {
    "wikipedia": 1,
    "wikinews": 1,
    "oanc_legal_aid_news": 1,
    "oanc_government_law": 1,
    "oanc_nonfiction": 1,
    "oanc_science": 4,
    "oanc_travel": 1,
    "fiction": 1,
    "storybooks": 1,
}
_WEB_TEXT_COPIES = 16
_LONGEST_SENTENCE = 64
_SHARED_WORDS = 8


def sources(data: Path) -> dict[str, Iterable[Words]]:
    def raw(name: str, step: int) -> Iterator[Words]:
        lines = read_filled_lines(data / "raw_text" / f"{name}.txt.xz")
        return _sentences(line for _, line in itertools.islice(lines, 0, None, step))

    pairs = [pair_of(row) for _, row in read_rows(data / "snli" / "snli_1.0_train_subset.jsonl")]
    questions = read_questions(data / "squad" / "train_part1.json")
    examples = read_corpus(data / "propbank_more" / "examples_train.jsonl.xz")
    web_text = [*read_corpus(data / "propbank_ewt" / "train")]
    return {
        "frame files' examples": (tuple(example.words) for example in examples),
        "captions and hypotheses": _sentences(itertools.chain(*pairs)),
        "questions": _sentences(question_and_passage(q)[0] for _, q in questions),
        **{name: raw(name, step) for name, step in _RAW_TEXT.items()},
        "varied web text": variations(web_text, _WEB_TEXT_COPIES),
    }


def draw_sentences(
    sources: dict[str, Iterable[Words]], held_out: Iterable[Annotated]
) -> list[Words]:
    """Distinct sentences in random order.

    None is a `held_out` sentence, or shares eight words in a row with one.
    """
    banned = {key for sentence in held_out for key in _passages(sentence.words)}
    chosen: dict[str, Words] = {}
    for name, sentences in sources.items():
        count = 0
        for words in sentences:
            keys = _passages(words)
            if keys[0] not in chosen and banned.isdisjoint(keys):
                chosen[keys[0]] = words
                count += len(words)
        print(f"{name}: {count:,} words", flush=True)
    return random.Random(0).sample([*chosen.values()], len(chosen))


def _passages(words: Iterable[str]) -> list[str]:
    """The whole sentence and each run of eight words, whatever the case and the punctuation."""
    parts = re.findall(r"\w+", " ".join(words).casefold().replace(" n't", "n't"))
    starts = range(len(parts) - _SHARED_WORDS + 1)
    return ["".join(parts), *("".join(parts[n : n + _SHARED_WORDS]) for n in starts)]


def _sentences(texts: Iterable[str]) -> Iterator[Words]:
    for text in texts:
        words, _ = split_words(text)
        for start, end in split_sentences(words):
            if end - start <= _LONGEST_SENTENCE and any(map(str.isalpha, words[start:end])):
                yield tuple(words[start:end])
