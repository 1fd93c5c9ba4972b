"""The ready models, which `ready://NAME` names wherever an archive goes."""

import shutil
from pathlib import Path
from typing import Any

from cached_path import SchemeClient, add_scheme_client

from allennlp_srl_tc.runtime.storage import digest

READY_PREFIX = "ready://"
_PACKAGE = Path(__file__).parents[1]
READY_MODELS = {
    "ready://fast": _PACKAGE / "labeling" / "bundled" / "model.tar.gz",
    "ready://accurate": _PACKAGE / "labeling" / "accurate" / "model.tar.gz",
}


def ready_archive(name: str) -> Path:
    if name not in READY_MODELS:
        raise FileNotFoundError(f"no ready model {name}; there are {', '.join(READY_MODELS)}")
    return READY_MODELS[name]


class _ReadyClient(SchemeClient):
    """Serves AllenNLP's own loaders, which copy the archive into their cache."""

    scheme = READY_PREFIX.removesuffix("://")
    recoverable_errors = ()

    def get_etag(self) -> str:
        return digest([ready_archive(self.resource)])

    def get_size(self) -> int:
        return ready_archive(self.resource).stat().st_size

    def get_resource(self, temp_file: Any) -> None:
        with ready_archive(self.resource).open("rb") as archive:
            shutil.copyfileobj(archive, temp_file)

    def get_bytes_range(self, index: int, length: int) -> bytes:
        return ready_archive(self.resource).read_bytes()[index : index + length]


add_scheme_client(_ReadyClient)
