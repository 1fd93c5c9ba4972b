"""What the labeler needs of a model, and how the stages of our own are run in batches."""

import itertools
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy

from srl_tc.frames.frame import Frame
from srl_tc.frames.hyphens import HYPHENS, Joined, widen_verbs
from srl_tc.frames.meanings import Meanings
from srl_tc.jobs.streams import length_batches
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.hardware import CPU, cpu_arithmetic, thread_count
from srl_tc.labeler.lexicon import Lexicon
from srl_tc.labeler.pipeline import Array, Pipeline, Query, Runner
from srl_tc.labeler.wordpieces import WINDOW_WORDS, WordPieces, collate

Label = Callable[[Sequence[Query]], list[list[Frame]]]

# Small enough to stay in a core's cache; large enough to hide the cost of launching GPU kernels.
_PIECES_PER_CPU_BATCH, _PIECES_PER_GPU_BATCH = 512, 16384


class Engine(ABC):
    """Labels sentences of 1 to `window_words` words, on the CPU unless a subclass says otherwise.

    Sessions, threads and CUDA survive neither a fork nor pickling, so each process starts its own
    on first use.
    """

    window_words: int
    tag_set: TagSet
    meanings: Meanings = {}

    def __init__(self) -> None:
        self._started: dict[int, Label] = {}
        self._loading_process = os.getpid()

    @property
    def roles(self) -> Sequence[str]:
        return self.tag_set.roles

    @property
    def device(self) -> str:
        return self.choose_device()

    @property
    def arithmetic(self) -> str:
        """A name for the kernels that run on the device. Others round in other ways."""
        return cpu_arithmetic()

    def choose_device(self) -> str:
        """To be called before work goes to a thread, since each has a current GPU of its own."""
        return CPU

    def __call__(self, queries: Sequence[Query]) -> list[list[Frame]]:
        process = os.getpid()
        if process not in self._started:
            # Workers share the machine with their like.
            threads = thread_count() if process == self._loading_process else 1
            self._started[process] = self._start(self.device, threads)
        return self._started[process](queries)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_started": {}}

    @abstractmethod
    def _start(self, device: str, threads: int) -> Label:
        """Gets the model ready on this device."""


class OnePassEngine(Engine):
    """Runs the three stages of an `srl_labeler`, on batches of sentences of like length."""

    window_words = WINDOW_WORDS

    def __init__(self, wordpieces: WordPieces, lexicon: Lexicon, tag_set: TagSet) -> None:
        super().__init__()
        self.wordpieces, self.lexicon, self.tag_set = wordpieces, lexicon, tag_set
        self.meanings = lexicon.meanings

    @abstractmethod
    def _stages(self, device: str) -> Sequence[Runner]:
        """A runner for each of `STAGES`."""

    def _start(self, device: str, threads: int) -> Label:
        on_cpu = device == CPU
        words, roles, senses = self._stages(device)
        pipeline = Pipeline(words, roles, senses, self.tag_set, self.lexicon)
        pool = ThreadPoolExecutor(threads if on_cpu else 1)
        budget = _PIECES_PER_CPU_BATCH if on_cpu else _PIECES_PER_GPU_BATCH

        def label(queries: Sequence[Query]) -> list[list[Frame]]:
            pieces = [self.wordpieces.split(query.words) for query in queries]

            def run(batch: list[int]) -> list[list[Frame]]:
                inputs = collate([pieces[number] for number in batch])
                own = [queries[number] for number in batch]
                encoded = pipeline.encode([query.words for query in own], inputs)
                return self._decode(pipeline, own, inputs.word_mask, encoded)

            # Padding changes float sums in their last bit, which rounding to int8 magnifies.
            lengths = [len(sentence.ids) for sentence in pieces]
            batches = length_batches(lengths, budget, padded=not on_cpu)
            results = (pool.map if len(batches) > 1 else map)(run, batches)
            frames = dict(zip(itertools.chain(*batches), itertools.chain(*results), strict=True))
            return [frames[number] for number in range(len(queries))]

        return self._joining_hyphens(label) if self.lexicon.joins_hyphens else label

    def _joining_hyphens(self, label: Label) -> Label:
        """Labels each hyphenated predicate as one word, and gives it one frame."""

        def label_joined(queries: Sequence[Query]) -> list[list[Frame]]:
            asked, joined = list(queries), {}
            for number, (words, named) in enumerate(queries):
                if HYPHENS.isdisjoint(words):
                    continue
                # A caller who names a later part of a compound gets that part's own frame.
                runs = [
                    (start, end)
                    for start, end in self.lexicon.compounds(words)
                    if not any(start < predicate < end for predicate in named or ())
                ]
                whole = joined[number] = Joined(words, runs)
                asked[number] = Query(whole.words, named and tuple(whole.places[n] for n in named))
            results = label(asked)
            for number, whole in joined.items():
                frames = results[number]
                if queries[number].predicates is None:
                    frames = widen_verbs(frames, whole.words)
                results[number] = [*map(whole.split, frames)]
            return results

        return label_joined

    def _decode(
        self,
        pipeline: Pipeline,
        queries: Sequence[Query],
        word_mask: numpy.ndarray,
        encoded: Sequence[Array],
    ) -> list[list[Frame]]:
        return pipeline.frames(queries, word_mask, encoded)
