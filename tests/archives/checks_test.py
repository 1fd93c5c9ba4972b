import io
import json
import tarfile

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader

from allennlp_srl_tc import InputError, Labeler, PropBankReader
from allennlp_srl_tc.archives.checks import opened_archive
from allennlp_srl_tc.events.coreference import ArchiveCoreference
from allennlp_srl_tc.fes.model import load_fes_lm


def write_archive(path, reader, other="weights.th"):
    config = {"dataset_reader": reader, "model": {"type": "srl_labeler"}}
    with tarfile.open(path, "w:gz") as archive:
        for name, contents in ("config.json", json.dumps(config).encode()), (other, b""):
            member = tarfile.TarInfo(name)
            member.size = len(contents)
            archive.addfile(member, io.BytesIO(contents))
    return path


@pytest.mark.parametrize("load", [Labeler.load, load_fes_lm, ArchiveCoreference])
def test_an_archive_neither_calls_a_function_nor_writes_elsewhere(tmp_path, load):
    outside = tmp_path / "outside"
    cases = {
        "would call os.mkdir": ({"type": "os.mkdir", "path": str(outside)},),
        "would call tempfile.mkdtemp": ({"type": "srl_snli", "tokenizer": "tempfile.mkdtemp"},),
        "sets serialization_dir": ({"type": "srl_snli", "serialization_dir": str(outside)},),
        "not a model archive": ({"type": "propbank"}, "../" * 20 + str(outside)),
    }
    for message, parts in cases.items():
        with pytest.raises(InputError, match=message):
            load(write_archive(tmp_path / "model.tar.gz", *parts))
        assert not outside.exists()


def test_a_component_in_use_may_be_named_in_full(tmp_path):
    reader = {"type": "allennlp_srl_tc.PropBankReader"}
    with opened_archive(write_archive(tmp_path / "model.tar.gz", reader)):
        assert isinstance(DatasetReader.from_params(Params(reader)), PropBankReader)
