"""FrameNet's frames for PropBank's rolesets."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

from allennlp_srl_tc.events.word_lists import word_list
from srl_tc.files.errors import error_at
from srl_tc.files.lines import read_lines
from srl_tc.files.paths import PathLike


def bundled_links() -> dict[str, str]:
    """The links of PropBank's 3.4 frame files."""
    return {roleset: frame for roleset, [frame] in word_list("framenet").items()}


def read_semlink(files: Sequence[PathLike]) -> dict[str, str]:
    """Takes `pb-vn2.json` and `vn-fn2.json`.

    Of several frames, a roleset gets the one that most members of its VerbNet classes have, and
    the first in the alphabet on a tie.
    """
    classes_of, frames_of = (
        _read(file, kind) for file, kind in zip(files, (dict, list), strict=True)
    )
    members: dict[str, Counter[str]] = {}
    for key, frames in frames_of.items():
        members.setdefault(_class_of(key), Counter()).update(frames)
    mapping = {}
    for roleset, classes in classes_of.items():
        lemma = roleset.rpartition(".")[0]
        support: Counter[str] = Counter()
        for name in classes:
            for frame in frames_of.get(f"{name}-{lemma}", ()):
                support[frame] += members[_class_of(f"{name}-{lemma}")][frame]
        if support:
            mapping[roleset] = min(support, key=lambda frame: (-support[frame], frame))
    return mapping


def _class_of(member: str) -> str:
    """Keys are such as `21.1-1-chip`: numbers and hyphens, then the verb."""
    return member[: len(member) - len(member.lstrip("0123456789.-"))]


def _read(file: PathLike, kind: type) -> dict[str, Any]:
    try:
        entries = json.loads("\n".join(line for _, line in read_lines(file)))
    except json.JSONDecodeError as error:
        raise error_at(file, error.lineno, f"not JSON ({error.msg})") from None
    if not isinstance(entries, dict) or not all(isinstance(v, kind) for v in entries.values()):
        raise error_at(file, None, "expected SemLink's pb-vn2.json and vn-fn2.json, in this order")
    return entries
