"""How often the extractor tells a new entity from an old one, on the gold mentions of GUM."""

import argparse
import re
from bisect import bisect_right
from collections import Counter
from pathlib import Path

from allennlp_srl_tc.events.coreference import ArchiveCoreference, light_coreference
from allennlp_srl_tc.events.parsing import as_split, parse
from srl_tc.text.sentences import split_sentences


def read_gum(file):
    """The words, and each mention's first word, end and entity."""
    rows = [line.split("\t") for line in file.read_text().splitlines() if "\t" in line]
    mentions, opened = [], []
    for position, (_, _, brackets) in enumerate(rows):
        for opens, label, closes in re.findall(r"(\(?)([^()]+)(\)?)", brackets.strip("_")):
            entity = re.search(r"-(\d+)", label)
            if entity and opens:
                opened.append((entity[1], position))
            if entity and closes:
                last = max(n for n, (number, _) in enumerate(opened) if number == entity[1])
                mentions.append((opened.pop(last)[1], position + 1, entity[1]))
    return [word for _, word, _ in rows], sorted(mentions)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--archive", help="an AllenNLP coreference model")
    args = parser.parse_args()
    resolve = ArchiveCoreference(args.archive) if args.archive else light_coreference
    right = Counter()
    total = 0
    for file in sorted(args.folder.glob("*.conll")):
        words, mentions = read_gum(file)
        ranges = split_sentences(words)
        text = [as_split(words[start:end], frames=()) for start, end in ranges]
        [(_, [sentences])] = parse([(None, [text])], label=None)
        old = resolve(sentences)
        entities, heads = set(), set()
        for first, end, entity in mentions:
            number = bisect_right(ranges, first, key=lambda ends: ends[0]) - 1
            start, stop = ranges[number]
            head = sentences[number].head(first - start, min(end, stop) - start)
            word = sentences[number].lowered[head]
            guesses = {"always new": False, "head matching": word in heads}
            for name, guess in (guesses | {"extractor": head in old[number]}).items():
                right[name] += guess == (entity in entities)
            entities.add(entity)
            heads.add(word)
            total += 1
    for name, count in right.items():
        share = count / total
        print(f"{name}: {share:.1%} ± {1.96 * (share * (1 - share) / total) ** 0.5:.1%} of {total}")


if __name__ == "__main__":
    main()
