"""Times reading an SNLI file without tags, with an empty cache and with a warm one."""

import argparse
import tempfile
import time
from unittest.mock import patch

from allennlp_srl_tc import SrlSnliReader
from allennlp_srl_tc.labeling.engine import Engine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snli")
    path = parser.parse_args().snli
    print("| Read | Pairs/s | Sentences labeled |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as cache:
        for name, srl in [("no tags", False), ("empty cache", True), ("warm cache", True)]:
            reader = SrlSnliReader(srl=srl, cache_directory=cache)
            with patch.object(
                Engine, "__call__", autospec=True, side_effect=Engine.__call__
            ) as spy:
                start = time.perf_counter()
                pairs = sum(1 for _ in reader.read(path))
                seconds = time.perf_counter() - start
            labeled = sum(len(call.args[1]) for call in spy.call_args_list)
            print(f"| {name} | {pairs / seconds:,.0f} | {labeled:,} |")


if __name__ == "__main__":
    main()
