"""Imports run one way, and the core stays light."""

import ast
import subprocess
import sys

import pytest

from srl_tc import __version__
from tests import ROOT

CORE = "files jobs text frames documents plugin labeler viewing commands __init__ __main__"
ADAPTERS = "spacy_component pytorch"
PLUGIN = """preflight compatibility archives layers labeling tagging alignment entailment reading
    events fes discourse experiments distillation commands __init__ __main__"""
ORDER = [
    *(f"srl_tc.{part}" for part in f"{CORE} {ADAPTERS}".split()),
    *(f"allennlp_srl_tc.{part}" for part in PLUGIN.split()),
]
HEAVY = {
    "torch",
    "transformers",
    "spacy",
    "allennlp",
    "allennlp_models",
    "allennlp_srl_tc",
    "scipy",
}


def part_of(module):
    part = ".".join(module.split(".")[:2])
    return part if part in ORDER else f"{module.partition('.')[0]}.__init__"


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_folder_imports_only_from_those_before_it():
    files = [file for name in ("srl_tc", "allennlp_srl_tc") for file in (ROOT / name).rglob("*.py")]
    backwards = []
    for file in files:
        own = ".".join(file.relative_to(ROOT).with_suffix("").parts[:2])
        is_light = own.removeprefix("srl_tc.") in CORE.split()
        for module in imports_of(file):
            top = module.partition(".")[0]
            is_later = top.endswith("srl_tc") and ORDER.index(part_of(module)) > ORDER.index(own)
            if is_later or (is_light and top in HEAVY):
                backwards.append((file.name, module))
    assert len(files) > 100 and backwards == []


@pytest.mark.slow
def test_labeling_and_viewing_import_nothing_heavy(tmp_path):
    # The last sentences need a lemma to be split, and a lemma to be guessed.
    text = "Ida (aged 9) can't sing. She moved to the U.S. Tuva stayed. They blorfed it."
    (tmp_path / "in.txt").write_text(text)
    script = f"""if True:
        import sys
        from srl_tc.__main__ import main
        for command, output in ("srl-label", "a.jsonl"), ("srl-label", "a.csv"), ("srl-view", "a"):
            sys.argv[1:] = command, "in.txt", "--output-file", output
            main()
        print(sorted({HEAVY} & sys.modules.keys()))
    """
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path) == b"[]\n"
    assert "blorf.01" in (tmp_path / "a.csv").read_text()


@pytest.mark.slow
def test_help_and_version_describe_this_package():
    version, usage = (
        subprocess.check_output([sys.executable, "-m", "srl_tc", option], text=True)
        for option in ("--version", "--help")
    )
    assert __version__ in version and "Semantic role labeling" in usage
    assert all(f"    {name}" in usage for name in ("srl-label", "train", "fes-annotate"))
