"""Sentences for the teacher to label, from training sets and NLTK corpora with open licences."""

import random
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from nltk import corpus, download

from allennlp_srl_tc.entailment.pairs import pair_of, read_rows
from allennlp_srl_tc.labeling.frames import Annotated
from allennlp_srl_tc.reading.squad import question_and_passage, read_questions
from allennlp_srl_tc.tagging.alignment import squeeze
from allennlp_srl_tc.text.sentences import split_sentences
from allennlp_srl_tc.text.words import split_words

Words = tuple[str, ...]

_LONGEST_SENTENCE = 50
_CORPORA = ["masc_tagged", "product_reviews_1", "product_reviews_2", "gutenberg", "names"]
_STORIES = ["bryant-stories.txt", "burgess-busterbrown.txt", "carroll-alice.txt"]
_CLAUSE = re.compile(
    r"(?:he|she|they|we|i)_PRP (\w+_VBD(?: [a-z]+_(?!CC)\S+){0,6}) \S+_(?:[.,:]|CC)", re.IGNORECASE
)


def sources(snli: Sequence[str], squad: Sequence[str]) -> dict[str, tuple[Iterable[str], int]]:
    """Each kind of text, and how many words to draw from it."""
    download(_CORPORA, quiet=True)
    pairs = [pair_of(row) for file in snli for _, row in read_rows(file)]
    questions = [question_and_passage(entry) for file in squad for _, entry in read_questions(file)]
    masc = list(_masc_sentences())
    return {
        "MASC": ((" ".join(word for word, _ in sentence) for sentence in masc), 500_000),
        "reviews": (_reviews(), 150_000),
        "stories": ((corpus.gutenberg.raw(name) for name in _STORIES), 70_000),
        "short clauses": (_short_clauses(masc), 20_000),
        "captions": ((premise for premise, _ in pairs), 70_000),
        "hypotheses": ((hypothesis for _, hypothesis in pairs), 60_000),
        "Wikipedia": ({passage: None for _, passage in questions}, 270_000),
        "questions": ((question for question, _ in questions), 60_000),
    }


def draw_sentences(
    sources: dict[str, tuple[Iterable[str], int]], known: Collection[Annotated], scale: float = 1
) -> list[Words]:
    """Distinct sentences in random order. None is among the `known` ones, in any spelling."""
    draw = random.Random(0)
    seen = {squeeze("".join(sentence.words)) for sentence in known}
    chosen = []
    for name, (texts, share) in sources.items():
        sentences = [sentence for text in texts for sentence in _sentences(text)]
        draw.shuffle(sentences)
        count = 0
        for words in sentences:
            if count < share * scale and (key := squeeze("".join(words))) not in seen:
                seen.add(key)
                chosen.append(words)
                count += len(words)
        print(f"{name}: {count:,} words")
    draw.shuffle(chosen)
    return chosen


def _sentences(text: str) -> Iterator[Words]:
    words, _ = split_words(text)
    for start, end in split_sentences(words):
        if end - start <= _LONGEST_SENTENCE and any(map(str.isalpha, words[start:end])):
            yield tuple(words[start:end])


def _masc_sentences() -> Iterator[list[tuple[str, str]]]:
    masc = corpus.masc_tagged
    for name in masc.fileids():
        # The treebank's e-mails, those held out included, are Enron's too.
        is_enron = "email" in masc.categories(name) and "lists-" not in name
        if not is_enron:
            yield from masc.tagged_sents(name)


def _reviews() -> Iterator[str]:
    for reviews in (corpus.product_reviews_1, corpus.product_reviews_2):
        for name in reviews.fileids():
            if name != "README.txt":
                yield from re.findall("##(.*)", re.sub(r" ' (?=ve|m )", " '", reviews.raw(name)))


def _short_clauses(tagged: Iterable[list[tuple[str, str]]]) -> Iterator[str]:
    """A name and a clause in the past tense. Web text has too few sentences of this plain kind."""
    draw, names = random.Random(0), corpus.names.words()
    for sentence in tagged:
        for clause in _CLAUSE.findall(" ".join(f"{word}_{tag}" for word, tag in sentence)):
            words = re.sub(r"_\S+", "", clause)
            yield from (f"{name} {words}." for name in draw.sample(names, 3))
