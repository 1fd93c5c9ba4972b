import json
import shutil

import pytest
import torch

from allennlp_srl_tc import DiscourseSensesReader, InputError
from allennlp_srl_tc.discourse.relations import read_relations, relation_of
from allennlp_srl_tc.fes.indexing import index_events
from tests import (
    CONFIGS,
    FIXTURES,
    load_predictor,
    metrics_of,
    read_json_lines,
    train,
    write_json_lines,
)

RELS, CONLL16 = FIXTURES / "discourse" / "invented.rels", FIXTURES / "discourse" / "conll16"


def trained(folder, data, **reader):
    changes = dict.fromkeys(["train_data_path", "validation_data_path"], str(data))
    changes |= {"vocabulary.min_count": {}} | {f"dataset_reader.{k}": v for k, v in reader.items()}
    return train(CONFIGS / "discourse" / "senses.jsonnet", folder, changes)


def test_rels_are_read_without_quoting_and_their_connectives_are_found():
    relations = [relation_of(record) for _, _, record in read_relations(RELS.parent)]
    assert relations[5].first[0] == '"' and "<*>" not in relations[3].second
    features = [[token.text for token in i["names"]] for i in DiscourseSensesReader().read(RELS)]
    for own, connective in zip(features, ["so", "because", "but", "and"], strict=False):
        assert f"explicit: connective {connective}" in own


def test_positions_written_as_text_are_compared_as_numbers():
    def argument(text, token):
        return {"RawText": text, "TokenList": [["0", "0", token, "0", "0"]]}

    record = {"Arg1": argument("early", "9"), "Arg2": argument("late", "10"), "Connective": {}}
    assert relation_of(record).first == ("early",)


def test_nothing_that_gives_the_sense_away_is_a_feature():
    for _, _, record in read_relations(RELS):
        assert relation_of(record | {"label": "x", "orig_label": "y"}) == relation_of(record)
    for _, _, record in read_relations(CONLL16):
        blind = record | {"Sense": [], "Type": ""}
        if record["Type"] != "Explicit":
            blind["Connective"] = {"RawText": "", "TokenList": []}
        assert relation_of(blind) == relation_of(record)


def test_the_shared_tasks_rules_and_format(run, tmp_path, caplog):
    assert len(list(DiscourseSensesReader().read(CONLL16))) == 3
    assert "left out 1 relations" in caplog.text
    archive = trained(tmp_path / "run", CONLL16)
    records = read_json_lines(CONLL16 / "relations.json")
    records[0]["Sense"] = ["Comparison.Contrast"]  # Never seen in training.
    records[2]["Sense"] = ["Expansion.Conjunction", "EntRel"]
    file = write_json_lines(tmp_path / "relations.json", records)
    run("evaluate", archive, file, "--output-file", tmp_path / "scores")
    scores = json.loads((tmp_path / "scores").read_text())
    found = [scores[f"{kind}accuracy"] for kind in ("explicit_", "implicit_", "")]
    assert found == pytest.approx([0, 1, 2 / 3])

    run(
        "predict", archive, CONLL16, "--predictor=conll16_senses", "--output-file", tmp_path / "out"
    )
    lines = read_json_lines(tmp_path / "out")
    assert len(lines) == 4 and lines[0] == {
        "ID": 0,
        "DocID": "invented",
        "Type": "Explicit",
        "Sense": ["Contingency.Cause.Reason"],
        "Arg1": {"TokenList": [5, 6]},
        "Arg2": {"TokenList": [1, 2, 3]},
        "Connective": {"TokenList": [0]},
    }
    with pytest.raises(InputError, match="would overwrite the input"):
        run("predict", archive, tmp_path, "--output-file", file)


def test_the_archive_carries_its_fes_lm(tmp_path, fes_lm):
    own = shutil.copy(fes_lm, tmp_path / "fes.tar.gz")
    archive = trained(tmp_path / "run", RELS, fes_lm=str(own))
    own.unlink()
    assert metrics_of(archive)["best_validation_accuracy"] == 1
    predictor = load_predictor(archive)
    assert (
        predictor.predict("Leo cooks,", "but Omar paints.", "but")["label"] == "comparison.contrast"
    )

    def features(first):
        instance = predictor._dataset_reader.text_to_instance(first, "She hit a tree.")
        return dict(
            zip(map(str, instance["names"]), instance["values"].tensor.tolist(), strict=True)
        )

    # In the fixture's stories the tree follows the drive, and "then" follows the tree.
    drive, ratio, then = features("Pia drove to work."), "second's log ratio", "dis:then"
    for name, likely, unlikely in (
        (ratio, drive, features("Pia wanted a cake.")),
        (then, features("Pia drove to work and hit a tree."), drive),
    ):
        assert likely[f"implicit: {name}"] > unlikely[f"implicit: {name}"]


@torch.no_grad()
def test_marker_ratios_differ_as_the_markers_probabilities_do(fes_lm):
    predictor = load_predictor(fes_lm)
    network = predictor._model.network
    found = predictor._dataset_reader.extractor.events(["Pia hit a tree.", ""])
    histories = [index_events(events, predictor._model.vocab) for events in found]
    names, ratios = network.marker_log_ratios(histories)
    key = network.space.keys(network.space.names.index("dis:then"), 0)
    one, other = (network.next_log_probabilities(history)[key] for history in histories)
    torch.testing.assert_close(-ratios[:, names.index("dis:then")].diff()[0], one - other)
