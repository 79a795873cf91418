"""Stages 05 and 06 as a whole, checked from the files that they leave."""

import dataclasses

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score

from netgain.config.loading import load_study
from netgain.errors import UserError
from netgain.evaluation import frozen
from netgain.results.analysis import AnalysisResult
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult


def test_the_results_follow_from_predictions_csv(finished):
    study = load_study(finished.root / "config.yaml")
    evaluation, analysis = study.load(EvaluationResult), study.load(AnalysisResult)
    saved, table = pd.read_csv(study.folder("05") / "predictions.csv"), pd.read_csv(finished.root / "table.csv")
    split = pd.read_csv(study.folder("00") / "split.csv")
    assert list(saved) == ["row", "actual", "dummy", "linear", "boosting", "network_1", "network_2"]
    assert list(saved.row) == list(split.row[split.part == "test"])
    assert list(saved.actual) == list(table.y[saved.row])

    y = saved.actual == study.load(PipelineResult).task.classes[1]
    seeds = saved.filter(like="network_")
    by_seed = [roc_auc_score(y, seeds[name]) for name in seeds]
    assert evaluation.seed_scores == pytest.approx(by_seed)
    assert evaluation.models["network"].metrics["roc_auc"].std == pytest.approx(np.std(by_seed, ddof=1))
    for name in ("dummy", "linear", "boosting"):
        assert evaluation.gaps[name].mean == pytest.approx(np.mean(by_seed) - roc_auc_score(y, saved[name]))
    assert evaluation.models["dummy"].metrics["accuracy"].mean == pytest.approx(1 - y.mean())

    called = seeds.mean(axis=1) > evaluation.models["ensemble"].thresholds[0]
    assert analysis.error == pytest.approx(1 - accuracy_score(y, called))
    assert {example.row for example in analysis.examples} <= set(saved.row[called != y])
    assert sorted(one.column for one in analysis.importance) == ["a", "b", "c", "colour"]


@pytest.fixture
def first_seed_diverges(monkeypatch):
    train = frozen.train_networks

    def spoiled(*arguments, **options):
        first, *others = train(*arguments, **options)
        return [dataclasses.replace(first, diverged=True), *others]

    monkeypatch.setattr(frozen, "train_networks", spoiled)


def test_a_diverged_seed_is_left_out_and_disclosed(finished, first_seed_diverges):
    printed = finished.configure(evaluation={"seeds": 3}).netgain("run", "05", "--draft")
    study = dataclasses.replace(load_study(finished.root / "config.yaml"), draft=True)
    assert len(study.load(EvaluationResult).seed_scores) == 2
    assert "diverged with 1 of the 3 final seeds" in printed


def test_one_surviving_seed_is_too_few(finished, first_seed_diverges):
    study = load_study(finished.root / "config.yaml")
    with pytest.raises(UserError, match="diverged with 1 of its 2 final seeds"):
        frozen.final_networks(study, study.load(PipelineResult).task, study.load(EvaluationResult).decision)
