"""A name for the code that makes frames."""

from functools import cache
from pathlib import Path

from srl_tc.files.paths import PLUGIN_FOLDER
from srl_tc.files.storage import digest

_PLUGIN_SOURCES = ("labeling/*.py", "layers/adapters.py", "layers/recurrent.py")


@cache
def code_digest() -> str:
    """Part of every cache key, so that nothing computed by other code is ever reused."""
    core = Path(__file__).parents[1]
    files = [file for part in ("text", "frames", "labeler") for file in core.glob(f"{part}/*.*")]
    files += [file for pattern in _PLUGIN_SOURCES for file in PLUGIN_FOLDER.glob(pattern)]
    return digest(sorted(files))
