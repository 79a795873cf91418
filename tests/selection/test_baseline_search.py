import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.linear_model import LinearRegression
from sklearn.metrics import balanced_accuracy_score, mean_absolute_error

from netgain.base.jobs import InTurn
from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.config.network import FeaturesConfig
from netgain.data.features import Encoded, fit_features
from netgain.data.parts import Part
from netgain.models.baselines.families import FAMILIES
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.selection.baseline_choices import order_of_preference, search_baseline
from netgain.selection.search import Attempt, Search
from netgain.selection.validation import Validation

REGRESSION = Task(kind="regression", target="y")


def split(x, y):
    x = x.astype(np.float32)
    return [Encoded(x[:300], y[:300], x[300:], y[300:])]


def searched(name, task, matrices, metric):
    validation = Validation(task, metric, CostsConfig(), matrices["plain"][0].y_validation)
    return search_baseline(Search(BaselineTrainer(task), validation, matrices, InTurn()), name, FAMILIES[name], 0)


def test_every_encoding_is_tried_and_each_score_is_that_of_its_settings():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (500, 2))
    y = np.expm1(1 + x[:, 0] ** 2 + rng.normal(scale=0.05, size=500))
    matrices = {"plain": split(x, y), "squares": split(np.hstack([x, x**2]), y)}
    best, *others = searched("linear", REGRESSION, matrices, "mae")
    assert (best.settings.encoding, best.settings.log_target) == ("squares", True)
    assert {one.settings.encoding for one in others} == set(matrices)
    again = BaselineTrainer(REGRESSION).fit(best.settings, matrices["squares"], 0).out_of_fold(matrices["squares"])
    assert best.score == pytest.approx(mean_absolute_error(y[300:], again))
    assert best.score <= min(one.score for one in others)


def test_rare_classes_are_favoured_only_where_the_metric_wants_it():
    rng = np.random.default_rng(0)
    y = rng.choice(3, 1500, p=[0.86, 0.07, 0.07])
    matrices = {"plain": split(np.eye(3)[y] + rng.normal(size=(1500, 3)), y)}
    task = Task(kind="multiclass", target="y", classes=("a", "b", "c"))
    plain, fair = (searched("linear", task, matrices, metric)[0] for metric in ("accuracy", "balanced_accuracy"))
    assert plain.balance == 0
    assert fair.score == pytest.approx(balanced_accuracy_score(y[300:], fair.validation_scores.argmax(axis=1)))
    assert fair.score > 0.1 + balanced_accuracy_score(y[300:], plain.validation_scores.argmax(axis=1))


def test_a_ranking_metric_does_not_flatten_the_linear_models_probabilities():
    task = Task(kind="binary", target="y", classes=("no", "yes"))
    for seed in range(5):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(600, 4))
        y = (x.sum(axis=1) + rng.logistic(size=600) > 3).astype(int)
        assert searched("linear", task, {"plain": split(x, y)}, "roc_auc")[0].validation_scores.max() > 0.5


@pytest.mark.parametrize(("noise", "order"), [(1.01, ("linear", "boosting")), (1.5, ("boosting", "linear"))])
def test_the_simpler_baseline_is_preferred_unless_it_trails_by_a_standard_error(noise, order):
    errors = np.random.default_rng(0).normal(size=200)
    validation = Validation(REGRESSION, "mae", CostsConfig(), np.zeros(200))
    winners = {
        name: Attempt(None, (validation.score(scores),), (), validation_scores=scores)
        for name, scores in {"dummy": 9 * errors, "linear": noise * errors[::-1], "boosting": errors}.items()
    }
    assert order_of_preference(winners, validation, 0) == order


def odd_table(rng, rows):
    """The columns, the matrix that a careful person would make of them, and a target that is linear in it."""
    odd = {
        "ticked or blank": np.where(rng.random(rows) < 0.4, 1, np.nan),
        "heavy tail": rng.lognormal(0, 2, rows),
        "mostly zero": rng.exponential(size=rows) * (rng.random(rows) < 0.1),
        "far from zero": 1e9 + rng.normal(size=rows),
        "tiny": rng.normal(0, 1e-9, rows),
        "count": rng.poisson(1, rows).astype(float),
        "level": pd.Categorical(rng.choice(list("abcde"), rows, p=[0.5, 0.3, 0.1, 0.07, 0.03])),
    }
    frame = pd.DataFrame({name: odd[name] for name in rng.permutation(list(odd))[:5]}).assign(constant=1.0)
    x = pd.get_dummies(frame, dtype=float).fillna(0).drop(columns="constant")
    x = ((x - x.mean()) / x.std()).to_numpy()
    return frame, x, x @ rng.normal(size=x.shape[1]) + rng.normal(0, 0.5, rows)


@pytest.mark.parametrize(
    ("name", "twin", "slack", "tables"),
    [
        ("linear", LinearRegression(), 1.05, 12),
        ("boosting", HistGradientBoostingRegressor(), 1.15, 2),
        ("forest", RandomForestRegressor(30, random_state=0), 1.15, 2),
    ],
)
def test_each_baseline_is_about_as_good_as_its_scikit_learn_twin_on_odd_columns(name, twin, slack, tables):
    for seed in range(tables):
        frame, x, y = odd_table(np.random.default_rng(seed), 1000)
        train, validation, new = (
            Part(frame[rows], y[rows]) for rows in (slice(200), slice(200, 300), slice(300, None))
        )
        features = fit_features(train, REGRESSION, FeaturesConfig(encodings=("plain",)), seed=0)
        folds = [features.encode(train, validation, "plain")]
        model = BaselineTrainer(REGRESSION).fit(
            searched(name, REGRESSION, {"plain": folds}, "rmse")[0].settings, folds, 0
        )
        ours, theirs = (
            model.predict({0: features.transform(new.features, "plain")}),
            twin.fit(x[:200], y[:200]).predict(x[300:]),
        )
        assert mean_absolute_error(new.target, ours) < slack * mean_absolute_error(new.target, theirs), seed
