"""How often an argument's `head` is the one in the Universal Proposition Bank.

It scores the labeler's arguments that are right. The rules were written on the documents in odd
places, and the figure to trust is that of the others.
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator

from srl_tc import Labeler
from srl_tc.files.lines import read_lines
from srl_tc.frames.annotated import read_corpus
from srl_tc.frames.frame import PREDICATE_ROLES
from srl_tc.frames.heads import Heads
from srl_tc.labeler.pipeline import Query

_WORD, _PART_OF_SPEECH, _HEAD, _RELATION, _SENSE, _FIRST_ROLES = 1, 3, 6, 7, 10, 11


def read_trees(path: str) -> Iterator[tuple[int, list[list[str]]]]:
    """The number of each sentence's document, and its rows."""
    document = 0
    for is_filled, group in itertools.groupby(read_lines(path), lambda entry: bool(entry[1])):
        lines = [line for _, line in group] if is_filled else []
        document += any(line.startswith("# newdoc") for line in lines)
        if rows := [row for line in lines if (row := line.split("\t"))[0].isdigit()]:
            yield document, rows


def allowed_heads(rows: list[list[str]], head: int) -> set[int]:
    """Universal Dependencies heads a name by its first word, and a price by its currency sign."""
    allowed = {head}
    for number, row in enumerate(rows):
        if int(row[_HEAD]) - 1 == head:
            is_amount = row[_RELATION] == "nummod" and rows[head][_PART_OF_SPEECH] == "SYM"
            if is_amount or row[_RELATION] in ("flat", "fixed", "goeswith"):
                allowed.add(number)
    return allowed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("heads", help="en_ewt-up-dev.conllu")
    parser.add_argument("spans", help="the same sentences in CoNLL-2012 columns")
    parser.add_argument("--labeler")
    parser.add_argument("--errors", action="store_true", help="print those of the odd documents")
    args = parser.parse_args()

    gold = {tuple(sentence.words): sentence for sentence in read_corpus(args.spans)}
    trees = [(n, tuple(row[_WORD] for row in rows), rows) for n, rows in read_trees(args.heads)]
    trees = [tree for tree in trees if tree[1] in gold]
    found = Labeler.load(args.labeler).frames([Query(words) for _, words, _ in trees])
    counts: dict[str, Counter[str]] = {"odd": Counter(), "even": Counter()}
    for (document, words, rows), frames in zip(trees, found, strict=True):
        half, heads = "odd" if document % 2 else "even", Heads(words, frames)
        predicates = [n for n, row in enumerate(rows) if row[_SENSE] not in ("_", "")]
        right = {(f.predicate, span) for f in gold[words].frames for span in f.spans}
        for predicate, span in right & {(f.predicate, span) for f in frames for span in f.spans}:
            role, start, end = span
            if role in PREDICATE_ROLES or predicate not in predicates:
                continue
            column = _FIRST_ROLES + predicates.index(predicate)
            marked = [n for n in range(start, end) if rows[n][column] == role]
            if not marked:
                counts[half]["left out"] += 1
                continue
            head = heads.of(start, end)
            is_right = any(head in allowed_heads(rows, own) for own in marked)
            counts[half].update(all=1, right=is_right, exact=head in marked)
            counts[half].update(long=end - start > 1, long_right=is_right and end - start > 1)
            if args.errors and half == "odd" and not is_right:
                shown = " ".join(words[start:end])[:110]
                print(
                    f"{words[head]} / {words[marked[0]]}: {shown}  {heads.letters[start:end]:.14}"
                )

    print("| Documents | Arguments | Left out | Right | Of several words | Without allowances |")
    print("| --- " * 6 + "|")
    for half, count in counts.items():
        shares = [("right", "all"), ("long_right", "long"), ("exact", "all")]
        cells = " | ".join(f"{100 * count[part] / count[whole]:.1f}" for part, whole in shares)
        print(f"| {half} | {count['all']:,} | {count['left out']} | {cells} |")


if __name__ == "__main__":
    main()
