"""How well the extractor links the gold mentions of GUM, beside a baseline of matching heads."""

import argparse
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from allennlp_srl_tc.events.chains import link_mentions
from allennlp_srl_tc.events.coreference import ArchiveCoreference
from allennlp_srl_tc.events.sentence import Sentence
from srl_tc import Labeler
from srl_tc.labeler.pipeline import Query
from srl_tc.text.sentences import split_sentences
from srl_tc.text.words import plain

TYPES = {"person": "PER", "place": "LOC", "organization": "ORG"}


class Gold(NamedTuple):
    sentence: int
    head: int
    entity: str


def read_gum(file, labeler):
    """The sentences, and their mentions. An entity is such as `person-3`."""
    rows = [line.split("\t") for line in file.read_text().splitlines() if "\t" in line]
    spans, opened = [], []
    for position, (_, _, brackets) in enumerate(rows):
        for opens, label, closes in re.findall(r"(\(?)([^()]+)(\)?)", brackets.strip("_")):
            entity = re.match(r"[a-z]+-\d+", label)
            if entity and opens:
                opened.append((entity[0], position))
            if entity and closes:
                last = max(n for n, (name, _) in enumerate(opened) if name == entity[0])
                spans.append((opened.pop(last)[1], position + 1, entity[0]))
    words = [plain(word) for _, word, _ in rows]
    ranges = split_sentences(words)
    queries = [Query(tuple(words[start:end])) for start, end in ranges]
    sentences = [*map(Sentence, (query.words for query in queries), labeler.frames(queries))]
    mentions = []
    for first, end, entity in sorted(spans):
        number = bisect_right(ranges, first, key=lambda ends: ends[0]) - 1
        start, stop = ranges[number]
        head = sentences[number].heads.of(first - start, min(end, stop) - start)
        mentions.append(Gold(number, head, entity))
    return sentences, mentions


def b_cubed_sum(found, truth):
    """Summed over mentions, the share of a mention's `found` chain that is in its true one."""
    sizes, shared = Counter(found), Counter(zip(found, truth, strict=True))
    return sum(count**2 / sizes[own] for (own, _), count in shared.items())


def firsts(names):
    return {*dict(zip(names[::-1], range(len(names))[::-1], strict=True)).values()}


def score(documents, link):
    sums = defaultdict(Counter)
    for sentences, mentions in documents:
        chains = link(sentences)
        # A mention that the extractor does not find is a new chain of its own.
        own = [chains[m.sentence].get(m.head) for m in mentions]
        truth = [mention.entity for mention in mentions]
        words = [sentences[m.sentence].lowered[m.head] for m in mentions]
        ours = [chain or number for number, chain in enumerate(own)]
        starts = {
            number
            for number, (chain, m) in enumerate(zip(own, mentions, strict=True))
            if not chain or chain.starts_at(sentences[m.sentence], m.head)
        }
        for name, found, new in [
            ("always new", range(len(truth)), set(range(len(truth)))),
            ("matching heads", words, firsts(words)),
            ("extractor", ours, starts),
        ]:
            sums[name].update(
                mentions=len(truth),
                right=len(truth) - len(new ^ firsts(truth)),
                precision=b_cubed_sum(found, truth),
                recall=b_cubed_sum(truth, found),
            )
        sums["extractor"]["typed"] += sum(
            TYPES.get(entity.partition("-")[0])
            == (c.type if c and c.type in TYPES.values() else None)
            for c, entity in zip(own, truth, strict=True)
        )
    for name, found in sums.items():
        total = found["mentions"]
        right, precision, recall = (found[key] / total for key in ("right", "precision", "recall"))
        print(
            f"{name}: new or old {right:.1%} ± {1.96 * (right * (1 - right) / total) ** 0.5:.1%}, "
            f"B-cubed F1 {2 * precision * recall / (precision + recall):.1%}, of {total:,} mentions"
        )
    print(f"PER, LOC, ORG or none of them is right for {sums['extractor']['typed'] / total:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--archive", help="an AllenNLP coreference model")
    args = parser.parse_args()
    labeler = Labeler.load()
    documents = (read_gum(file, labeler) for file in sorted(args.folder.glob("*.conll")))
    score(documents, ArchiveCoreference(args.archive) if args.archive else link_mentions)


if __name__ == "__main__":
    main()
