"""Batching and overlapping of streams. An input error surfaces after all that came before it."""

import gc
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def chunks(
    items: Iterable[Item], size: int, weigh: Callable[[Item], int] = lambda item: 1
) -> Iterator[list[Item]]:
    """Groups items in order, closing a group once its weights add up to `size`."""
    chunk: list[Item] = []
    weight = 0
    try:
        for item in items:
            chunk.append(item)
            weight += weigh(item)
            if weight >= size:
                yield chunk
                chunk, weight = [], 0
    except Exception:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk


def length_batches(lengths: Sequence[int], budget: int, padded: bool = True) -> list[list[int]]:
    """Positions grouped by length, longest first, with at most `budget` entries once padded.

    Unless `padded`, a batch holds a single length. An item above the budget is a batch of its own.
    """
    batches: list[list[int]] = []
    width = 0
    for position in sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True):
        fits = batches and width * (len(batches[-1]) + 1) <= budget
        if fits and (padded or lengths[position] == width):
            batches[-1].append(position)
        else:
            batches.append([position])
            width = lengths[position]
    return batches


def one_ahead(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[tuple[Item, Result]]:
    """Yields each item with its result, while a thread is already working on the next."""
    pending: list[tuple[Item, Future[Result]]] = []

    def finish(leave: int) -> Iterator[tuple[Item, Result]]:
        while len(pending) > leave:
            item, future = pending.pop(0)
            if future.exception() is not None:
                pending.clear()  # Nothing may follow a gap in the output.
            yield item, future.result()

    with ThreadPoolExecutor(1) as worker:
        try:
            for item in items:
                pending.append((item, worker.submit(work, item)))
                yield from finish(leave=1)
        except Exception:
            yield from finish(leave=0)
            raise
        yield from finish(leave=0)


def flatten_without_gc(lazy_chunks: Iterator[list[Item]]) -> Iterator[Item]:
    """Builds each chunk with Python's collector paused, which would scan it over and over."""
    while True:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            chunk = next(lazy_chunks, None)
        finally:
            if was_enabled:
                gc.enable()
        if chunk is None:
            return
        yield from chunk
