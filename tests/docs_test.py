"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import subprocess

import datasets
import pytest
import transformers

from tests import FIXTURES, ROOT, read_json_lines

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("allennlp_srl_tc/**/*.md")]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)


@pytest.fixture
def clone(tmp_path, monkeypatch):
    (tmp_path / "fixtures").symlink_to(FIXTURES)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_tutorials_commands_run(run, clone):
    for line in "".join(blocks("docs/tutorial.md", "sh")).splitlines():
        program, *words = shlex.split(line)
        run(*words) if program == "srl-tc" else subprocess.run(line, shell=True, check=True)
    assert read_json_lines(clone / "answers.jsonl")[0]["label"] in ("good", "bad")
    assert "mill.txt" in (clone / "frames.csv").read_text("utf-8")


@pytest.mark.parametrize(
    "page",
    ["README.md", *(f"docs/{n}.md" for n in ("tutorial", "labeling", "events", "adding-roles"))],
)
def test_python_examples_print_what_their_comments_say(page, clone, capsys, tiny_bert):
    given = {
        "tokenizer": transformers.AutoTokenizer.from_pretrained(tiny_bert),
        "data": datasets.Dataset.from_dict({"text": ["Ida sang."]}),
    }
    [code] = blocks(page, "python")
    exec(code, given)
    printed = capsys.readouterr().out.splitlines()
    assert set(re.findall(r"(?:^|^print.*  )# (.*)", code, re.MULTILINE)) <= set(printed)
    assert printed or given["role_vectors"].shape == (1, 5, 16)


def test_every_link_has_its_file_and_heading():
    broken = []
    for page in PAGES:
        prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
            target = page.parent / name if name else page
            text = target.read_text("utf-8") if anchor and target.exists() else ""
            headings = re.findall(r"^#+ (.*)", text.lower(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, name, anchor))
    assert len(PAGES) > 15 and broken == []
