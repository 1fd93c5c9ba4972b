"""Names for this package's code, so that nothing computed by other code is ever reused."""

from functools import cache
from pathlib import Path

from srl_tc.files.paths import PLUGIN_FOLDER
from srl_tc.files.storage import digest

_CORE_FOLDER = Path(__file__).parents[1]
_PLUGIN_SOURCES = ("labeling/*.py", "layers/*.py", "tagging/spacy_tagger.py")


@cache
def code_digest() -> str:
    """Of the code that makes frames and tags, so that a change to a model empties no cache."""
    parts = ("text", "frames", "labeler")
    files = [file for part in parts for file in _CORE_FOLDER.glob(f"{part}/*.*")]
    files += [file for pattern in _PLUGIN_SOURCES for file in PLUGIN_FOLDER.glob(pattern)]
    return digest(sorted(files))


@cache
def package_digest() -> str:
    """Of all the code, for results that also depend on readers and models."""
    sources = sorted([*_CORE_FOLDER.rglob("*.py"), *PLUGIN_FOLDER.rglob("*.py")])
    return digest([*sources, *_CORE_FOLDER.glob("text/*.json")])
