"""Prints captions with one word exchanged for another of its kind, for `srl-tc evaluate`.

Each pair is a contradiction, much as in Glockner, Shwartz and Goldberg (2018).
"""

import argparse
import json
import random

from benchmarks import texts

KINDS = [
    "red blue green yellow black white purple pink brown",
    "two three four five six seven",
    "beer wine coffee tea milk juice soda",
    "guitar piano violin flute trumpet saxophone cello",
    "soccer tennis baseball basketball hockey golf volleyball",
    "dog cat horse cow sheep goat",
    "kitchen bathroom bedroom garage classroom",
    "pizza sandwich salad cake soup burger",
    "car bus train boat bicycle truck",
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snli", help="an SNLI file that the model did not train on")
    parser.add_argument("--each", type=int, default=100, help="the most pairs of one kind")
    args = parser.parse_args()
    captions, draw = [caption.split() for caption in texts.captions(args.snli)], random.Random(0)
    for kind in map(str.split, KINDS):
        # With a second word of the kind, the exchange might be true of that one.
        found = [words for words in captions if sum(word.lower() in kind for word in words) == 1]
        for words in found[: args.each]:
            new = draw.choice([other for other in kind if other not in map(str.lower, words)])
            changed = [new if word.lower() in kind else word for word in words]
            pair = {"premise": " ".join(words), "hypothesis": " ".join(changed)}
            print(json.dumps(pair | {"label": "contradiction"}))


if __name__ == "__main__":
    main()
