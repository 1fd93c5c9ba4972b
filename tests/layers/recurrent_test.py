import pytest
import torch
from allennlp.modules.seq2seq_encoders import GruSeq2SeqEncoder, LstmSeq2SeqEncoder
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import PaddedGru, PaddedLstm


@pytest.mark.parametrize(
    "kinds", [(LstmSeq2SeqEncoder, PaddedLstm), (GruSeq2SeqEncoder, PaddedGru)]
)
@given(st.lists(st.integers(1, 6), min_size=1, max_size=4), st.integers(1, 2), st.booleans())
def test_outputs_and_gradients_are_those_of_the_packed_encoder(
    kinds, lengths, layers, bidirectional
):
    torch.manual_seed(0)
    packed, padded = (kind(3, 4, layers, bidirectional=bidirectional) for kind in kinds)
    padded.load_state_dict(packed.state_dict())
    inputs = torch.randn(len(lengths), max(lengths) + 1, 3, requires_grad=True)
    mask = torch.arange(inputs.size(1)) < torch.tensor(lengths).unsqueeze(1)
    expected, actual = packed(inputs, mask), padded(inputs, mask)
    torch.testing.assert_close(actual, expected)
    ours = torch.autograd.grad(actual.square().sum(), [inputs, *padded.parameters()])
    theirs = torch.autograd.grad(expected.square().sum(), [inputs, *packed.parameters()])
    torch.testing.assert_close(ours, theirs)
    torch.testing.assert_close(padded.eval()(inputs, mask), expected)
