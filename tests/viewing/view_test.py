import re
import shutil
import subprocess

import pytest

from tests import FIXTURES, write_json_lines

HOSTILE = "Ida typed <script>document.title='run'</script> & <img src=x> \x1b[2J [bold] today."


@pytest.fixture
def view(run, tmp_path):
    def view(source, *options):
        run("srl-view", source, "--output-file", tmp_path / "view.html", *options)
        return (tmp_path / "view.html").read_text("utf-8")

    return view


def test_text_and_its_labels_look_the_same(run, view, tmp_path, labeled_sentences):
    (tmp_path / "in.txt").write_text("Ida said that Leo painted the fence. Good morning!\n")
    run("srl-label", tmp_path / "in.txt", "--output-file", tmp_path / "in.jsonl")
    shown = view(tmp_path / "in.txt", "--terminal")
    labeled_sentences.clear()
    assert view(tmp_path / "in.jsonl", "--terminal") == shown and not labeled_sentences
    lines = shown.splitlines()
    assert re.match(r"\* say.01 +\[ARG0: Ida\] \[V: said\]", lines[1])
    assert re.match(r"  paint.0\d +Ida said that \[ARG0: Leo\]", lines[2])
    assert lines[3] == "Good morning !"


def test_events_are_shown_where_the_input_has_them(view):
    assert "<li>PER[new]-(not)want.01-stay.01(NEU)</li>" in view(
        FIXTURES / "fes" / "events_v1.jsonl"
    )


def test_users_text_stays_text(view, tmp_path):
    words = HOSTILE.split()
    verb = {"tags": ['B-"><i onload=x>', "B-V", *["O"] * (len(words) - 2)], "sense": "<u>"}
    file = write_json_lines(tmp_path / "in.jsonl", [{"words": words, "verbs": [verb]}])
    assert "\x1b" not in view(file, "--terminal") and "[bold]" in view(file, "--terminal")
    assert not re.search("<(script|img|u|i )", view(file))


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_a_browser_shows_the_page_and_runs_nothing(view, tmp_path):
    view(write_json_lines(tmp_path / "in.jsonl", [{"sentence": "Ida sold the boat. " + HOSTILE}]))
    flags = "headless no-sandbox dump-dom disable-background-networking disable-component-update"
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path}/b",
    ]
    page = subprocess.check_output([*command, tmp_path / "view.html"], text=True, timeout=120)
    assert "<title>in.jsonl</title>" in page and "<b>ARG0</b><bdi>Ida</bdi>" in page
