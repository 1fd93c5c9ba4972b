"""Words per second from raw text to JSON with a network that costs nothing, on one thread.

That is the most that a GPU could be fed. The network's real outputs are recorded once, in the
batches that a GPU gets, and then played back.
"""

import argparse
import cProfile
import statistics
import time
from collections.abc import Callable, Sequence
from typing import Any

from benchmarks import texts
from srl_tc import Labeler
from srl_tc.labeler.engine import OnePassEngine
from srl_tc.labeler.pipeline import STAGES, Runner


class PlayedBack(OnePassEngine):
    def __init__(self, engine: Any) -> None:
        super().__init__(engine.wordpieces, engine.lexicon, engine.tag_set)
        self._real = engine._stages("cpu")
        self._recorded: list[Sequence[Any]] = []
        self.position = 0

    def choose_device(self) -> str:
        return "cuda"

    def _stages(self, device: str) -> list[Runner]:
        return [*map(self._playing, self._real, STAGES)]

    def _playing(self, real: Runner, stage: str) -> Callable[..., Sequence[Any]]:
        def run(*arrays: Any) -> Sequence[Any]:
            if self.position == len(self._recorded):
                self._recorded.append(real(*arrays))
            self.position += 1
            outputs = self._recorded[self.position - 1]
            # Decoding overwrites the scores of roles. A GPU's are copied to the host too.
            return [output.copy() for output in outputs] if stage == "roles" else outputs

        return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--snli", required=True, help="an SNLI file, for its captions")
    parser.add_argument("--squad", required=True, help="a SQuAD file, for its Wikipedia text")
    parser.add_argument("--sentences", type=int, default=3000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--profile", action="store_true")
    args = parser.parse_args()

    corpora = {"captions": texts.captions(args.snli), "Wikipedia": texts.wikipedia(args.squad)}
    for name, sentences in corpora.items():
        labeler = Labeler(PlayedBack(Labeler.load(device="cpu").engine))

        def rate(labeler: Any = labeler, given: list[str] = sentences[: args.sentences]) -> float:
            labeler.engine.position, words, start = 0, 0, time.perf_counter()
            for analysis in labeler.analyses(given):
                words += len(analysis.request.words)
                "".join(analysis.json_pieces())
            return words / (time.perf_counter() - start)

        rates = [rate() for _ in range(args.repeats + 1)][1:]
        median, low, high = (f"{f(rates):,.0f}" for f in (statistics.median, min, max))
        print(f"{name}: {median} words a second ({low} to {high})", flush=True)
        if args.profile:
            cProfile.runctx("rate()", {}, {"rate": rate}, sort="tottime")


if __name__ == "__main__":
    main()
