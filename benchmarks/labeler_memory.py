"""Wall time and peak memory of `srl-label` on files of distinct lines. Runs on Linux."""

import argparse
import os
import subprocess
import sys
import tempfile
import time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, nargs="+", default=[1, 100_000, 1_000_000])
    print("| Lines | Seconds | Peak memory, MB |\n| --- | --- | --- |")
    for count in parser.parse_args().lines:
        with tempfile.NamedTemporaryFile("w", suffix=".txt") as file:
            # A new word on each line is the worst case for the tokenizers' caches.
            file.writelines(f"We sold {number}\n" for number in range(count))
            file.flush()
            command = [sys.executable, "-m", "allennlp_srl_tc", "srl-label", file.name, "--quiet"]
            start = time.perf_counter()
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit(f"srl-label failed on {count} lines")
        seconds = time.perf_counter() - start
        print(f"| {count:,} | {seconds:.1f} | {usage.ru_maxrss / 1024:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
