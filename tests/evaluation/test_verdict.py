import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error

from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part
from netgain.evaluation.caveats import caveats
from netgain.evaluation.predictions import Prediction
from netgain.evaluation.verdict import better_than_trivial, compare, model_to_ship, reaches, verdict_of
from netgain.results.evaluation import Interval
from netgain.task import Task

REGRESSION = Task(kind="regression", target="y")
THREE_CLASSES = Task(kind="multiclass", target="y", classes=("a", "b", "c"))


def judge(metric, task, y, *, dummy, linear, boosting, networks, groups=None):
    rng = np.random.default_rng(0)
    scores = {"dummy": [dummy], "linear": [linear], "boosting": [boosting], "plain_linear": [linear]}
    scores |= {"network": networks, "ensemble": [np.mean(networks, axis=0)]}
    predictions = {name: [Prediction(one, None) for one in seeds] for name, seeds in scores.items()}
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


@pytest.mark.parametrize(
    ("verdict", "beat_trivial", "ship"),
    [
        ("network", ("linear", "network"), "network"),
        ("network", (), "dummy"),
        ("network", ("boosting",), "linear"),
        ("tie", ("boosting", "network"), "linear"),
        ("baseline", ("boosting",), "linear"),
        ("tie", (), "dummy"),
    ],
)
def test_what_to_ship(verdict, beat_trivial, ship):
    assert model_to_ship(verdict, beat_trivial, "linear") == ship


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
    assert "0.99%" in caveat


@pytest.mark.parametrize(
    ("y", "groups", "diverged", "words"),
    [
        (np.arange(300) % 3, None, 0, None),
        (np.arange(300) % 2, None, 0, "lack class “c”"),
        (np.minimum(np.arange(203) // 100, 2), None, 0, "class “c” (3)"),
        (np.arange(300) % 3, np.arange(300) // 70, 0, "only 5 groups"),
        (np.arange(300) % 3, np.zeros(300, int), 0, "one group"),
        (np.arange(30) % 3, None, 0, "only 30 rows"),
        (np.arange(300) % 3, None, 1, "1 of the 6 final seeds"),
    ],
)
def test_each_weakness_gets_its_caveat(y, groups, diverged, words):
    comparison, _, rows = perfect(y, groups)
    found = caveats(THREE_CLASSES, rows, comparison.lead("network", "dummy"), "groups", diverged)
    assert [words in caveat for caveat in found] == ([True] if words else [])


def test_an_interval_stays_within_what_the_metric_can_be():
    y = np.arange(12) % 3
    nearly = np.eye(3)[np.where(np.arange(12) == 0, 1, y)]
    models = {"dummy": nearly, "linear": nearly, "boosting": nearly, "networks": [nearly] * 2}
    comparison, _, _ = judge("accuracy", THREE_CLASSES, y, **models)
    assert comparison.estimates["network"].interval().high > 1
    assert comparison.score("network").high == 1
