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
    text = {"sentence": "Ida said that Leo painted the fence. Good morning!"}
    source = write_json_lines(tmp_path / "texts.jsonl", [text])
    run("srl-label", source, "--output-file", tmp_path / "in.jsonl")
    shown = view(source, "--terminal")
    labeled_sentences.clear()
    assert view(tmp_path / "in.jsonl", "--terminal") == shown and not labeled_sentences
    lines = shown.splitlines()
    assert re.match(r"\* say.01 +\[ARG0: Ida\] \[V: said\]", lines[1])
    assert re.match(r"  paint.0\d +\[ARG0: Leo\] \[V: painted\] .*; [01]\.\d+\)$", lines[2])
    assert lines[3] == "Good morning!"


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
    assert (
        "<title>in.jsonl</title>" in page
        and "<b>ARG0</b><small>Seller</small><bdi>Ida</bdi>" in page
    )


def test_a_document_is_named_once_and_its_events_stand_beside_their_sentences(view, tmp_path):
    events = [{"event": "first", "start": 4}, {"event": "second", "start": 14}]
    line = {"format_version": 1, "id": "tale", "text": "Ida sang. Leo left.", "events": events}
    lines = view(write_json_lines(tmp_path / "in.jsonl", [line]), "--terminal").splitlines()
    shown = [line for line in lines if line and not line.startswith("*")]
    assert shown == ["tale", "Ida sang.", "  > first", "Leo left.", "  > second"]


def test_a_blank_line_ends_a_sentence(view, tmp_path):
    source = write_json_lines(tmp_path / "in.jsonl", [{"sentence": "Good news\n\nIda sang."}])
    assert view(source, "--terminal").splitlines()[:2] == ["Good news", "Ida sang."]
