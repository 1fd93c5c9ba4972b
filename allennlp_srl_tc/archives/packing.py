"""Archives that are fit to ship: small, and without the paths and the user of their run."""

import json
import shutil
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch

from allennlp_srl_tc.archives.carried import carried_copy
from allennlp_srl_tc.archives.small_weights import State
from srl_tc.files.models import CONFIG_NAME
from srl_tc.files.storage import written_whole

_TRAINING_KEYS = ("pretrained_file", "rewritten_from", "rewritten_pairs", "initializer")


@contextmanager
def packed(run: Path, output: Path, config: dict[str, Any], weights: State) -> Iterator[Path]:
    """The archive's folder, which the block may still load. `config` is written again after it."""

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)

    with tempfile.TemporaryDirectory() as temporary, written_whole(output) as scratch:
        folder = Path(temporary)
        (folder / CONFIG_NAME).write_text(json.dumps(config, indent=2))
        torch.save(weights, folder / "weights.th")
        shutil.copy(run / "meta.json", folder)
        locks = shutil.ignore_patterns(".lock")
        shutil.copytree(run / "vocabulary", folder / "vocabulary", ignore=locks)
        yield folder
        (folder / CONFIG_NAME).write_text(json.dumps(config, indent=2))
        with tarfile.open(scratch, "w:gz") as archive:
            for entry in sorted(folder.iterdir()):
                archive.add(entry, entry.name, filter=anonymous)


def pack_ready_model(run: Path, output: Path) -> None:
    """In float16, and without its copy of the default labeler, which loading then makes anew."""
    trained = json.loads((run / CONFIG_NAME).read_text())
    config = {key: _for_use(trained[key]) for key in ("dataset_reader", "model")}
    config["data_loader"] = trained.get("validation_data_loader", trained["data_loader"])
    weights = torch.load(run / "best.th", map_location="cpu")
    halved = {key: w.half() if w.is_floating_point() else w for key, w in weights.items()}
    with packed(run, output, config, halved) as folder:
        carried_copy(folder, "labeler", "", ".tar.gz").unlink(missing_ok=True)


def _for_use(part: Any) -> Any:
    if isinstance(part, dict):
        return {key: _for_use(value) for key, value in part.items() if key not in _TRAINING_KEYS}
    return part
