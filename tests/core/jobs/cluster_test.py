"""Runs on a real Ray cluster of two workers, which listens on loopback alone."""

import os
import shutil
import signal
import threading
from pathlib import Path

import pytest

from srl_tc.jobs import cluster
from tests import read_json_lines, wait_until, write_texts

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("ray")]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file, Ray asks the cloud providers' metadata servers where it is running.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # On Linux too, this means loopback.
        import ray

        started = ray.init("local", num_cpus=2, num_gpus=0, include_dashboard=False)
        assert started["gcs_address"].startswith("127.0.0.1:")
        yield started["gcs_address"]
        ray.shutdown()


@pytest.fixture(autouse=True)
def _small_tasks(monkeypatch):
    monkeypatch.setattr(cluster, "_CHARACTERS_PER_TASK", 2000)


def kill_a_worker_once_there_is(output, killed):
    import psutil  # Ray brings it.

    def busy():
        children = psutil.Process().children(recursive=True)
        return [child for child in children if child.name().startswith("ray::_run_task")]

    wait_until(lambda: output.exists() and output.stat().st_size)
    wait_until(lambda: killed.extend(busy()[:1]) or killed)
    os.kill(killed[0].pid, signal.SIGKILL)


def test_annotation_survives_a_killed_worker_and_equals_that_of_one_process(run, tmp_path, address):
    source, killed = write_texts(tmp_path / "in.txt", 1500), []
    killer = threading.Thread(target=kill_a_worker_once_there_is, args=(tmp_path / "ray", killed))
    killer.start()
    run("fes-annotate", source, "--output-file", tmp_path / "ray", "--ray", address)
    killer.join()
    run("fes-annotate", source, "--output-file", tmp_path / "alone")
    assert killed and (tmp_path / "ray").read_bytes() == (tmp_path / "alone").read_bytes()


@pytest.mark.parametrize("bad_line", [b'{"a": 1}\n', b"\xff\n"])
def test_workers_get_the_labeler_from_the_driver_and_stop_at_a_bad_line(
    run, tmp_path, monkeypatch, address, tiny_labeler, bad_line
):
    monkeypatch.chdir(tmp_path)  # The workers are elsewhere, and cannot find these names.
    shutil.copy(tiny_labeler, "own.tar.gz")
    good = write_texts(Path("in.txt"), 300).read_bytes()
    Path("in.txt").write_bytes(good + bad_line + good)
    for output, options in ("ray", ["--ray", address]), ("alone", []):
        with pytest.raises(SystemExit, match="in.txt, line 301"):
            run("srl-label", "in.txt", "--labeler=own.tar.gz", "--output-file", output, *options)
    assert len(read_json_lines(Path("ray"))) == 300
    assert Path("ray").read_bytes() == Path("alone").read_bytes()


@pytest.mark.parametrize(
    "machines, device, expected",
    [
        ([{"CPU": 16, "GPU": 2}, {"CPU": 12, "GPU": 2}, {"CPU": 2}], "auto", (1, 6)),
        ([{"CPU": 16, "GPU": 2}], "CPU", (0, 1)),
        ([{"CPU": 16}], "auto", (0, 1)),
    ],
)
def test_a_gpu_gets_its_share_of_the_cores(machines, device, expected):
    needs = cluster.needs_of_a_task(machines, device)
    assert (needs["num_gpus"], needs["num_cpus"]) == expected
