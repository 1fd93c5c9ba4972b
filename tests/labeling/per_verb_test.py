import pytest
import spacy
from allennlp.common import Params
from allennlp.data import DatasetReader

from allennlp_srl_tc import Labeler
from srl_tc.frames.frame import tags_to_spans
from tests import CONFIGS, CONLL, FIXTURES, ROOT, train
from tests.elmo import write_tiny_elmo

pytestmark = pytest.mark.skipif(
    not spacy.util.is_package("en_core_web_sm"), reason="needs spaCy's en_core_web_sm"
)


@pytest.fixture(scope="module")
def stock_bert(tmp_path_factory, tiny_bert):
    overrides = {
        "train_data_path": str(CONLL.parent),
        "dataset_reader.bert_model_name": str(tiny_bert),
        "model.bert_model": str(tiny_bert),
        "data_loader": {"batch_size": 16, "batches_per_epoch": 200},
        "trainer": {"optimizer": {"type": "adam", "lr": 0.005}, "num_epochs": 1},
    }
    config = ROOT / "benchmarks" / "stock_srl_bert.jsonnet"
    return train(config, tmp_path_factory.mktemp("srl_bert"), overrides)


def test_srl_bert_gives_what_it_learned(stock_bert):
    [record] = Labeler.load(stock_bert).label(["The fence was painted by Ida."])
    assert [(verb["kind"], verb["lemma"], verb["sense"]) for verb in record["verbs"]] == [
        ("auxiliary", "be", None),
        ("verb", "paint", None),
    ]
    assert (
        record["verbs"][1]["description"] == "[ARG1: The fence] was [V: painted] [ARG0: by Ida] ."
    )


def test_srl_bert_takes_blank_tokens_and_more_pieces_than_bert_does(stock_bert):
    tokens = ["", "\u200b", *["qqqqqqqq"] * 300, "sang"]
    [record] = Labeler.load(stock_bert).label([{"tokens": tokens, "predicates": [0, 302]}])
    assert [verb["tags"].index("B-V") for verb in record["verbs"]] == [0, 302]


def test_the_papers_labeler_trains_and_tags_a_data_set(tmp_path):
    embedder = "model.text_field_embedder.token_embedders.elmo"
    overrides = {
        "train_data_path": str(CONLL.parent),
        "validation_data_path": str(CONLL.parent),
        "model.encoder.input_size": write_tiny_elmo(tmp_path) + 100,
        "model.encoder.hidden_size": 8,
        f"{embedder}.options_file": str(tmp_path / "options.json"),
        f"{embedder}.weight_file": str(tmp_path / "weights.hdf5"),
        "trainer.num_epochs": 1,
    }
    archive = train(CONFIGS / "srl" / "paper.jsonnet", tmp_path / "run", overrides)
    reader = DatasetReader.from_params(Params({"type": "srl_snli", "labeler": str(archive)}))
    for instance in reader.read(FIXTURES / "snli" / "dev.jsonl"):
        spans = tags_to_spans([token.srl_tag for token in instance["premise"]])
        assert [role for role, _, _ in spans].count("V") == 1
