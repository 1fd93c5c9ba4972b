import pytest
import torch
from allennlp.common.checks import ConfigurationError

from allennlp_srl_tc.archives.carried import carried_folder
from allennlp_srl_tc.archives.small_weights import expand_weights, shrink_weights
from allennlp_srl_tc.layers.devices import resolve_device
from srl_tc.files.errors import InputError


def test_an_archive_of_a_later_format_is_refused(tmp_path):
    (carried_folder(tmp_path) / "format.json").write_text('{"format_version": 99}')
    with pytest.raises(ConfigurationError, match="format version 99"):
        carried_folder(tmp_path)


def test_shrunk_weights_expand_to_nearly_the_same():
    torch.manual_seed(0)
    state = {"transformer.embeddings.weight": torch.randn(2000, 600), "bias": torch.randn(5)}
    shrunk = shrink_weights(state)
    assert shrunk["transformer.embeddings.weight"].dtype == torch.int8
    torch.testing.assert_close(expand_weights(shrunk), state, atol=0.025, rtol=0, check_dtype=False)


@pytest.mark.parametrize("device", ["gpu", "cuda:63", 63])
def test_an_unknown_or_absent_device_is_refused(device):
    with pytest.raises((ConfigurationError, InputError), match=str(device)):
        resolve_device(device)
