import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mean_absolute_error

from netgain.base.fact import Fact
from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part
from netgain.evaluation.caveats import caveats
from netgain.evaluation.predictions import ModelPredictions
from netgain.evaluation.verdict import (
    better_than_trivial,
    compare,
    is_conclusive,
    lucky_roc_auc,
    model_to_ship,
    reaches,
    verdict_of,
)
from netgain.results.evaluation import Interval

REGRESSION = Task(kind="regression", target="y")
THREE_CLASSES = Task(kind="multiclass", target="y", classes=("a", "b", "c"))


def judge(metric, task, y, *, dummy, linear, boosting, networks, groups=None):
    rng = np.random.default_rng(0)
    scores = {"dummy": [dummy], "linear": [linear], "boosting": [boosting], "plain_linear": [linear]}
    scores["network"] = networks
    predictions = {name: ModelPredictions.on_validation(seeds, lambda scores: None) for name, seeds in scores.items()}
    rows = Part(pd.DataFrame(index=range(len(y))), y, groups)
    comparison = compare(metric, task, rows, predictions, CostsConfig(), 200, rng)
    return comparison, better_than_trivial(comparison, task, rows, predictions, rng), rows


@pytest.mark.parametrize(("noise", "verdict"), [(0.2, "network"), (0.5, "tie"), (0.9, "baseline")])
def test_a_smaller_error_is_a_positive_gap(noise, verdict):
    rng = np.random.default_rng(1)
    y = rng.normal(0, 2, 300)
    linear, networks = rng.normal(y, 0.5), [rng.normal(y, noise) for _ in range(3)]
    comparison, learned, _ = judge("mae", REGRESSION, y, dummy=0 * y, linear=linear, boosting=-y, networks=networks)
    gap = comparison.gaps()["linear"]
    expected = mean_absolute_error(y, linear) - np.mean([mean_absolute_error(y, one) for one in networks])
    assert gap.mean == pytest.approx(expected)
    assert verdict_of(gap) == verdict
    assert learned == ("linear", "network")


def test_a_good_model_of_a_heavy_tailed_target_has_learned_something():
    rng = np.random.default_rng(3)
    y = np.append(rng.lognormal(size=40), [300, 900])
    good = [y * rng.lognormal(0, 0.3, len(y)) for _ in range(4)]
    models = {"linear": good[0], "boosting": good[1], "networks": good[2:]}
    comparison, learned, _ = judge("mae", REGRESSION, y, dummy=np.ones(len(y)), **models)
    assert comparison.lead_interval("linear", "dummy").low < 0
    assert learned == ("linear", "boosting", "network")


@pytest.mark.parametrize("rows", [8, 20, 42])
def test_noise_that_lies_nearer_than_the_constant_has_learned_nothing(rows):
    rng = np.random.default_rng(4)
    learned = []
    for _ in range(60):
        y, guesses = rng.normal(size=rows), rng.normal(0, 0.1, (4, rows))
        models = {"linear": guesses[0], "boosting": guesses[1], "networks": list(guesses[2:])}
        learned.append(bool(judge("mae", REGRESSION, y, dummy=np.full(rows, 0.5), **models)[1]))
    assert np.mean(learned) <= 0.05


def test_random_guesses_beat_the_majority_in_macro_f1_but_have_learned_nothing():
    rng = np.random.default_rng(2)
    leads, learned = [], []
    for _ in range(40):
        y, guesses = rng.integers(0, 3, 150), rng.dirichlet(np.ones(3), (4, 150))
        models = {"linear": guesses[0], "boosting": guesses[1], "networks": list(guesses[2:])}
        comparison, found, _ = judge("macro_f1", THREE_CLASSES, y, dummy=np.full((150, 3), 1 / 3), **models)
        leads.append(comparison.lead_interval("linear", "dummy").low > 0)
        learned.append(bool(found))
    assert np.mean(leads) > 0.8
    assert np.mean(learned) <= 0.05


@pytest.mark.parametrize(("rows", "learned"), [(3, ()), (5, ()), (12, ("linear", "boosting", "network"))])
def test_a_perfect_ranking_of_a_handful_of_rows_may_be_luck(rows, learned):
    y, task = np.arange(rows) % 2, Task(kind="binary", target="y", classes=("no", "yes"))
    models = {"linear": 0.9 * y, "boosting": 0.9 * y, "networks": [0.9 * y] * 2}
    assert judge("roc_auc", task, y, dummy=np.full(rows, 0.5), **models)[1] == learned


