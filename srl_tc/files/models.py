"""The files of an AllenNLP model, which can be found and named without AllenNLP."""

from pathlib import Path

from srl_tc.files.errors import error_at
from srl_tc.files.paths import PathLike
from srl_tc.files.storage import digest

CONFIG_NAME = "config.json"


def weights_file(folder: Path) -> Path:
    """That of an unpacked archive, or else that of a training folder."""
    return folder / "weights.th" if (folder / "weights.th").exists() else folder / "best.th"


def check_model_folder(folder: Path, name: PathLike, needs_weights: bool = True) -> None:
    has_weights = weights_file(folder).exists() or not needs_weights
    if not ((folder / CONFIG_NAME).exists() and has_weights):
        raise error_at(name, None, f"not a model: expected {CONFIG_NAME} and its weights here")


def fingerprint_of(model: Path) -> str:
    """A digest of an archive, or of what a training folder would put into one."""
    if model.is_file():
        return digest([model])
    check_model_folder(model, model)
    vocabulary = sorted((model / "vocabulary").glob("*.txt"))
    return digest([model / CONFIG_NAME, weights_file(model), *vocabulary])
