import subprocess
import sys

import numpy
import pytest
import torch

from allennlp_srl_tc.labeling.export import trace
from srl_tc import InputError, Labeler
from srl_tc.files.paths import DEFAULT_LABELER, local_path
from srl_tc.files.storage import digest
from srl_tc.frames.annotated import read_corpus
from srl_tc.labeler.bundled import BUNDLED_EXPORT, bundled_export
from srl_tc.labeler.exports import cache_export, cached_export, onnx_runner, write_export
from tests import CONLL, FIXTURES, load_predictor

TEXTS = [sentence.words for sentence in read_corpus(CONLL)]


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.big = torch.nn.Linear(64, 48)

    def forward(self, rows):
        return (self.big(rows),)


def test_int8_is_close_to_float_whatever_the_scale_of_other_rows():
    torch.manual_seed(0)
    network = Network().eval()
    run = onnx_runner(trace(network, [torch.ones(2, 3, 64)], network.big, {}))
    rows = torch.randn(1, 4, 64) * torch.tensor([1.0, 1000.0, 0.001, 0.0]).view(1, 4, 1)
    [together] = run(rows.numpy())
    errors = numpy.abs(together - network(rows)[0].detach().numpy()).max(axis=2)[0]
    assert 1e-4 < errors[0] < 0.03 and errors[1] < 30 and errors[2] < 3e-5 and errors[3] == 0
    assert (run(rows[:, :1].numpy())[0] == together[:, :1]).all()


def test_the_shipped_export_gives_the_frames_of_the_archive_beside_it(labeler):
    archive = local_path(DEFAULT_LABELER)
    assert bundled_export(archive, digest([archive])), "run scripts.export_default_labeler"
    assert BUNDLED_EXPORT.stat().st_size < 500_000
    texts = (FIXTURES / "sentences.txt").read_text().splitlines()
    traced_anew = load_predictor(archive).predict_batch_json([{"sentence": text} for text in texts])
    assert traced_anew == labeler.label({"sentence": text} for text in texts)


@pytest.mark.slow
def test_a_trained_labeler_runs_without_pytorch_once_exported_or_loaded(
    run, tmp_path, tiny_labeler
):
    run("srl-export", tiny_labeler, tmp_path / "own.zip")
    expected = Labeler.load(tiny_labeler, "cpu").label(TEXTS)
    script = f"""if True:
        import sys; sys.modules["torch"] = None
        from srl_tc import Labeler
        for name in sys.argv[1:]:
            print(Labeler.load(name, "cpu").label({TEXTS}))
    """
    names = [tmp_path / "own.zip", tiny_labeler]
    output = subprocess.check_output([sys.executable, "-c", script, *names], text=True)
    assert output.splitlines() == [str(expected)] * 2


def test_what_cannot_run_as_an_export_is_named(tmp_path):
    write_export({"notes.txt": b"hello"}, tmp_path / "other.zip")
    with pytest.raises(InputError, match="other.zip: not a model or an exported labeler"):
        Labeler.load(tmp_path / "other.zip")
    with pytest.raises(InputError, match="an export runs on the CPU"):
        Labeler.load(tmp_path / "other.zip", "cuda")
    write_export({"labeler.json": b'{"format_version": 2}'}, tmp_path / "later.zip")
    with pytest.raises(InputError, match="later.zip: this export is from a later release"):
        Labeler.load(tmp_path / "later.zip")


def test_the_cache_of_exports_survives_damage_and_keeps_to_its_limit(tmp_path, monkeypatch):
    monkeypatch.setenv("SRL_TC_CACHE", str(tmp_path))
    monkeypatch.setattr("srl_tc.labeler.exports._CACHE_BYTES", 0)
    for key in "ab":
        cache_export(key, {"graph": key.encode() * 500})
    assert (cached_export("a"), cached_export("b")) == (None, {"graph": b"b" * 500})
    [file] = tmp_path.rglob("*.zip")
    file.write_bytes(file.read_bytes().replace(b"bbbb", b"bbcb", 1))
    assert cached_export("b") is None
    monkeypatch.setenv("SRL_TC_CACHE", str(file))  # A file, so nothing can be made inside it.
    assert cache_export("c", {"graph": b""}) == {"graph": b""}
