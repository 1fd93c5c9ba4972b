"""Does an entailment model know who did what to whom? Generated pairs, half of them entailed.

Every pair has a twin with the same words and swapped arguments, so word overlap scores 50%.
"""

import argparse
import itertools
import json
from collections import Counter

from allennlp.predictors import Predictor

from allennlp_srl_tc.entailment.swaps import ENTAILED, TRAINING, Grammar, swapped_pairs

# No two splits share a noun, a verb or a template.
SPLITS = {
    "train": TRAINING,
    "dev": Grammar(
        nouns="chef clown monk skier cowboy referee tourist butcher".split(),
        verbs=[[verb] for verb in "tackled tickled ignored rescued poked photographed".split()],
        premises={
            "swapped arguments": ["That {A} quickly {V[0]} our {B}."],
            "passives": ["Our {B} had been {V[0]} by that {A}."],
            "relative clauses": ["One {C} saw our {B}, who that {A} {V[0]}."],
        },
        hypotheses=["That {A} {V[0]} our {B}."],
    ),
    "test": Grammar(
        nouns="baker sailor nurse pilot farmer dancer lawyer tailor judge poet".split(),
        verbs=[
            [verb]
            for verb in "followed greeted pushed praised visited blamed watched thanked".split()
        ],
        premises={
            "swapped arguments": [
                "The {A} {V[0]} the {B}.",
                "Yesterday the {A} {V[0]} the {B} twice.",
            ],
            "passives": ["The {B} was {V[0]} by the {A}.", "Then the {B} got {V[0]} by the {A}."],
            "relative clauses": [
                "The {A} who {V[0]} the {B} knows the {C}.",
                "The {B} that the {A} {V[0]} knows the {C}.",
            ],
        },
        hypotheses=["The {A} {V[0]} the {B}."],
    ),
}


def pairs(split):
    return list(itertools.islice(swapped_pairs(SPLITS[split]), 900))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="*")
    parser.add_argument("--split", choices=SPLITS, default="test", help="what to score on")
    parser.add_argument("--write", choices=SPLITS, help="print this split as JSON Lines")
    args = parser.parse_args()
    for pair in pairs(args.write) if args.write else ():
        print(json.dumps(pair))
    probe = pairs(args.split)
    for archive in args.archives:
        answers = Predictor.from_path(archive, import_plugins=False).predict_batch_json(probe)
        right, total = Counter(), Counter()
        for pair, answer in zip(probe, answers, strict=True):
            for kind in ("all", pair["kind"]):
                total[kind] += 1
                # Neutral and contradiction both count as "not entailed".
                right[kind] += (answer["label"] == ENTAILED) == (pair["label"] == ENTAILED)
        print(archive, ", ".join(f"{kind} {right[kind] / total[kind]:.1%}" for kind in total))


if __name__ == "__main__":
    main()
