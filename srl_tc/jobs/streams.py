"""Batching and overlapping of streams. An input error surfaces after all that came before it."""

import gc
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from srl_tc.files.errors import Item

Result = TypeVar("Result")
Ticket = TypeVar("Ticket")

_LEAST_FILL = 0.8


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
        # Once a batch is large enough to be worth running, much padding costs more than a new one.
        is_wasteful = (
            fits
            and lengths[position] < _LEAST_FILL * width
            and 8 * width * len(batches[-1]) > budget
        )
        if fits and (lengths[position] == width or (padded and not is_wasteful)):
            batches[-1].append(position)
        else:
            batches.append([position])
            width = lengths[position]
    return batches


def in_order(
    start: Callable[[Item], Ticket],
    finish: Callable[[Ticket], Result],
    items: Iterable[Item],
    ahead: Callable[[], float],
) -> Iterator[tuple[Item, Result]]:
    """Yields each item with its result, with up to `ahead()` later ones already started."""
    pending: deque[tuple[Item, Ticket]] = deque()

    def finished(leave: float) -> Iterator[tuple[Item, Result]]:
        while len(pending) > leave:
            item, ticket = pending.popleft()
            yield item, finish(ticket)

    started = ((item, start(item)) for item in items)
    while True:
        # Only errors of the input are held back. Nothing may follow a result that failed.
        try:
            pending.append(next(started))
        except StopIteration:
            break
        except Exception:
            yield from finished(leave=0)
            raise
        yield from finished(ahead())
    yield from finished(leave=0)


def one_ahead(
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[tuple[Item, Result]]:
    """Yields each item with its result, while a thread is already working on the next."""
    with ThreadPoolExecutor(1) as worker:
        yield from in_order(lambda item: worker.submit(work, item), Future.result, items, lambda: 1)


@contextmanager
def paused_collector() -> Iterator[None]:
    """For building many objects that form no cycles, which Python would scan over and over."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def without_collector(lazy_chunks: Iterator[list[Item]]) -> Iterator[list[Item]]:
    """Builds each chunk with the collector paused."""
    while True:
        with paused_collector():
            chunk = next(lazy_chunks, None)
        if chunk is None:
            return
        yield chunk


def flatten_without_gc(lazy_chunks: Iterator[list[Item]]) -> Iterator[Item]:
    return itertools.chain.from_iterable(without_collector(lazy_chunks))
