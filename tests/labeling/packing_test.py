import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

from allennlp_srl_tc.labeling.packing import PACKABLE_MODELS, run_packed


@pytest.mark.parametrize("model_type", PACKABLE_MODELS)
@settings(max_examples=15)
@given(lengths=st.lists(st.integers(1, 200), min_size=1, max_size=20))
def test_packing_gives_the_padded_result(model_type, lengths):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    config = transformers.AutoConfig.for_model(
        model_type, vocab_size=30, num_hidden_layers=2, initializer_range=0.5, **sizes
    )
    transformer = transformers.AutoModel.from_config(config).eval()
    mask = torch.arange(max(lengths)) < torch.tensor(lengths).unsqueeze(1)
    ids = torch.randint(2, 30, mask.shape) * mask
    padded = transformer(input_ids=ids, attention_mask=mask.long())[0]
    assert torch.allclose(run_packed(transformer, ids, mask)[mask], padded[mask], atol=1e-4)
