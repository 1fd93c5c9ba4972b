"""Has AllenNLP's own loaders take `ready://NAME` wherever an archive goes."""

import shutil
from typing import Any

from cached_path import SchemeClient, add_scheme_client

from srl_tc.files.paths import READY_PREFIX, local_path
from srl_tc.files.storage import digest


class _ReadyClient(SchemeClient):
    """Serves AllenNLP's own loaders, which copy the archive into their cache."""

    scheme = READY_PREFIX.removesuffix("://")
    recoverable_errors = ()

    def get_etag(self) -> str:
        return digest([local_path(self.resource)])

    def get_size(self) -> int:
        return local_path(self.resource).stat().st_size

    def get_resource(self, temp_file: Any) -> None:
        with local_path(self.resource).open("rb") as archive:
            shutil.copyfileobj(archive, temp_file)

    def get_bytes_range(self, index: int, length: int) -> bytes:
        return local_path(self.resource).read_bytes()[index : index + length]


add_scheme_client(_ReadyClient)
