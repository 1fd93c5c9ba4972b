"""The wheel, as another project uses it from outside this folder."""

import os
import shutil
import subprocess
import sys

import pytest

from tests import CONFIGS, ROOT, read_json_lines

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("wheel")]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, target = (tmp_path_factory.mktemp(name) for name in ("source", "installed"))
    for name in ("srl_tc", "allennlp_srl_tc", "training_configs"):
        shutil.copytree(ROOT / name, source / name)
    for name in ("setup.py", "pyproject.toml", "README.md", "requirements-core.txt"):
        shutil.copy(ROOT / name, source)
    pip = [sys.executable, "-m", "pip", "--quiet"]
    offline = ["--no-deps", "--no-index"]
    subprocess.run([*pip, "wheel", *offline, "--no-build-isolation", "."], cwd=source, check=True)
    subprocess.run([*pip, "install", *offline, "-t", target, *source.glob("*.whl")], check=True)
    return target


def python(installed, folder, *arguments, check=True):
    environment = os.environ | {"PYTHONPATH": str(installed)}
    command = [sys.executable, *arguments]
    return subprocess.run(command, cwd=folder, env=environment, check=check, capture_output=True)


def test_the_example_project_learns_who_did_it(installed, tmp_path):
    project = shutil.copytree(ROOT / "examples" / "complaints", tmp_path / "project")
    python(installed, project, "-m", "allennlp", "train", "config.jsonnet", "-s", "run")
    (project / ".allennlp_plugins").unlink()
    packages = ["--include-package=allennlp_srl_tc", "--include-package=complaints"]
    predict = ["predict", "run/model.tar.gz", "new.jsonl", "--output-file=out", *packages]
    python(installed, project, "-m", "allennlp", *predict)
    assert [answer["label"] for answer in read_json_lines(project / "out")] == ["shop", "customer"]


def test_the_wheel_has_the_configs_and_the_page(installed, tmp_path):
    (tmp_path / "in.txt").write_text("Ida wrote a letter.")
    script = """
import sys, srl_tc.__main__ as command
print(command.__file__, flush=True)
for sys.argv[1:] in ["srl-configs"], ["srl-view", "in.txt"]:
    command.main()
"""
    output = python(installed, tmp_path, "-c", script).stdout.decode()
    assert output.startswith(str(installed)) and "write.01" in output
    copied, own = (
        {file.relative_to(folder) for file in folder.rglob("*")}
        for folder in (tmp_path / "training_configs", CONFIGS)
    )
    assert copied == own


def test_without_allennlp_the_error_gives_the_command(installed, tmp_path):
    done = python(installed, tmp_path, "-S", "-c", "import allennlp_srl_tc", check=False)
    assert (ROOT / "requirements-allennlp.txt").read_text().split()[-2:] == (
        done.stderr.decode().split(" -m pip install --no-deps ")[-1].split()
    )
