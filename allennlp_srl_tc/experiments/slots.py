"""Shares a machine's GPUs, or else its cores, among training jobs that run side by side."""

import os
import queue
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

import torch

Job = TypeVar("Job")
Slot = Mapping[str, str]

_BYTES_PER_JOB = 6 * 2**30


def slots(wanted: int | None, jobs: int) -> list[Slot]:
    """The environment of each job that may run at once."""
    cores, gpus = torch.get_num_threads(), torch.cuda.device_count()
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    count = max(min(wanted or min(gpus or cores, memory // _BYTES_PER_JOB), jobs), 1)
    if count == 1:
        return [{}]
    threads = {"OMP_NUM_THREADS": str(max(cores // count, 1))}
    visible = os.environ.get("CUDA_VISIBLE_DEVICES")
    names = visible.split(",") if visible else [*map(str, range(gpus))]
    return [
        threads | ({"CUDA_VISIBLE_DEVICES": names[n % gpus]} if gpus else {}) for n in range(count)
    ]


def run_in(
    available: Sequence[Slot], run: Callable[[Job, Slot], None], jobs: Sequence[Job]
) -> Iterator[Job]:
    """Each job as it ends. After a failure, those that have started end and no other starts."""
    free: queue.SimpleQueue[Slot] = queue.SimpleQueue()
    for slot in available:
        free.put(slot)
    failures: list[BaseException] = []

    def in_slot(job: Job) -> Job | None:
        slot = free.get()
        try:
            if failures:
                return None
            run(job, slot)
        except BaseException as error:
            failures.append(error)
            raise
        finally:
            free.put(slot)
        return job

    pool = ThreadPoolExecutor(len(available))
    try:
        ended = (
            future.result() for future in as_completed([pool.submit(in_slot, j) for j in jobs])
        )
        yield from (job for job in ended if job is not None)
    finally:
        pool.shutdown(cancel_futures=True)
