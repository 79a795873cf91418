"""Stages 05 and 06 as a whole, checked from the files that they leave."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, roc_auc_score, root_mean_squared_log_error

import netgain
from netgain.base.errors import UserError
from netgain.config.loading import load_study
from netgain.models.seed_model import final_seeds
from netgain.report.document import render_markdown
from netgain.report.results import Results
from netgain.results.analysis import AnalysisResult
from netgain.results.evaluation import EvaluationResult
from netgain.results.network import NetworkSettings
from netgain.results.pipeline import PipelineResult
from netgain.selection import trainers


def test_the_results_follow_from_predictions_csv(finished):
    study = load_study(finished.root / "config.yaml")
    evaluation, analysis = study.load(EvaluationResult), study.load(AnalysisResult)
    saved, table = pd.read_csv(study.folder("05") / "predictions.csv"), pd.read_csv(finished.root / "table.csv")
    split = pd.read_csv(study.folder("00") / "split.csv")
    assert " ".join(saved) == "row actual dummy linear boosting network boosting_1 boosting_2 network_1 network_2"
    assert list(saved.row) == list(split.row[split.part == "test"])
    assert list(saved.actual) == list(table.y[saved.row])

    y = saved.actual == study.load(PipelineResult).task.classes[1]
    seeds = saved.filter(like="network_")
    by_seed = [roc_auc_score(y, seeds[name]) for name in seeds]
    assert evaluation.seed_scores == pytest.approx(by_seed)
    assert evaluation.models["network"].metrics["roc_auc"].std == pytest.approx(np.std(by_seed, ddof=1))
    for name in ("dummy", "linear"):
        assert evaluation.gaps[name].mean == pytest.approx(np.mean(by_seed) - roc_auc_score(y, saved[name]))
    gap, boosting = evaluation.gaps["boosting"], [roc_auc_score(y, saved[f"boosting_{seed}"]) for seed in (1, 2)]
    assert gap.mean == pytest.approx(np.mean(by_seed) - np.mean(boosting))
    assert (gap.seed_error, gap.baseline_seed_error) == pytest.approx((stats.sem(by_seed), stats.sem(boosting)))
    assert gap.high - gap.mean > 1.96 * np.linalg.norm([gap.row_error, gap.seed_error, gap.baseline_seed_error])
    assert evaluation.averages["boosting"].metrics["roc_auc"].mean == pytest.approx(roc_auc_score(y, saved.boosting))
    assert evaluation.models["dummy"].metrics["accuracy"].mean == pytest.approx(1 - y.mean())

    np.testing.assert_allclose(saved.network, seeds.mean(axis=1))
    called = saved.network > evaluation.models["ensemble"].thresholds[0]
    assert analysis.error == pytest.approx(1 - accuracy_score(y, called))
    assert {example.row for example in analysis.examples} <= set(saved.row[called != y])
    assert sorted(one.column for one in analysis.importance) == ["a", "b", "c", "colour"]


@pytest.fixture(scope="module")
def regression(tmp_path_factory, study_at, table_of):
    table = table_of("regression").assign(ward=np.arange(300) // 3, age=np.arange(300) % 60)
    study = study_at(tmp_path_factory.mktemp("regression"), table, data={"drop": ["age"]}, split={"group": "ward"})
    study.configure(goal={"metric": "rmsle"}).netgain("run")
    return study


def test_under_rmsle_every_model_trains_on_log1p(regression):
    results, artifacts = regression.results(), regression.root / "artifacts"
    decision, saved = results["evaluation"]["decision"], pd.read_csv(artifacts / "05_evaluation/predictions.csv")
    assert (decision["objective"]["loss"], decision["objective"]["log_target"]) == ("mse", True)
    assert all(baseline["log_target"] for baseline in decision["baselines"])
    assert results["test"]["linear"]["mean"] == pytest.approx(root_mean_squared_log_error(saved.actual, saved.linear))
    split = pd.read_csv(artifacts / "00_pipeline/split.csv")
    y = pd.read_csv(regression.root / "table.csv").y[split.row[split.part == "train"]]
    assert saved.dummy[0] == pytest.approx(np.expm1(np.log1p(y).mean()))


def test_coverage_is_reported_for_regression_only(regression, finished):
    coverage = regression.results()["evaluation"]["coverage"]
    assert list(coverage) == ["dummy", "linear", "boosting", "network"]
    assert all(0.75 < one["share"] <= 1 for one in coverage.values())
    assert coverage["linear"]["width"] < coverage["dummy"]["width"]
    assert "### Prediction intervals" in regression.report()
    assert finished.results()["evaluation"]["coverage"] == {}


@pytest.mark.parametrize(("share", "is_said"), [(0.9, False), (0.6, True)])
def test_the_report_says_if_the_intervals_of_the_model_to_ship_are_too_narrow(regression, share, is_said):
    stored = regression.results()
    stored["ship"] = stored["evaluation"]["ship"] = "linear"
    stored["evaluation"]["coverage"]["linear"]["share"] = share
    report = render_markdown(Results.model_validate(stored), load_study(regression.root))
    assert ("`netgain predict` uses, are too narrow" in report) == is_said


def test_predict_gives_the_intervals_that_the_report_checked(regression, tmp_path):
    rows = pd.read_csv(regression.root / "artifacts/05_evaluation/predictions.csv").row
    table = pd.read_csv(regression.root / "table.csv").loc[rows]
    regression.netgain("save", tmp_path / "model.netgain")
    model, results = netgain.load(tmp_path / "model.netgain"), regression.results()
    for name, coverage in results["evaluation"]["coverage"].items():
        out = model.predict(table, name, interval=0.9)
        assert table.y.between(out.low, out.high).mean() == coverage["share"]
        assert (out.high - out.low).mean() == pytest.approx(coverage["width"], rel=1e-5)

    regression.netgain("predict", regression.root / "table.csv", "--out", tmp_path / "out.csv", "--interval", 0.5)
    out = pd.read_csv(tmp_path / "out.csv", index_col="row").loc[rows]
    np.testing.assert_allclose(out[["y", "low", "high"]], model.predict(table, interval=0.5), rtol=1e-5)


@pytest.mark.parametrize(
    ("level", "message"),
    [
        *((level, "between 0 and 1") for level in (90, 0.0, 1.0, np.nan, True, "90%")),
        (0.999, "needs 999 .* at most 0.9"),
    ],
)
def test_a_level_that_cannot_be_had_is_refused(regression, level, message):
    with pytest.raises(UserError, match=message):
        netgain.load(regression.root).predict(regression.root / "table.csv", interval=level)


def test_naming_groups_or_an_eda_ranking_retrains_nothing_and_takes_no_look(regression):
    saved, looks = regression.root / "artifacts/05_evaluation/predictions.csv", regression.looks()
    written = saved.stat().st_mtime_ns
    regression.configure(analysis={"groups": ["Colour", "age", "ward"], "eda_ranking": ["age", "C", "colour", "b"]})
    regression.netgain("run")
    assert (saved.stat().st_mtime_ns, regression.looks()) == (written, looks)

    rows = pd.read_csv(saved, index_col="row").join(pd.read_csv(regression.root / "table.csv"))
    groups = regression.results()["analysis"]["groups"]
    for column in ("colour", "ward"):
        expected = (rows.network - rows.y).abs().groupby(rows[column].astype(str)).mean().to_dict()
        assert {group["condition"]["values"][0]: group["error"]["mean"] for group in groups[column]} == pytest.approx(
            expected
        )
    assert sum(group["error"]["rows"] for group in groups["age"]) == len(rows)
    analysis = regression.results()["analysis"]
    listed = [one["column"] for one in analysis["importance"] if one["column"] != "a"]
    ranks = [listed.index(name) + 1 for name in ("c", "colour", "b")]
    assert [one["rank"] for one in analysis["eda"]["columns"]] == [None, *ranks]
    assert analysis["eda"]["agreement"] == pytest.approx(stats.spearmanr([1, 2, 3], ranks).statistic)
    assert analysis["eda"]["overlooked"] == ["a"]
    assert "The models do not use `age`." in regression.report()
    assert "| `colour` | MAE |" in regression.report()
    assert "Did you mean 'colour'?" in regression.configure(analysis={"groups": "color"}).netgain("run", status=2)


@pytest.fixture
def first_seed_diverges(monkeypatch):
    train = trainers._train

    def spoiled(trainer, settings, folds, seed):
        is_first_network = isinstance(settings, NetworkSettings) and seed == final_seeds(42, 1)[0]
        return None if is_first_network else train(trainer, settings, folds, seed)

    monkeypatch.setattr(trainers, "_train", spoiled)


def test_a_diverged_seed_is_left_out_and_disclosed(finished, first_seed_diverges):
    printed = finished.configure(evaluation={"seeds": 3}).netgain("run", "05", "--draft")
    study = dataclasses.replace(load_study(finished.root / "config.yaml"), draft=True)
    assert len(study.load(EvaluationResult).seed_scores) == 2
    assert "diverged with 1 of the 3 final seeds" in printed


def test_one_surviving_seed_is_too_few(finished, first_seed_diverges):
    assert "diverged with 1 of its 2 final seeds" in finished.netgain("run", "05", "--draft", status=2)
