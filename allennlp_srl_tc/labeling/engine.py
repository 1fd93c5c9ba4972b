"""What the labeler needs of a model, and the fast way to run our own."""

import itertools
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy
import torch

from allennlp_srl_tc.labeling.adapters import merged_copy
from allennlp_srl_tc.labeling.frames import Frame
from allennlp_srl_tc.labeling.hyphens import HYPHENS, Joined, widen_verbs
from allennlp_srl_tc.labeling.model import SrlLabeler
from allennlp_srl_tc.labeling.pipeline import Pipeline, Query
from allennlp_srl_tc.labeling.wordpieces import WINDOW_WORDS, collate
from allennlp_srl_tc.runtime.devices import current_gpu, resolve_device
from allennlp_srl_tc.runtime.runners import Array, onnx_runner, torch_runner
from allennlp_srl_tc.runtime.streams import length_batches

Label = Callable[[Sequence[Query]], list[list[Frame]]]

# Small enough to stay in a core's cache; large enough to hide the cost of launching GPU kernels.
_PIECES_PER_BATCH = {"cpu": 512, "cuda": 16384}


class Engine(ABC):
    """Labels sentences of 1 to `window_words` words.

    Sessions, threads and CUDA survive neither a fork nor pickling, so each process starts its own
    on first use.
    """

    window_words: int
    roles: Sequence[str]

    def __init__(self, device: str | int) -> None:
        self._device = device
        self._started: dict[int, Label] = {}
        self._loading_process = os.getpid()
        self._chosen: dict[int, torch.device] = {}
        # A loader's workers are new processes, which do not know their rank's GPU.
        self._own_gpu = current_gpu()

    @property
    def device(self) -> torch.device:
        return self.choose_device()

    def choose_device(self) -> torch.device:
        """To be called before work goes to a thread, since each has a current GPU of its own."""
        if os.getpid() not in self._chosen:
            self._chosen[os.getpid()] = resolve_device(self._device, self._own_gpu)
        return self._chosen[os.getpid()]

    def __call__(self, queries: Sequence[Query]) -> list[list[Frame]]:
        process = os.getpid()
        if process not in self._started:
            if process != self._loading_process:
                torch.set_num_threads(1)  # The OpenMP threads of a parent would hang its child.
            self._started[process] = self._start(self.device)
        return self._started[process](queries)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_started": {}, "_chosen": {}}

    @abstractmethod
    def _start(self, device: torch.device) -> Label:
        """Gets the model ready on this device."""


class OnePassEngine(Engine):
    """Runs an `srl_labeler`: in int8 with a thread for each core, or in float16 on a GPU."""

    window_words = WINDOW_WORDS

    def __init__(self, model: SrlLabeler, device: str | int) -> None:
        super().__init__(device)
        self._model = model.eval()
        self.roles = model.tag_set.roles

    def _start(self, device: torch.device) -> Label:
        on_cpu = device.type == "cpu"
        if on_cpu:
            pipeline = self._compiled_pipeline()
        else:
            model = merged_copy(self._model).to(device)
            model.words.transformer.half()
            pipeline = model.pipeline()
        threads = ThreadPoolExecutor(torch.get_num_threads() if on_cpu else 1)

        def label(queries: Sequence[Query]) -> list[list[Frame]]:
            pieces = [self._model.wordpieces.split(query.words) for query in queries]

            @torch.inference_mode()
            def run(batch: list[int]) -> list[list[Frame]]:
                inputs = collate([pieces[number] for number in batch])
                own = [queries[number] for number in batch]
                encoded = pipeline.encode([query.words for query in own], inputs)
                return self._decode(pipeline, own, inputs.word_mask, encoded)

            # Padding changes float sums in their last bit, which rounding to int8 magnifies.
            lengths = [len(sentence.ids) for sentence in pieces]
            batches = length_batches(lengths, _PIECES_PER_BATCH[device.type], padded=not on_cpu)
            results = (threads.map if len(batches) > 1 else map)(run, batches)
            frames = dict(zip(itertools.chain(*batches), itertools.chain(*results), strict=True))
            return [frames[number] for number in range(len(queries))]

        return self._joining_hyphens(label) if self._model.lexicon.joins_hyphens else label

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
                    for start, end in self._model.lexicon.compounds(words)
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

    def _compiled_pipeline(self) -> Pipeline:
        model = self._model
        inputs = collate([model.wordpieces.split(["a"] * length) for length in (5, 3)])
        states = torch.zeros(*inputs.word_mask.shape, model.words.width)
        rows, predicates = numpy.array([0, 0, 1]), numpy.array([0, 2, 1])
        candidates = numpy.zeros((len(rows), 2), numpy.int64)
        examples: dict[str, Any] = {
            "words": (*inputs, inputs.first_pieces * 0),
            "senses": (states, rows, predicates, candidates, candidates.copy(), candidates == 0),
        }
        with torch.no_grad():
            slots = torch_runner(model.senses)(*examples["senses"])[1]
        examples["roles"] = (states, inputs.word_mask, rows, predicates, slots)
        runners: dict[str, Any] = {
            stage: onnx_runner(getattr(model, stage), example, "transformer", merged_copy)
            for stage, example in examples.items()
        }
        return replace(model.pipeline(), **runners)
