import csv
import json
import shutil
import subprocess

import numpy
import pytest
import scipy.stats

from allennlp_srl_tc import InputError
from allennlp_srl_tc.experiments.inputs import check_inputs
from allennlp_srl_tc.experiments.plan import Plan, Variant, read_plan
from allennlp_srl_tc.experiments.report import write_report
from allennlp_srl_tc.experiments.scoring import Scores, score
from allennlp_srl_tc.experiments.statistics import difference, mcnemar, mean_of
from tests import CONFIGS, ESIM, FIXTURES, train, write_json_lines


def scores(values):
    blocks = [{"accuracy": float(value)} for value in values]
    return Scores({"accuracy": float(numpy.mean(values))}, blocks, [1] * len(values))


def test_mcnemars_test_counts_the_examples_that_just_one_model_gets_right():
    def run(outcomes):
        return [scores([0])._replace(outcomes={"accuracy": outcomes})]

    better, worse = run([1] * 5 + [1, 0, 0.5, None]), run([0] * 5 + [1, 0, 0, None])
    assert mcnemar(better, worse, "accuracy") == pytest.approx(2 / 2**5)
    assert mcnemar(better * 2, worse + better, "accuracy") == 1
    assert mcnemar(better, [scores([0])], "accuracy") is None


@pytest.mark.parametrize("file", sorted((CONFIGS / "experiments").iterdir()), ids=lambda p: p.stem)
def test_each_experiments_variants_differ(file, monkeypatch):
    monkeypatch.setenv("FES_RUNS", "runs")
    configs = [json.dumps(variant.config) for variant in read_plan(file).variants]
    assert len(set(configs)) == len(configs) > 1


def test_one_seed_gives_the_paired_t_test_over_examples():
    random = numpy.random.default_rng(0)
    baseline = random.random(200)
    other = baseline + random.normal(0.012, 0.1, 200)
    found, expected = (
        difference([scores(other)], [scores(baseline)], "accuracy"),
        scipy.stats.ttest_rel(other, baseline),
    )
    assert found.p_value == pytest.approx(expected.pvalue, abs=0.02)
    assert (found.low, found.high) == pytest.approx(expected.confidence_interval(), abs=1e-3)


def test_seeds_that_disagree_widen_the_interval_as_students_t_does():
    values = [0.70, 0.74, 0.71]
    found = mean_of([scores([value] * 50) for value in values], "accuracy")
    expected = scipy.stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, abs=5e-3)
    assert difference([scores([1] * 5)], [scores([1] * 5)], "accuracy").p_value == 1


def test_names_stay_text_in_every_report(tmp_path):
    names = ["=1+1", "<b>a|b</b> $\\nonsense$\x1b"]
    plan = Plan("", [Variant(name, {}, None) for name in names], [1], ["accuracy"], "")
    runs = dict(zip(names, ([scores([1, 0, 1, 0])], [scores([1, 1, 1, 0])]), strict=True))
    markdown = write_report(plan, runs, tmp_path)
    assert "| \\<b\\>a\\|b\\</b\\> " in markdown and "| 50.0% |" in markdown
    rows = list(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert [row["variant"] for row in rows] == ["'=1+1", names[1][:-1] + "\\x1b"]
    assert "\x1b" not in markdown
    assert (rows[1]["difference"], rows[1]["relative_error_reduction"]) == ("0.25", "0.5")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{ config: {}, variants: [{ name: 'A b' }, { name: 'a-B' }] }", "names differ"),
        ("{ config: {}, variants: [{ name: 'a' }], seeds: [1, 1] }", "different whole numbers"),
        ("{ variants: [{ name: 'a' }] }", "config"),
    ],
)
def test_a_faulty_plan_is_refused(tmp_path, content, message):
    (tmp_path / "plan.jsonnet").write_text(content)
    with pytest.raises(InputError, match=message):
        read_plan(tmp_path / "plan.jsonnet")


@pytest.mark.slow
def test_an_interrupted_experiment_repeats_no_finished_run(run, tmp_path, monkeypatch):
    plan, folder = tmp_path / "plan.jsonnet", tmp_path / "runs"
    variants = "[{ name: 'none', changes: { srl:: false } }, { name: 'roles', x: 5 }]"
    plan.write_text(
        f"{{ config: import {json.dumps(str(ESIM))}, seeds: [7], variants: {variants} }}"
    )
    jobs, start = [], subprocess.run

    def interrupt_the_second(command, **options):
        jobs.append(command)
        result = start(command, **options)
        if len(jobs) == 2:
            raise KeyboardInterrupt
        return result

    monkeypatch.setattr(subprocess, "run", interrupt_the_second)
    command = ["srl-experiment", plan, "-s", folder, "-o", '{"trainer.num_epochs": 2}']
    with pytest.raises(KeyboardInterrupt):
        run(*command)
    run(*command)
    assert ["--recover" in job for job in jobs] == [False, False, True]
    rows = list(csv.DictReader((folder / "results.csv").read_text().splitlines()))
    for row in rows:
        metrics = json.loads((folder / row["variant"] / "seed-7" / "metrics.json").read_text())
        assert float(row["mean"]) == metrics["best_validation_accuracy"]
    assert len(rows) == 2 and (folder / "accuracy.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(SystemExit, match="a run of another config"):
        run(*command[:-2])


def test_the_interval_of_a_perplexity_is_that_of_a_geometric_mean():
    entropies = numpy.random.default_rng(0).normal(6, 1.5, 2000)
    blocks = [{"perplexity": value} for value in numpy.exp(entropies)]
    run = Scores({"perplexity": numpy.exp(entropies.mean())}, blocks, [1] * len(blocks))
    expected = numpy.exp(scipy.stats.ttest_1samp(entropies, 0).confidence_interval())
    assert mean_of([run], "perplexity")[1:3] == pytest.approx(expected, rel=0.01)


def test_edited_evaluation_or_validation_data_is_scored_anew(tmp_path):
    data = shutil.copy(FIXTURES / "snli" / "dev.jsonl", tmp_path)
    changes = {"trainer.num_epochs": 1, "validation_data_path": data}
    run = train(ESIM, tmp_path / "run", changes).parent
    pair = {"premise": "Ida sang.", "hypothesis": "Leo ran."}
    for path in (data, None):
        accuracies = []
        for label in ("entailment", "neutral", "contradiction"):
            write_json_lines(tmp_path / "dev.jsonl", [pair | {"label": label}])
            accuracies.append(score(run, path).whole["accuracy"])
        assert sorted(accuracies) == [0, 0, 1]


def test_a_run_on_other_training_data_is_refused(tmp_path):
    (tmp_path / "train_1.txt").write_text("a")
    config, run = {"train_data_path": str(tmp_path / "train_*.txt")}, tmp_path / "seed-1"
    check_inputs(config, run)
    run.mkdir()
    (run / "finished").touch()
    check_inputs(config, run)
    (tmp_path / "train_1.txt").write_text("ab")
    with pytest.raises(InputError, match="train_data_path had other contents"):
        check_inputs(config, run)
