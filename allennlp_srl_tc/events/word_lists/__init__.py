"""The tables that `scripts.export_word_lists` wrote. LICENSE.md credits their sources."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def word_list(name: str) -> dict[str, list[str]]:
    """The other cells of each row, by its first."""
    rows = (line.split("\t") for line in (FOLDER / f"{name}.tsv").read_text("utf-8").splitlines())
    return {key: cells for key, *cells in rows}
