import numpy
import pytest
import torch

from allennlp_srl_tc.runtime.runners import onnx_runner


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.big = torch.nn.Linear(64, 48)

    def forward(self, rows):
        return (self.big(rows),)


@pytest.fixture
def network(tmp_path, monkeypatch):
    monkeypatch.setenv("SRL_TC_CACHE", str(tmp_path / "cache"))
    torch.manual_seed(0)
    return Network().eval()


def run(network, rows):
    return onnx_runner(network, [torch.ones(2, 3, 64)], "big")(rows.numpy())[0]


def test_int8_is_close_to_float_whatever_the_scale_of_other_rows(network):
    rows = torch.randn(1, 4, 64) * torch.tensor([1.0, 1000.0, 0.001, 0.0]).view(1, 4, 1)
    together = run(network, rows)
    errors = numpy.abs(together - network(rows)[0].detach().numpy()).max(axis=2)[0]
    assert 1e-4 < errors[0] < 0.03 and errors[1] < 30 and errors[2] < 3e-5 and errors[3] == 0
    assert (run(network, rows[:, :1]) == together[:, :1]).all()


def test_other_weights_get_another_graph(network):
    rows = torch.randn(1, 2, 64)
    before = run(network, rows)
    network.big.bias.data += 1
    numpy.testing.assert_allclose(run(network, rows), before + 1, atol=1e-5)


def test_a_damaged_or_unwritable_cache_changes_nothing(network, tmp_path, monkeypatch):
    rows = torch.randn(1, 2, 64)
    expected = run(network, rows)
    [graph] = (tmp_path / "cache").rglob("*.onnx")
    graph.write_bytes(graph.read_bytes()[:100])
    assert (run(network, rows) == expected).all()
    monkeypatch.setenv("SRL_TC_CACHE", str(graph))  # A file, so nothing can be made inside it.
    assert (run(network, rows) == expected).all()


def test_old_graphs_make_room_for_new_ones(network, tmp_path, monkeypatch):
    monkeypatch.setattr("allennlp_srl_tc.runtime.runners._CACHE_BYTES", 0)
    for _ in range(2):
        network.big.bias.data += 1
        run(network, torch.ones(1, 2, 64))
    assert len([*(tmp_path / "cache").rglob("*.onnx")]) == 1
