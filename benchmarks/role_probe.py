"""Does an entailment model know who did what to whom? Generated pairs, half of them entailed.

Every pair has a twin with the same words and swapped arguments, so word overlap scores 50%.
"""

import argparse
import json
import random
from collections import Counter

from allennlp.predictors import Predictor

import allennlp_srl_tc  # noqa: F401

# In each template A acts on B. C is a bystander. The two splits share no word of the lists and no
# template; each has actives, passives and relative clauses.
SPLITS = {
    "test": {
        "nouns": "baker sailor nurse pilot farmer dancer lawyer tailor judge poet".split(),
        "verbs": "followed greeted pushed praised visited blamed watched thanked".split(),
        "premises": {
            "swapped arguments": ["The {A} {V} the {B}.", "Yesterday the {A} {V} the {B} twice."],
            "passives": ["The {B} was {V} by the {A}.", "Then the {B} got {V} by the {A}."],
            "relative clauses": [
                "The {A} who {V} the {B} knows the {C}.",
                "The {B} that the {A} {V} knows the {C}.",
            ],
        },
        "hypothesis": "The {A} {V} the {B}.",
    },
    "train": {
        "nouns": "boy girl doctor teacher soldier singer waiter student driver artist".split(),
        "verbs": "chased kicked helped called hugged kissed carried warned".split(),
        "premises": {
            "swapped arguments": ["In a park, a {A} has {V} a {B}."],
            "passives": ["A {B} is being {V} by a {A} outside."],
            "relative clauses": ["A {C} meets a {B} whom a {A} has {V}."],
        },
        "hypothesis": "A {A} has {V} a {B}.",
    },
}


def pairs(split, each=150):
    lists, draw = SPLITS[split], random.Random(0)
    for kind, templates in lists["premises"].items():
        for _ in range(each):
            a, b, c = draw.sample(lists["nouns"], 3)
            verb = draw.choice(lists["verbs"])
            premise = draw.choice(templates).format(A=a, B=b, C=c, V=verb)
            for label, (actor, other) in ("entailment", (a, b)), ("contradiction", (b, a)):
                hypothesis = lists["hypothesis"].format(A=actor, B=other, V=verb)
                yield {"premise": premise, "hypothesis": hypothesis, "label": label, "kind": kind}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="*")
    parser.add_argument("--write", choices=SPLITS, help="print this split as JSON Lines")
    args = parser.parse_args()
    for pair in pairs(args.write) if args.write else ():
        print(json.dumps(pair))
    probe = list(pairs("test"))
    for archive in args.archives:
        answers = Predictor.from_path(archive, import_plugins=False).predict_batch_json(probe)
        right, total = Counter(), Counter()
        for pair, answer in zip(probe, answers, strict=True):
            for kind in ("all", pair["kind"]):
                total[kind] += 1
                # Neutral and contradiction both count as "not entailed".
                right[kind] += (answer["label"] == "entailment") == (pair["label"] == "entailment")
        print(archive, ", ".join(f"{kind} {right[kind] / total[kind]:.1%}" for kind in total))


if __name__ == "__main__":
    main()
