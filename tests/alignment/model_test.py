import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.modules import Embedding
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder

from allennlp_srl_tc import WordAlignment
from allennlp_srl_tc.layers.pair_embedding import embed_pair
from benchmarks import role_probe
from tests import ESIM, load_predictor, train, write_config


@pytest.mark.parametrize("roles, lowest, highest", [("true", 0.85, 1), ("false", 0.4, 0.65)])
def test_roles_teach_who_did_what_among_new_words(tmp_path, roles, lowest, highest):
    changes = f"""{{
        srl:: {roles}, align:: true, max_frames:: 3, batch_size:: 16,
        dataset_reader+: {{ swapped_pairs: 500 }}, validation_data_path: null,
        trainer+: {{ num_epochs: 4 }},
    }}"""
    predictor = load_predictor(train(write_config(tmp_path, ESIM, changes), tmp_path / "run"))
    pairs = role_probe.pairs("dev")[:200]
    answers = predictor.predict_batch_json(pairs)
    right = [answer["label"] == pair["label"] for answer, pair in zip(answers, pairs, strict=True)]
    assert lowest <= sum(right) / len(right) <= highest


def test_misuse_is_explained():
    embedder = BasicTextFieldEmbedder({"glove": Embedding(3, 5), "alignment": WordAlignment(3)})
    ids = torch.ones(1, 2, dtype=torch.long)
    text = {"glove": {"tokens": ids}, "alignment": {"keys": ids.unsqueeze(2)}}
    with pytest.raises(ConfigurationError, match="needs two texts"):
        embedder(text)
    with pytest.raises(ConfigurationError, match=r"words among \['glove'"):
        embed_pair(embedder, text, text)
    with pytest.raises(ConfigurationError, match="output_dim above 6"):
        WordAlignment(3, output_dim=6)
