"""Wall time and peak memory of `srl-label` on files of short lines. Runs on Linux."""

import argparse
import sys
import tempfile

from benchmarks.documents import measure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="+", default=[1, 100_000, 1_000_000])
    parser.add_argument("--copies", type=int, default=1, help="of each line, to save time")
    args = parser.parse_args()
    print("| Lines | Seconds | Peak memory, MB |\n| --- | --- | --- |")
    for count in args.lines:
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
            # A new word on each line is the worst case for the tokenizers' caches.
            file.writelines(f"We sold {number // args.copies}\n" for number in range(count))
            file.flush()
            command = [sys.executable, "-m", "srl_tc", "srl-label", file.name, "--quiet"]
            seconds, peak = measure(command)
        print(f"| {count:,} | {seconds:.2f} | {peak:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
