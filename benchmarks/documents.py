"""Seconds and peak memory of each way to label documents, as a whole process. Runs on Linux.

"Frames alone" reads the same sentences and runs the labeler, but makes no heads, records or rows.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_PYTHON = """import sys; from srl_tc import Labeler, read_documents
from srl_tc.jobs.streams import chunks
labeler, texts = Labeler.load(), read_documents(sys.argv[1], "document", encoding="latin-1")
"""
_SCRIPTS = {
    "frames": "for chunk in chunks(texts, 40_000, lambda r: len(r.words)): labeler.frames(chunk)",
    "stream": "for record in labeler.stream(texts): pass",
    "rows": "labeler.rows(texts)",
}
_COMMANDS = {"jsonl": "srl-label", "csv": "srl-label", "html": "srl-view"}


def measure(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    ways = [*_SCRIPTS, *_COMMANDS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+", help="files, folders or archives, in Latin-1")
    parser.add_argument("--ways", nargs="+", choices=ways, default=ways)
    parser.add_argument("--repeats", type=int, default=1)
    args = parser.parse_args()
    print("| Corpus | Way | Seconds | Peak MB |\n| --- | --- | --- | --- |")
    for corpus in args.corpora:
        for way in args.ways:
            with tempfile.TemporaryDirectory() as folder:
                if way in _SCRIPTS:
                    words = ["-c", _PYTHON + _SCRIPTS[way], corpus]
                else:
                    words = ["-m", "srl_tc", _COMMANDS[way], corpus, "--quiet", "--format=document"]
                    words += ["--encoding=latin-1", f"--output-file={folder}/output.{way}"]
                runs = [measure([sys.executable, *words]) for _ in range(args.repeats)]
            seconds, peak = map(statistics.median, zip(*runs, strict=True))
            print(f"| {Path(corpus).name} | {way} | {seconds:.2f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
