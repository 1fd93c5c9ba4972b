import itertools
import json

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from allennlp_srl_tc import InputError, score_squad
from allennlp_srl_tc.reading.attention import BiAttention, SelfAttention
from allennlp_srl_tc.reading.overlap import match_features
from allennlp_srl_tc.reading.spans import best_spans, top_spans
from allennlp_srl_tc.reading.squad import read_questions
from tests import BIDAF, ESIM, FIXTURES, load_predictor, metrics_of, read_json_lines, train

DEV, UNANSWERABLE = FIXTURES / "squad" / "dev.json", FIXTURES / "squad" / "unanswerable.json"


def test_bi_attention_is_the_papers_formula_whatever_the_padding():
    torch.manual_seed(0)
    layer, passage, question = BiAttention(3, 5), torch.randn(1, 4, 3), torch.randn(1, 3, 3)
    found, attention = layer(
        passage, question, torch.arange(4)[None] < 3, torch.arange(3)[None] < 2
    )
    words, asked, weights = passage[0, :3], question[0, :2], layer.similarity.weights.flatten()
    scores = torch.tensor([[weights @ torch.cat([x, y, x * y]) for y in asked] for x in words])
    attended, summary = scores.softmax(1) @ asked, scores.amax(1).softmax(0) @ words
    merged = torch.cat([words, attended, words * attended, words * summary], dim=1)
    torch.testing.assert_close(found[0, :3], layer.projection(merged).relu())
    torch.testing.assert_close(attention[0, :3, :2], scores.softmax(1))


def test_match_features_count_words_stems_sentences_and_neighbours():
    features = match_features(
        "Ida painted it . We all ran to the boat".split(), ["the", "Boat", "paints"]
    )
    assert features.T.tolist() == [
        [0, 0, 0, 0, 0, 0, 0, 0, 1, 1],
        [0, 1, 0, 0, 0, 0, 0, 0, 0, 1],
        [0.5] * 10,
        [0.5, 0.5, 0.5, 0.5, 1, 1, 1, 0.5, 0.5, 0.5],
    ]


@pytest.fixture(scope="module")
def bidaf(tmp_path_factory):
    return train(BIDAF, tmp_path_factory.mktemp("bidaf"))


@given(st.integers(1, 9), st.integers(1, 11), st.integers(0, 99))
def test_the_best_span_is_that_of_brute_force(length, limit, seed):
    starts, ends = torch.randn(2, 1, length, generator=torch.Generator().manual_seed(seed))
    spans = [(i, j) for i in range(length) for j in range(i, min(i + limit, length))]
    expected = max(spans, key=lambda span: starts[0, span[0]] + ends[0, span[1]])
    assert tuple(best_spans(starts, ends, limit)[1][0].tolist()) == expected
    ranked = sorted(spans, key=lambda span: -(starts[0, span[0]] + ends[0, span[1]]))[:4]
    assert [*map(tuple, top_spans(starts, ends, limit, 4)[1][0].tolist())][: len(ranked)] == ranked


@pytest.mark.parametrize("reach", [3, 1000])
def test_self_attention_in_blocks_is_the_plain_formula(reach):
    torch.manual_seed(0)
    layer, states = SelfAttention(3, 2, reach), torch.randn(2, 300, 3)
    lengths = [300, 258]
    found = layer(states, torch.arange(300) < torch.tensor(lengths)[:, None])
    for row, word in itertools.product(range(2), (0, 255, 257)):
        own = states[row, word]
        others = states[row, [n for n in range(lengths[row]) if 0 < abs(n - word) <= reach]]
        pairs = torch.cat([own.expand_as(others), others, own * others], dim=1)
        attended = (pairs @ layer.similarity.weights.flatten()).softmax(dim=0) @ others
        expected = layer.projection(torch.cat([own, attended, own * attended])).relu()
        torch.testing.assert_close(found[row, word], expected)


def test_scores_follow_squads_rules(tmp_path):
    golds = {"a": ["The red boat", "boat"], "b": ["two old lamps"], "c": [], "d": [], "e": []}
    entries = [{"id": key, "answers": [{"text": t} for t in texts]} for key, texts in golds.items()]
    (tmp_path / "dev.json").write_text(json.dumps({"data": [{"paragraphs": [{"qas": entries}]}]}))
    scores = score_squad(tmp_path / "dev.json", {"a": "red boat!", "b": "lamps", "c": "", "d": "x"})
    assert scores == pytest.approx({"em": 40, "f1": 50, "questions": 5, "missing": 1})


