import multiprocessing
import os
import signal

import pytest

from allennlp_srl_tc import Labeler
from srl_tc.jobs import text_cache
from srl_tc.labeler.frame_cache import FrameCache
from srl_tc.labeler.pipeline import Query

SENTENCES = [("Hats", "cost", str(number), "pounds", "today") for number in range(600)]


@pytest.fixture(scope="module")
def expected(labeler):
    return labeler.frames([Query(words) for words in SENTENCES])


def test_a_second_read_labels_nothing(labeler, tmp_path, expected, labeled_sentences):
    for _ in range(2):
        assert FrameCache(labeler, tmp_path).frames(SENTENCES * 2) == expected * 2
    assert sorted(labeled_sentences) == sorted(SENTENCES)


def test_another_labeler_gets_no_stale_frames(labeler, tiny_labeler, tmp_path, expected):
    FrameCache(labeler, tmp_path).frames(SENTENCES)
    other = Labeler.load(tiny_labeler, "cpu")
    found = FrameCache(other, tmp_path).frames(SENTENCES)
    assert found == other.frames([Query(words) for words in SENTENCES]) != expected


def test_a_damaged_cache_is_replaced_and_an_unwritable_one_passed_over(
    labeler, tmp_path, expected, labeled_sentences
):
    FrameCache(labeler, tmp_path).frames(SENTENCES)
    [file] = tmp_path.rglob("*.sqlite")
    file.write_bytes(file.read_bytes()[:5000])
    labeled_sentences.clear()
    for _ in range(2):
        assert FrameCache(labeler, tmp_path).frames(SENTENCES) == expected
    assert len(labeled_sentences) == len(SENTENCES)
    assert FrameCache(labeler, file / "inside_a_file").frames(SENTENCES) == expected


def test_processors_with_other_instructions_share_no_frames(labeler, monkeypatch):
    own = labeler.identity
    monkeypatch.setattr("srl_tc.labeler.hardware._instruction_sets", lambda: ["AVX2"])
    assert labeler.identity != own


@pytest.mark.slow
def test_runs_share_a_cache_while_one_is_killed_in_a_write(labeler, tmp_path, expected):
    def run(killed):
        insert = text_cache._insert

        def insert_and_die(database, frames):
            insert(database, {key: [] for key in frames})
            os.kill(os.getpid(), signal.SIGKILL)

        text_cache._insert = insert_and_die if killed else insert
        mine = [("Only", "mine")] if killed else []
        assert FrameCache(labeler, tmp_path).frames(SENTENCES + mine) == expected

    context = multiprocessing.get_context("fork")
    runs = [context.Process(target=run, args=(killed,)) for killed in (True, False, False)]
    for process in runs:
        process.start()
    for process in runs:
        process.join(60)
    assert [process.exitcode for process in runs] == [-signal.SIGKILL, 0, 0]
    assert FrameCache(labeler, tmp_path).frames(SENTENCES) == expected


def test_the_cache_keeps_to_its_limit(labeler, tmp_path, expected, monkeypatch):
    monkeypatch.setattr(text_cache, "MAX_BYTES", 20_000)
    (tmp_path / "frames").mkdir()
    for age in (1, 2):
        (tmp_path / "frames" / f"{age}.sqlite").write_bytes(bytes(15_000))
        os.utime(tmp_path / "frames" / f"{age}.sqlite", (0, 1000 - age))
    assert FrameCache(labeler, tmp_path).frames(SENTENCES) == expected
    sizes = {file.stem: file.stat().st_size for file in (tmp_path / "frames").iterdir()}
    assert len(sizes) == 2 and "1" in sizes and max(sizes.values()) <= 20_000
