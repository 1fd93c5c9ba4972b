"""Sentences of many genres for the teacher to label."""

import itertools
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.reading.squad import question_and_passage, read_questions
from srl_tc.files.lines import read_filled_lines
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import Annotated
from srl_tc.labeler.lexicon import Lexicon
from srl_tc.text.sentences import split_sentences
from srl_tc.text.words import split_words

Words = tuple[str, ...]

# Thousands of words from each file of `raw_text/`, or all that it has.
_RAW_TEXT = {
    "wikipedia": 600,
    "wikinews": 250,
    "oanc_legal_aid_news": 120,
    "oanc_government_law": 220,
    "oanc_nonfiction": 200,
    "oanc_science": 100,
    "oanc_travel": 120,
    "fiction": 450,
    "storybooks": 170,
}
_LONGEST_SENTENCE = 50
_FIGURES = re.compile(r"[$£€]\d|\d(?:%| per ?cent| [mb]illion)")
_CHANGES = re.compile(
    r"\b(?:ros?e|rise|f[ea]ll|gr[eo]w|climb|drop|jump|declin|increas|decreas|gain|los[et]|cut|rais"
    r"|reduc|s[eo]l[ld]|b[uo](?:y|ught)|pa[iy]|acquir|cost|spen[dt]|earn|offer|valu|soar|surg)"
)
_SHARED_WORDS = 8
_RARE_BELOW = 4


def sources(data: Path) -> dict[str, tuple[Iterable[Words], int]]:
    """Each kind of text, and how many words to draw from it."""
    raw = {
        name: [line for _, line in read_filled_lines(data / "raw_text" / f"{name}.txt.xz")]
        for name in _RAW_TEXT
    }
    pairs = [pair_of(row) for _, row in read_rows(data / "snli" / "snli_1.0_train_subset.jsonl")]
    questions = read_questions(data / "squad" / "train_part1.json")
    examples = read_corpus(data / "propbank_more" / "examples_train.jsonl.xz")
    figures = (
        words
        for words in _sentences(filter(_FIGURES.search, itertools.chain(*raw.values())))
        if _CHANGES.search(" ".join(words)) and {"$", "£", "%", "percent"}.intersection(words)
    )
    return {
        "frame files' examples": ((tuple(example.words) for example in examples), 400_000),
        "figures": (figures, 130_000),
        "captions": (_sentences(premise for premise, _ in pairs), 50_000),
        "hypotheses": (_sentences(hypothesis for _, hypothesis in pairs), 60_000),
        "questions": (_sentences(question_and_passage(q)[0] for _, q in questions), 40_000),
    } | {
        # Three times the words that are needed leave room to prefer rare predicates.
        name: (_sentences(_sample(raw[name], 3000 * thousands)), 1000 * thousands)
        for name, thousands in _RAW_TEXT.items()
    }


def draw_sentences(
    sources: dict[str, tuple[Iterable[Words], int]], held_out: Iterable[Annotated], lexicon: Lexicon
) -> list[Words]:
    """Distinct sentences in random order, those with rare predicates first chosen.

    None is a `held_out` sentence, or shares eight words in a row with one.
    """
    draw = random.Random(0)
    banned = {key for sentence in held_out for key in _passages(sentence.words)}
    seen: set[str] = set()
    uses: Counter[str] = Counter()
    chosen = []
    for name, (found, share) in sources.items():
        sentences = list(found)
        draw.shuffle(sentences)
        count = 0
        for only_rare, words in itertools.product((True, False), sentences):
            if count >= (share / 2 if only_rare else share):
                continue
            hinted = [
                w.lower() for w, hint in zip(words, lexicon.hints(words), strict=True) if hint
            ]
            if only_rare and all(uses[word] >= _RARE_BELOW for word in hinted):
                continue
            keys = _passages(words)
            if keys[0] not in seen and banned.isdisjoint(keys):
                seen.add(keys[0])
                uses.update(hinted)
                chosen.append(words)
                count += len(words)
        print(f"{name}: {count:,} words", flush=True)
    draw.shuffle(chosen)
    return chosen


def _passages(words: Iterable[str]) -> list[str]:
    """The whole sentence and each run of eight words, whatever the case and the punctuation."""
    parts = re.findall(r"\w+", " ".join(words).casefold().replace(" n't", "n't"))
    starts = range(len(parts) - _SHARED_WORDS + 1)
    return ["".join(parts), *("".join(parts[n : n + _SHARED_WORDS]) for n in starts)]


def _sample(paragraphs: list[str], words: int) -> Iterator[str]:
    for paragraph in random.Random(0).sample(paragraphs, len(paragraphs)):
        if words <= 0:
            return
        words -= paragraph.count(" ") + 1
        yield paragraph


def _sentences(texts: Iterable[str]) -> Iterator[Words]:
    for text in texts:
        words, _ = split_words(text)
        for start, end in split_sentences(words):
            if end - start <= _LONGEST_SENTENCE and any(map(str.isalpha, words[start:end])):
                yield tuple(words[start:end])