@pytest.mark.parametrize("sizes", [(30, 4), (20, 10, 10)])
def test_luck_is_what_random_scores_reach(sizes):
    y = np.repeat(np.arange(len(sizes)), sizes)
    scores = np.random.default_rng(5).dirichlet(np.ones(len(sizes)), (3000, len(y)))
    ranks = stats.rankdata(scores, axis=1)
    aucs = np.mean([(ranks[:, y == k, k].mean(axis=1) - (n + 1) / 2) / (len(y) - n) for k, n in enumerate(sizes)], 0)
    assert lucky_roc_auc(y, 0.95) == pytest.approx(np.quantile(aucs, 0.95), abs=0.015)


@pytest.mark.parametrize(
    ("verdict", "criterion_met", "beat_trivial", "ship"),
    [
        ("network", True, ("linear", "network"), "network"),
        ("network", False, ("linear", "network"), "linear"),
        ("tie", True, ("linear", "boosting", "network"), "linear"),
        ("tie", False, ("network",), "network"),
        ("network", True, (), "dummy"),
        ("network", True, ("boosting",), "boosting"),
        ("tie", False, ("boosting", "network"), "boosting"),
        ("baseline", False, ("linear", "boosting"), "linear"),
    ],
)
def test_what_to_ship(verdict, criterion_met, beat_trivial, ship):
    assert model_to_ship(verdict, criterion_met, beat_trivial, ("linear", "boosting")) == ship


@pytest.mark.parametrize(
    ("low", "high", "conclusive"),
    [(-0.17, 0.09, False), (-0.17, 0.005, True), (0.001, 0.09, True), (-0.2, -0.1, True), (0, 0, True)],
)
def test_an_interval_that_holds_zero_and_the_margin_is_inconclusive(low, high, conclusive):
    assert is_conclusive(Interval(mean=(low + high) / 2, low=low, high=high), 0.01) == conclusive


def test_a_gap_equal_to_the_margin_meets_it():
    assert reaches(Interval(mean=0.83 - 0.81, low=-1, high=1), 0.02)
    assert not reaches(Interval(mean=0.0199, low=0.01, high=1), 0.02)


def perfect(y, groups=None):
    right = np.eye(3)[y]
    models = {"linear": right, "boosting": right, "networks": [right] * 5, "groups": groups}
    return judge("macro_f1", THREE_CLASSES, y, dummy=np.full(right.shape, 1 / 3), **models)


def test_two_perfect_models_tie_and_the_caveat_gives_the_rule_of_three():
    comparison, learned, rows = perfect(np.arange(300) % 3)
    assert verdict_of(comparison.gaps()["linear"]) == "tie"
    assert learned == ("linear", "boosting", "network")
    (caveat,) = caveats(THREE_CLASSES, rows, comparison.lead("network", "linear"), "rows", 0)
    assert caveat.values["unseen_share"] == pytest.approx(3 / 300, rel=0.01)


@pytest.mark.parametrize(
    ("y", "groups", "diverged", "expected"),
    [
        (np.arange(300) % 3, None, 0, None),
        (np.arange(300) % 2, None, 0, Fact.of("classes_not_evaluated", classes=["c"])),
        (np.minimum(np.arange(203) // 100, 2), None, 0, Fact.of("rare_classes", classes=["c"], limit=10)),
        (np.arange(300) % 3, np.arange(300) // 70, 0, Fact.of("few_units", count=5, resampled="groups")),
        (np.arange(300) % 3, np.zeros(300, int), 0, Fact.of("one_group")),
        (np.arange(30) % 3, None, 0, Fact.of("few_units", count=30, resampled="rows")),
        (np.arange(300) % 3, None, 1, Fact.of("diverged", count=1, seeds=6)),
    ],
)
def test_each_weakness_gets_its_caveat(y, groups, diverged, expected):
    comparison, _, rows = perfect(y, groups)
    found = caveats(THREE_CLASSES, rows, comparison.lead("network", "dummy"), "groups", diverged)
    assert found == ((expected,) if expected else ())


def test_an_interval_stays_within_what_the_metric_can_be():
    y = np.arange(12) % 3
    nearly = np.eye(3)[np.where(np.arange(12) == 0, 1, y)]
    models = {"dummy": nearly, "linear": nearly, "boosting": nearly, "networks": [nearly] * 2}
    comparison, _, _ = judge("accuracy", THREE_CLASSES, y, **models)
    assert comparison.estimates["network"].interval().high > 1
    assert comparison.score("network").high == 1
