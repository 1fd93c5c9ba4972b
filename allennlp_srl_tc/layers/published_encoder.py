"""A pretrained encoder that an archive names, where holding it would make the archive too large."""

import os
import shutil
from pathlib import Path

from allennlp.common import FromParams

from allennlp_srl_tc.archives.carried import carried_folder
from srl_tc.files.errors import InputError, error_at
from srl_tc.files.storage import digest, written_whole

ENCODER_FILES = ("config.json", "tokenizer.json", "model.safetensors")
CARRIED_ENCODER = "encoder"


class EncoderUnavailable(InputError):
    """Hugging Face could not be reached, and the encoder is not on this machine."""


def given_folder(name: str) -> Path | None:
    """Where the user keeps this encoder, if `$SRL_TC_ENCODERS` is set."""
    given = os.environ.get("SRL_TC_ENCODERS")
    return Path(given).expanduser() / Path(name).name if given else None


class PublishedEncoder(FromParams):
    """An encoder on Hugging Face, which is fetched at first use and known by its checksum.

    A folder in `$SRL_TC_ENCODERS` with the last part of its name, such as `roberta-large`, is used
    in its place.

    # Parameters

    name : Its name on Hugging Face.
    checksum : The `digest` of its `ENCODER_FILES`. Adapters over any other weights give nonsense.
    """

    def __init__(self, name: str, checksum: str) -> None:
        self._name, self._checksum = name, checksum

    def folder(self, serialization_dir: str | Path | None = None) -> Path:
        folder = self._find(serialization_dir)
        missing = [name for name in ENCODER_FILES if not (folder / name).is_file()]
        if missing:
            raise error_at(folder, None, f"expected {self._name}, but found no {missing[0]}")
        found = digest(folder / name for name in ENCODER_FILES)
        if found != self._checksum:
            cause = f"not the {self._name} that this model was trained over"
            raise error_at(folder, None, f"{cause}: its checksum is {found}, not {self._checksum}")
        return folder

    def copy_to(self, target: Path) -> None:
        source = self.folder()
        with written_whole(target) as scratch:
            scratch.mkdir()
            for name in ENCODER_FILES:
                shutil.copyfile(source / name, scratch / name)

    def _find(self, serialization_dir: str | Path | None) -> Path:
        if (
            serialization_dir
            and (own := carried_folder(serialization_dir) / CARRIED_ENCODER).exists()
        ):
            return own
        if given := given_folder(self._name):
            return given
        import huggingface_hub

        def fetch(file: str) -> str:
            # A copy in the cache needs no request, since the checksum vouches for it.
            cached = huggingface_hub.try_to_load_from_cache(self._name, file)
            return (
                cached
                if isinstance(cached, str)
                else huggingface_hub.hf_hub_download(self._name, file)
            )

        try:
            return Path([*map(fetch, ENCODER_FILES)][-1]).parent
        except (OSError, ValueError) as error:
            raise EncoderUnavailable(
                f"{self._name}: could not fetch it from Hugging Face ({type(error).__name__}). "
                f"Offline, put {', '.join(ENCODER_FILES)} in a folder {Path(self._name).name} "
                "under $SRL_TC_ENCODERS"
            ) from None
