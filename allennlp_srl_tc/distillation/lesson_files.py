"""Writes the student's training data, in files that each hold every kind of it."""

import functools
import multiprocessing
import pickle
import random
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from allennlp.models import load_archive
from more_itertools import chunked, consume
from tqdm import tqdm

from allennlp_srl_tc.distillation.fragments import fragments
from allennlp_srl_tc.distillation.lessons import Teacher, as_headline
from srl_tc.files.storage import written_whole
from srl_tc.frames.frame import Annotated
from srl_tc.frames.hyphens import Joined, hyphenated_runs
from srl_tc.labeler.pipeline import Query

_HEADLINE_SHARE = 0.08
_HEADLINE_WORDS = 16
_WHOLE_HYPHENS_SHARE = 0.25
_SENTENCES_PER_FILE = 4000


def write_lessons(
    teacher: Path, lines: Sequence[str], gold: Sequence[Annotated], folder: Path, processes: int
) -> None:
    """Each line has a sentence's words between tabs. Files that are there already are kept."""
    groups = [*chunked(lines, _SENTENCES_PER_FILE)]
    gold = random.Random(0).sample(gold, len(gold))
    jobs = [
        (teacher, group, gold[number :: len(groups)], file)
        for number, group in enumerate(groups)
        if not (file := folder / f"{number}.pickle").exists()
    ]
    with ProcessPoolExecutor(processes, multiprocessing.get_context("spawn")) as pool:
        consume(tqdm((pool.map if processes > 1 else map)(_write, jobs), total=len(jobs)))


@functools.cache
def _teacher(archive: Path) -> Any:
    model: Any = load_archive(archive).model
    return Teacher(model, "auto")


def _write(job: tuple[Path, list[str], Sequence[Annotated], Path]) -> None:
    """The teacher's labels, gold frames, and headlines and fragments cut from both."""
    archive, lines, gold, file = job
    teacher = _teacher(archive)

    def query(line: str) -> Query:
        words = tuple(line.split("\t"))
        # Some users' tokenizers leave every hyphenated word whole.
        whole = random.Random(line).random() < _WHOLE_HYPHENS_SHARE
        runs = hyphenated_runs(words) if whole else teacher.lexicon.compounds(words)
        return Query(Joined(words, runs).words)

    lessons = teacher([*map(query, lines)])
    short = [lesson for lesson in lessons if len(lesson.words) <= _HEADLINE_WORDS]
    headlines = map(as_headline, short[: int(len(short) * _HEADLINE_SHARE)])
    with written_whole(file) as scratch:
        scratch.write_bytes(
            pickle.dumps([*lessons, *gold, *headlines, *fragments([*gold, *lessons])])
        )
