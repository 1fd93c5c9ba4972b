"""Prints the passages that ready://events learns from, as JSON Lines for `fes-annotate`."""

import argparse
import itertools
import json
import lzma
from pathlib import Path

from more_itertools import constrained_batches

# One document in so many is read, so that stories and plain prose are not outnumbered.
CORPORA = {
    "fiction": 1,
    "storybooks": 1,
    "wikinews": 1,
    "oanc_legal_aid_news": 1,
    "oanc_nonfiction": 1,
    "oanc_government_law": 1,
    "oanc_travel": 1,
    "oanc_science": 8,
    "wikipedia": 2,
}
# A whole book would be one sequence, and one batch.
PASSAGE_CHARACTERS = 3000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw_text", type=Path, help="the folder of the corpora")
    folder = parser.parse_args().raw_text
    for name, step in CORPORA.items():
        documents = lzma.decompress((folder / f"{name}.txt.xz").read_bytes()).decode().split("\n\n")
        for document in itertools.islice(documents, 0, None, step):
            paragraphs = filter(str.strip, document.split("\n"))
            for passage in constrained_batches(paragraphs, PASSAGE_CHARACTERS, strict=False):
                print(json.dumps({"text": "\n\n".join(passage)}))


if __name__ == "__main__":
    main()
