"""An exported labeler: a zip file of ONNX graphs and JSON, which holds no code.

| Member | What it is |
| --- | --- |
| `labeler.json` | The format version, the roles, and the settings of the decoder and tokenizer |
| `tokenizer.json`, `lexicon.json` | The sources of `WordPieces` and of the `Lexicon` |
| `words.onnx`, `roles.onnx`, `senses.onnx` | The network's stages |
"""

import json
import logging
import zipfile
from pathlib import Path

from srl_tc.files.errors import InputError
from srl_tc.files.storage import cache_directory, drop_old_files, written_whole
from srl_tc.jobs.code_version import code_digest
from srl_tc.jobs.streams import paused_collector
from srl_tc.labeler.decoding import TagSet
from srl_tc.labeler.described_lexicon import DescribedLexicon
from srl_tc.labeler.engine import OnePassEngine
from srl_tc.labeler.lexicon import FormLexicon, Lexicon
from srl_tc.labeler.pipeline import STAGES, Runner
from srl_tc.labeler.wordpieces import WordPieces

logger = logging.getLogger(__name__)

# Each member's name and contents.
Export = dict[str, bytes]

EXPORT_VERSION = 1
SETTINGS = "labeler.json"
_LEXICONS = {lexicon.name: lexicon for lexicon in (FormLexicon, DescribedLexicon)}
_CACHE_BYTES = 2**30


class ExportedEngine(OnePassEngine):
    """Runs an export in ONNX Runtime, on the CPU."""

    def __init__(self, export: Export) -> None:
        settings = json.loads(export[SETTINGS])
        if settings["format_version"] > EXPORT_VERSION:
            raise InputError("this export is from a later release; upgrade allennlp_srl_tc")
        with paused_collector():
            lexicon = _LEXICONS[settings["lexicon"]](export["lexicon.json"])
        wordpieces = WordPieces(export["tokenizer.json"].decode(), *settings["wordpieces"])
        tag_set = TagSet(settings["roles"], settings["min_confidence"], settings["calibration"])
        super().__init__(wordpieces, lexicon, tag_set)
        self._graphs = [export[f"{stage}.onnx"] for stage in STAGES]

    def _stages(self, device: str) -> list[Runner]:
        return [*map(onnx_runner, self._graphs)]


def describe_engine(wordpieces: WordPieces, lexicon: Lexicon, tag_set: TagSet) -> Export:
    """The members of an export other than its graphs."""
    settings = {
        "format_version": EXPORT_VERSION,
        "lexicon": lexicon.name,
        "wordpieces": wordpieces.options,
        "roles": tag_set.roles,
        "min_confidence": tag_set.min_confidence,
        "calibration": tag_set.calibration,
    }
    return {
        SETTINGS: json.dumps(settings).encode(),
        "tokenizer.json": wordpieces.tokenizer_json.encode(),
        "lexicon.json": lexicon.source,
    }


def onnx_runner(graph: bytes) -> Runner:
    """Runs on the calling thread, so callers use a thread for each core."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_mem_pattern = False  # It would keep a plan for every input shape ever seen.
    options.log_severity_level = 3  # It would warn of each constant that it leaves unused.
    session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    # The graph lacks any input that the module ignores.
    used = {entry.name: int(entry.name.removeprefix("input")) for entry in session.get_inputs()}
    return lambda *arrays: session.run(None, {name: arrays[n] for name, n in used.items()})


def is_export(path: Path) -> bool:
    """An archive of AllenNLP is a tar file, and never a zip."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def read_export(file: Path) -> Export:
    with zipfile.ZipFile(file) as members:
        return {name: members.read(name) for name in members.namelist()}


def write_export(export: Export, file: Path, compression: int = zipfile.ZIP_STORED) -> None:
    with written_whole(file) as scratch, zipfile.ZipFile(scratch, "w") as members:
        for name, contents in export.items():
            members.writestr(zipfile.ZipInfo(name), contents, compression)


def cached_export(key: str) -> Export | None:
    """What `cache_export` kept under this key with this code, unless it is missing or damaged."""
    try:
        return read_export(_cache_file(key))
    except (OSError, EOFError, zipfile.BadZipFile):
        return None


def cache_export(key: str, export: Export) -> Export:
    file = _cache_file(key)
    try:
        drop_old_files(file.parent.glob("[!.]*"), _CACHE_BYTES)
        write_export(export, file)
    except OSError as error:
        logger.warning("The exported labeler is not cached: %s", error)
    return export


def _cache_file(key: str) -> Path:
    return cache_directory() / "graphs" / f"{key}-{code_digest()}.zip"
