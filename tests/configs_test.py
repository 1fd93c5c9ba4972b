import json
import shutil
import tarfile

import pytest
from allennlp.common import Params

from allennlp_srl_tc.compatibility.versions import OLD_TORCH
from allennlp_srl_tc.layers import precision
from tests import CONFIGS, FIXTURES, load_predictor, train, write_config
from tests.elmo import write_tiny_elmo

TEXTS = ["Ida painted the fence yesterday.", "Who painted it?", "Leo sang. " * 9 + "Ida left."]
TASKS = {
    "snli": ("dev.jsonl", ("premise", "hypothesis"), "label_probs"),
    "squad": ("dev.json", ("passage", "question"), "span_start_probs"),
}
FILES = sorted(file for task in TASKS for file in (CONFIGS / task).glob("*.jsonnet"))
IN_BFLOAT16 = [file for file in FILES if file.stem.endswith(("glove", "bert_base", "minilm"))]
ALSO_ALIGNED = ("esim_minilm", "bidaf_elmo")


def train_shrunk(tmp_path, tiny_bert, config, changes=""):
    data = TASKS[config.parent.name][0]
    downloads = tmp_path / "downloads"
    shutil.copytree(tiny_bert, downloads)
    (downloads / "glove.txt").write_text("the 1 2 3\nunseen 3 2 1\n")
    path = json.dumps(str(FIXTURES / config.parent.name / data))
    tiny = f"""{{
        local home = {json.dumps(str(downloads))},
        hidden:: 4, character_filters:: 4,
        glove:: home + '/glove.txt', word_dim:: if super.word_dim != null then 3,
        transformer:: if super.transformer != null then home, transformer_dim:: 32,
        transformer_changes:: {{}},
        elmo_files:: {{
            options_file: home + '/options.json', weight_file: home + '/weights.hdf5'
        }},
        elmo_dim:: {write_tiny_elmo(downloads)},
        train_data_path: {path}, validation_data_path: {path},
        trainer+: {{ num_epochs: 1 }}, {changes}
    }}"""
    archive = train(write_config(tmp_path, config, tiny), tmp_path / "run")
    shutil.rmtree(downloads)
    return archive


@pytest.mark.skipif(OLD_TORCH, reason="It has no mixed precision there")
@pytest.mark.usefixtures("emulated_bfloat16")
@pytest.mark.parametrize("config", IN_BFLOAT16, ids=lambda file: file.stem)
def test_bfloat16_by_default_answers_as_float32_does(tmp_path, tiny_bert, monkeypatch, config):
    _, keys, probabilities = TASKS[config.parent.name]
    record = dict(zip(keys, TEXTS[:2], strict=True))
    predictor = load_predictor(train_shrunk(tmp_path, tiny_bert, config))
    rounded = predictor.predict_json(record)[probabilities]
    monkeypatch.setattr(precision, "has_bfloat16", lambda device: False)
    exact = predictor.predict_json(record)[probabilities]
    assert rounded != exact and rounded == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(
    "config, changes",
    [(file, "") for file in FILES] + [(f, "align:: true") for f in FILES if f.stem in ALSO_ALIGNED],
    ids=lambda value: getattr(value, "stem", value),
)
def test_each_config_trains_to_an_archive_that_stands_alone(tmp_path, tiny_bert, config, changes):
    _, keys, probabilities = TASKS[config.parent.name]
    archive = train_shrunk(tmp_path, tiny_bert, config, f"mixed_precision:: false, {changes}")
    predictor = load_predictor(archive)
    records = [dict(zip(keys, pair, strict=True)) for pair in (TEXTS[:2], TEXTS[:0:-1], TEXTS[1:])]
    together = predictor.predict_batch_json(records)
    for record, answer in zip(records, together, strict=True):
        alone = predictor.predict_json(record)
        assert alone[probabilities] == pytest.approx(answer[probabilities], abs=1e-5)

    kind = config.stem.rpartition("_")[2]
    expected = {"baseline": None, "pos": "VBD", "entities": "O"}.get(kind, "B-V")
    if kind == "entities":
        assert together[0][f"{keys[0]}_tags"][4] == "B-DATE"
    assert together[0].get(f"{keys[0]}_tags", [None] * 2)[1] == expected
    with tarfile.open(archive) as members:
        assert ("labeler-" in " ".join(members.getnames())) == (expected == "B-V")


@pytest.mark.parametrize("changes", ["{ align:: false }", "{ tags:: 'pos' }"])
def test_tags_that_would_not_reach_the_model_are_refused(tmp_path, changes):
    config = write_config(tmp_path, CONFIGS / "snli" / "esim_aligned.jsonnet", changes)
    with pytest.raises(RuntimeError, match="No tag would reach the model"):
        Params.from_file(config)
