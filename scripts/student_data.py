"""The student's training file: model-labelled sentences, shuffled with the gold ones."""

import json
import multiprocessing
import random
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from allennlp.common.util import lazy_groups_of
from tqdm import tqdm

from allennlp_srl_tc import Labeler
from allennlp_srl_tc.labeling.corpus import read_corpus
from allennlp_srl_tc.labeling.frames import Annotated, spans_to_tags
from allennlp_srl_tc.labeling.pipeline import Query
from allennlp_srl_tc.runtime.storage import written_whole
from allennlp_srl_tc.tagging.alignment import project, squeeze
from allennlp_srl_tc.text.sentences import split_sentences
from allennlp_srl_tc.text.words import split_words

_GOLD_REPEATS = 3
_LONGEST_SENTENCE = 70
_HEADLINE_SHARE = 0.12
_HEADLINE_WORDS = 16
_ARTICLES = ("a", "an", "the")

_load_teacher = cache(Labeler.load)


def write_student_data(
    texts: Iterable[str], teacher: Path, gold: str, held_out: str, output: Path, workers: int
) -> None:
    """No sentence of `held_out` is written, and no model-labelled sentence is written twice."""
    gold_sentences = list(read_corpus(gold))
    seen = {squeeze("".join(s.words)) for s in (*gold_sentences, *read_corpus(held_out))}
    lines = [_to_line(sentence) for sentence in gold_sentences] * _GOLD_REPEATS
    with multiprocessing.get_context("spawn").Pool(workers) as pool:
        labeled = pool.imap(partial(_label, teacher), lazy_groups_of(texts, 4000))
        for key, line in tqdm((pair for pairs in labeled for pair in pairs), mininterval=10):
            if key not in seen:
                seen.add(key)
                lines.append(line)
    random.Random(0).shuffle(lines)
    with written_whole(output) as scratch, scratch.open("w") as file:
        file.writelines(lines)


def _label(teacher: Path, texts: Sequence[str]) -> list[tuple[str, str]]:
    sentences = [sentence for text in texts for sentence in _sentences(text)]
    frames = _load_teacher(teacher).frames([Query(words) for words in sentences])
    draw = random.Random(texts[0])
    results = []
    for labeled in map(Annotated, sentences, frames):
        shorten = len(labeled.words) <= _HEADLINE_WORDS and draw.random() < _HEADLINE_SHARE
        key = squeeze("".join(labeled.words))
        results.append((key, _to_line(as_headline(labeled) if shorten else labeled)))
    return results


def _sentences(text: str) -> Iterator[tuple[str, ...]]:
    words, _ = split_words(text)
    for start, end in split_sentences(words):
        if end - start <= _LONGEST_SENTENCE and any(map(str.isalpha, words[start:end])):
            yield tuple(words[start:end])


def as_headline(sentence: Annotated) -> Annotated:
    """Drops articles and the final period. The labels come from the easier, full sentence."""
    words = sentence.words
    predicates = {frame.predicate for frame in sentence.frames}
    dropped = {n for n, word in enumerate(words) if word.lower() in _ARTICLES}
    dropped |= {len(words) - 1} if words[-1] == "." else set()
    kept = [n for n in range(len(words)) if n not in dropped or n in predicates]
    frames = [
        frame._replace(
            predicate=kept.index(frame.predicate), spans=tuple(project(frame.spans, kept))
        )
        for frame in sentence.frames
    ]
    return Annotated([words[n] for n in kept], frames) if kept else sentence


def _to_line(sentence: Annotated) -> str:
    """The keys of an `srl-label` record that training reads."""
    verbs = [
        {
            "index": frame.predicate,
            "kind": frame.kind,
            "sense": frame.sense,
            "tags": spans_to_tags(frame.spans, len(sentence.words)),
        }
        for frame in sentence.frames
    ]
    return json.dumps({"words": sentence.words, "verbs": verbs}, separators=(",", ":")) + "\n"
