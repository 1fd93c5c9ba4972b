import threading

import pytest
import torch

from allennlp_srl_tc.experiments.slots import run_in, slots


def test_each_gpu_gets_a_job_and_a_share_of_the_cores(monkeypatch):
    monkeypatch.setattr(torch, "get_num_threads", lambda: 8)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,5")
    assert slots(2, jobs=6) == [{"OMP_NUM_THREADS": "4", "CUDA_VISIBLE_DEVICES": n} for n in "35"]
    assert slots(None, jobs=1) == [{}]


def test_jobs_run_side_by_side_and_none_starts_after_a_failure():
    both, started = threading.Barrier(2, timeout=10), []

    def run(job, slot):
        started.append((job, slot["name"]))
        both.wait()
        raise ValueError(job)

    with pytest.raises(ValueError):
        list(run_in([{"name": "a"}, {"name": "b"}], run, range(5)))
    assert [{*column} for column in zip(*started, strict=True)] == [{0, 1}, {"a", "b"}]
