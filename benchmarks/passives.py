"""Prints real sentences with their passives, right and wrong, from gold frames, for `hans.py`."""

import argparse
import json

from allennlp_srl_tc.alignment.claims import claims_of
from allennlp_srl_tc.entailment.rewrites import rewritten_pairs
from srl_tc.frames.annotated import read_corpus


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", help="gold frames, such as PropBank's development set")
    for sentence in read_corpus(parser.parse_args().corpus):
        for pair in rewritten_pairs(claims_of(sentence.words, sentence.frames)):
            if pair.kind in ("passive", "swapped passive"):
                print(json.dumps(pair._asdict()))


if __name__ == "__main__":
    main()
