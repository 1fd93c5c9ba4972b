"""An `allennlp train` job that can be started again and again until it has finished."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from srl_tc.files.errors import error_at
from srl_tc.files.storage import written_whole


def train(
    config: dict[str, Any],
    folder: Path,
    packages: Sequence[str] = (),
    environment: Mapping[str, str] | None = None,
) -> None:
    """Trains in `folder`, from its last checkpoint if it has one. The log is its `out.log`."""
    written, finished = folder.with_name(f"{folder.name}.json"), folder / "finished"
    has_checkpoint = any(folder.glob("training_state_*"))
    if finished.exists() or has_checkpoint:
        if not written.exists() or json.loads(written.read_text()) != config:
            raise error_at(folder, None, "holds a run of another config; delete it or name another")
    elif folder.exists() and any(folder.iterdir()) and not written.exists():
        raise error_at(folder, None, "holds files that are not from this run")
    if finished.exists():
        return
    with written_whole(written) as scratch:
        scratch.write_text(json.dumps(config, indent=2))
    command = [sys.executable, "-m", "allennlp_srl_tc", "train", str(written), "-s", str(folder)]
    command += ["--recover" if has_checkpoint else "--force", "--file-friendly-logging"]
    command += [f"--include-package={package}" for package in packages]
    job = subprocess.run(
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        env={**os.environ, **(environment or {})},
    )
    if job.returncode:
        last_lines = "\n".join(job.stderr.splitlines()[-3:])
        raise error_at(folder, None, f"training ended with status {job.returncode}:\n{last_lines}")
    finished.touch()
