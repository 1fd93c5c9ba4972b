"""Documents annotated per second on one core, and on a running Ray cluster. Runs on Linux."""

import argparse
import itertools
import os
import time

import torch

from allennlp_srl_tc.events.annotation import Annotator, documents_to_annotate
from srl_tc.jobs.cluster import Job


def timed(job, documents):
    start = time.perf_counter()
    lines = list(job.run(documents, lambda document: len(document.text)))
    return len(lines) / (time.perf_counter() - start), lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--ray", default="auto")
    parser.add_argument("--documents", type=int, default=3200)
    args = parser.parse_args()
    corpus = documents_to_annotate([args.corpus], None, "utf-8", skip_unreadable=False)
    documents = list(itertools.islice(corpus, args.documents))
    # Other documents, over which the workers import AllenNLP.
    warm_up = list(itertools.islice(corpus, args.documents // 4))

    cluster = Job(Annotator, args.ray, "cpu")
    timed(cluster, warm_up)
    spread, spread_lines = timed(cluster, documents)

    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    local = Job(Annotator, None, "cpu")
    timed(local, warm_up[:50])
    alone, lines = timed(local, documents)
    print(f"One core {alone:.0f}/s, the cluster {spread:.0f}/s: {spread / alone:.2f} times.")
    print("The output is the same." if lines == spread_lines else "The output differs.")


if __name__ == "__main__":
    main()
