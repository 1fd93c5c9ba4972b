import json
import shutil
import tarfile

import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Token

from allennlp_srl_tc import InputError, Labeler, SrlSnliReader, WordPieceIndexer
from allennlp_srl_tc.alignment.claims import claims_of, frame_matches
from allennlp_srl_tc.archives.packing import pack_ready_model
from allennlp_srl_tc.entailment.rewrites import Pair, balanced, rewritten_pairs
from srl_tc.labeler.pipeline import Query
from tests import CONFIGS, ESIM, FIXTURES, load_predictor, train, write_config

PAIRS = FIXTURES / "snli" / "train.jsonl"


@pytest.fixture(scope="module")
def claims():
    labeler = Labeler.load(device="cpu")

    def of(text):
        words = tuple(text.split())
        return claims_of(words, labeler.frames([Query(words)])[0])

    return of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("If the baker sold the boat , the cook stayed .", "condition condition"),
        ("Even if the baker sold the boat , the cook stayed .", "condition -"),
        ("Because the baker sold the boat , the cook stayed .", "- -"),
        ("The cook claimed that the baker sold the boat .", "- belief"),
        ("The cook did not realize that the baker sold the boat .", "denial -"),
        ("The cook refused to sell the boat .", "- denial"),
        ("The cook managed to sell the boat .", "- -"),
        ("The cook might sell the boat that the baker painted .", "doubt -"),
        ("Perhaps the cook sold the boat .", "doubt"),
        ("The cook sold the boat , or the baker stole it .", "alternative alternative"),
        ("The cook sold a boat or a bike .", "-"),
    ],
)
def test_a_frame_knows_what_encloses_it(claims, text, expected):
    assert " ".join("+".join(own.enclosed_by) or "-" for own in claims(text)) == expected


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("The cook chased the baker .", "The baker was chased by the cook .", True),
        ("The cook chased the baker .", "The baker chased the cook .", False),
        ("The boy met the girl .", "The girl met the boy .", True),
        ("The cook beside the baker laughed .", "The baker laughed .", False),
        ("The cook and the baker laughed .", "The baker laughed .", True),
        ("Ida thinks that the baker laughed .", "The baker laughed .", False),
        ("The baker laughed .", "The baker did not laugh .", False),
        ("The baker did not laugh .", "The baker did not laugh .", True),
        ("The baker laughed .", "Good morning .", False),
    ],
)
def test_the_last_match_says_whether_every_claim_is_asserted(claims, premise, hypothesis, expected):
    assert frame_matches(claims(premise), premise.split(), claims(hypothesis))[-1] is expected


def test_a_sentence_is_rewritten_by_its_frames(claims):
    text = "The cook near the bakers chased them ."
    found = {pair.kind: pair[1:3] for pair in rewritten_pairs(claims(text))}
    assert found["passive"] == ("They were chased by the cook.", "entailment")
    assert found["swapped"] == ("They chased the cook.", "contradiction")
    assert found["nearest noun"] == ("The bakers chased them.", "neutral")
    met = {pair.label for pair in rewritten_pairs(claims("The boy met the girl ."))}
    assert met == {"entailment"}


def test_rare_kinds_are_drawn_as_often_as_common_ones():
    pairs = [Pair(str(n), "", "", "rare" if n < 3 else "common") for n in range(100)]
    assert [pair.kind for pair in balanced(pairs, 8)].count("rare") == 3


def test_a_baseline_trains_on_the_same_pairs_and_validation_on_none_of_them(tmp_path):
    (tmp_path / "prose.txt").write_text("If the cook sold the boat, we won.\n")
    options = {"rewritten_pairs": 40, "rewritten_from": [str(tmp_path / "prose.txt")]}

    def read(reader):
        return [(str(i["hypothesis"].tokens), i["label"].label) for i in reader.read(PAIRS)]

    reader = SrlSnliReader(frame_matches=True, **options)
    assert read(reader) == read(SrlSnliReader(srl=False, **options))
    assert ("[The, cook, sold, the, boat, .]", "neutral") in read(reader)
    assert read(reader.for_evaluation()) == read(SrlSnliReader()) != read(reader)
    with pytest.raises(ConfigurationError, match="rewritten_pairs have SNLI's labels"):
        SrlSnliReader(labels=["yes", "no"], **options)


def test_a_packed_model_holds_no_labeler_and_starts_a_run_that_does_not_need_it(
    tmp_path, tiny_bert
):
    def run(name, more=""):
        changes = f"""{{
            transformer:: {json.dumps(str(tiny_bert))}, transformer_dim:: 32, hidden:: 4,
            train_data_path: {json.dumps(str(PAIRS))}, validation_data_path: null,
            model+: {{ mixed_precision: false }}, {more}
        }}"""
        config = write_config(tmp_path, CONFIGS / "snli" / "esim_robust.jsonnet", changes)
        return train(config, tmp_path / name)

    def answer(archive):
        return load_predictor(archive).predict("Ida saw Leo.", "Leo saw Ida.")["label_probs"]

    expected, ready = answer(run("first")), tmp_path / "ready.tar.gz"
    pack_ready_model(tmp_path / "first", ready)
    with tarfile.open(ready) as members:
        assert not any("labeler" in name for name in members.getnames())
    assert answer(ready) == pytest.approx(expected, abs=0.01)

    start = f"pretrained:: {json.dumps(str(ready))}"
    with pytest.raises(InputError, match="has no .* of shape"):
        run("wider", f"{start}, adapters:: {{ rank: 3, layers: 1 }}")
    second = run("second", f"{start}, trainer+: {{ optimizer: {{ type: 'sgd', lr: 0 }} }}")
    ready.unlink()
    shutil.rmtree(tmp_path / "first")
    torch.testing.assert_close(answer(second), expected, atol=0.01, rtol=0)


def test_a_missing_file_of_vectors_is_found_before_any_labeling(tmp_path, labeled_sentences):
    vectors = {"model.text_field_embedder.token_embedders.tokens.pretrained_file": "no_glove.txt"}
    with pytest.raises(InputError, match="no_glove.txt"):
        train(ESIM, tmp_path, vectors | {"dataset_reader.cache": False})
    assert labeled_sentences == []


def test_words_are_split_without_a_network_by_the_users_copy_of_an_encoder(tiny_bert, monkeypatch):
    monkeypatch.setenv("SRL_TC_ENCODERS", str(tiny_bert.parent))
    named, local = (
        WordPieceIndexer(name).tokens_to_indices([Token("painted")], None)
        for name in (f"nobody/{tiny_bert.name}", str(tiny_bert))
    )
    assert named == local and len(named["piece_ids"]) == 2
