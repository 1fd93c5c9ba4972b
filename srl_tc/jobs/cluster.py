"""Runs a stream of work in this process or on a Ray cluster, with the same results in order."""

import tempfile
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from srl_tc.files.errors import InputError, Item
from srl_tc.jobs.streams import chunks, in_order

# A few seconds of work: enough to hide a task's cost, and little to lose with a worker.
_CHARACTERS_PER_TASK = 100_000
_TASKS_PER_CORE = 3
_RETRIES = 10

# In a Ray worker: the worker of the latest job, and the folder that holds its files.
_built: dict[str, tuple[Any, Any]] = {}


class Job:
    """A worker that turns items into results, here or on the cluster at `address`.

    `build` must pickle. Given a `serialization_dir`, it keeps there each file that it reads, as
    for an archive. That folder goes to the other machines, which so need no shared disk.
    """

    def __init__(
        self, build: Callable[[str | None], Any], address: str | None, device: str
    ) -> None:
        self._build, self._address, self._device = build, address, device
        self._folder = tempfile.TemporaryDirectory() if address else None
        self.worker = build(self._folder.name if self._folder else None)

    def run(self, items: Iterable[Item], characters: Callable[[Item], int]) -> Iterator[Any]:
        if self._folder is None:
            return self.worker(items)
        groups = chunks(items, _CHARACTERS_PER_TASK, lambda item: characters(item) + 20)
        return self._run_on(_connect(self._address), groups, Path(self._folder.name))

    def _run_on(self, ray: Any, groups: Iterator[list[Item]], folder: Path) -> Iterator[Any]:
        files = {f.relative_to(folder): f.read_bytes() for f in folder.rglob("*") if f.is_file()}
        # Inside a list, Ray leaves the reference unfetched until a worker asks.
        setup = (uuid.uuid4().hex, self._build, [ray.put(files)])
        needs = needs_of_a_task([node["Resources"] for node in ray.nodes()], self._device)
        task = ray.remote(**needs, max_calls=0, max_retries=_RETRIES)(_run_task)
        results = in_order(
            lambda group: task.remote(*setup, group),
            ray.get,
            groups,
            lambda: _TASKS_PER_CORE * ray.cluster_resources().get("CPU", 1) / needs["num_cpus"],
        )
        for _, (found, error) in results:
            yield from found
            if error is not None:
                raise error


def needs_of_a_task(machines: Sequence[Mapping[str, float]], device: str) -> dict[str, int]:
    """One core cannot keep a GPU fed, so each GPU gets its share of the smallest machine's."""
    shares = [int(own.get("CPU", 1) // own["GPU"]) for own in machines if own.get("GPU")]
    if not shares or device.lower() in ("cpu", "-1"):
        return {"num_gpus": 0, "num_cpus": 1}
    return {"num_gpus": 1, "num_cpus": max(1, min(shares))}


def _connect(address: str | None) -> Any:
    try:
        import ray
    except ModuleNotFoundError:
        raise InputError("--ray needs Ray. Run: python -m pip install ray") from None
    # What workers print would end up among the records on standard output.
    ray.init(address, log_to_driver=False, ignore_reinit_error=True)
    return ray


def _run_task(
    job: str, build: Callable[[str], Any], files: list[Any], items: list[Any]
) -> tuple[list[Any], ValueError | None]:
    """The results up to any bad input, and its error."""
    import ray

    if job not in _built:
        _built.clear()
        folder = tempfile.TemporaryDirectory()
        for name, contents in ray.get(files[0]).items():
            (folder.name / name).parent.mkdir(parents=True, exist_ok=True)
            (folder.name / name).write_bytes(contents)
        _built[job] = build(folder.name), folder
    found: list[Any] = []
    try:
        found.extend(_built[job][0](items))
    except ValueError as error:
        return found, error
    return found, None