def test_an_answer_has_offsets_and_a_probability(bidaf):
    passage = "  Zoë\u200b lives in\nLima.  Omar bought two  lamps."
    answer = load_predictor(bidaf).predict("What did Omar buy?", passage)
    assert answer["best_span_str"] == "two  lamps" == passage[slice(*answer["best_span_offsets"])]
    first, last = answer["best_span"]
    expected = answer["span_start_probs"][first] * answer["span_end_probs"][last]
    assert answer["best_span_probability"] == pytest.approx(expected, rel=1e-4)


def test_the_answer_may_stand_at_the_end_of_a_long_passage(bidaf):
    passage = "Leo lives in Oslo. " * 600 + "Omar bought a kettle."
    answer = load_predictor(bidaf).predict("What did Omar buy?", passage)
    assert answer["best_span_str"].removeprefix("a ") == "kettle"  # SQuAD ignores articles.


def test_only_a_model_that_trained_on_unanswerable_questions_abstains(bidaf, tmp_path):
    data = dict.fromkeys(["train_data_path", "validation_data_path"], str(UNANSWERABLE))
    abstaining = train(BIDAF, tmp_path, data)
    assert metrics_of(abstaining)["best_validation_em"] > 0.9
    asked = ("Why did Leo laugh?", "Leo lives in Oslo. Ida bought a kettle.")
    answer = load_predictor(abstaining).predict(*asked)
    assert (answer["best_span_str"], answer["best_span"]) == ("", [-1, -1])
    record = {"question": asked[0], "passage": asked[1], "top": 3}
    nothing, *others = load_predictor(abstaining).predict_json(record)["answers"]
    assert nothing["text"] == "" and all(other["text"] for other in others) and len(others) == 2
    assert nothing["probability"] == pytest.approx(answer["best_span_probability"], abs=1e-4)
    predictor = load_predictor(bidaf)
    predictor._model._no_answer_scores[-1].bias.data += 100
    assert predictor.predict(*asked)["best_span_str"]


def test_predict_writes_lines_or_the_official_object(run, bidaf, tmp_path):
    lines, official = tmp_path / "lines", tmp_path / "official"
    run("predict", bidaf, DEV, "--output-file", lines, "--silent")
    run("predict", bidaf, DEV, "--output-file", official, "--predictor", "squad_official")
    answers = json.loads(official.read_text())
    assert answers == {line["id"]: line["best_span_str"] for line in read_json_lines(lines)}
    expected = 100 * metrics_of(bidaf)["best_validation_f1"]
    assert score_squad(DEV, answers)["f1"] == pytest.approx(expected) and expected > 90


def test_an_empty_question_is_refused_with_its_id(bidaf):
    with pytest.raises(InputError, match="question q7: expected the question to be a text"):
        load_predictor(bidaf).predict_json({"id": "q7", "question": "", "passage": "Ida left."})


@pytest.mark.parametrize(("config", "metric"), [(BIDAF, "f1"), (ESIM, "accuracy")])
def test_mixed_precision_learns_too(tmp_path, emulated_bfloat16, config, metric):
    archive = train(config, tmp_path, {"model.mixed_precision": True})
    assert metrics_of(archive)[f"training_{metric}"] > 0.9
    predictor, seen = load_predictor(archive), set()
    for module in predictor._model.modules():
        if isinstance(module, torch.nn.Linear):
            module.register_forward_hook(lambda module, inputs, output: seen.add(output.dtype))
    json.dumps(predictor.predict("Who left?", "Ida left."))
    assert seen == {torch.bfloat16}


def test_top_answers_start_with_the_best_and_stop_where_the_spans_do(bidaf):
    record = {"question": "Who sang?", "passage": "Ida sang.", "top": 10}
    answer = load_predictor(bidaf).predict_json(record)
    probabilities = [entry["probability"] for entry in answer["answers"]]
    assert len(probabilities) == 6 and probabilities == sorted(probabilities, reverse=True)
    assert answer["answers"][0]["text"] == answer["best_span_str"]
    assert probabilities[0] == pytest.approx(answer["best_span_probability"], abs=1e-5)


def test_each_kind_of_question_is_scored_apart(run, bidaf, tmp_path):
    run("evaluate", bidaf, UNANSWERABLE, "--output-file", tmp_path / "metrics")
    metrics = json.loads((tmp_path / "metrics").read_text())
    kinds = [bool(record["answers"]) for _, record in read_questions(UNANSWERABLE)]
    assert metrics["unanswerable_accuracy"] == 0 < metrics["f1"] < metrics["answerable_f1"]
    assert metrics["answerable_f1"] * sum(kinds) == pytest.approx(metrics["f1"] * len(kinds))
    assert "best_validation_answerable_f1" not in metrics_of(bidaf)
