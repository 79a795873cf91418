from typing import get_args

import numpy as np
import pytest
from sklearn import ensemble, linear_model, neural_network

from netgain.base.task import Task
from netgain.config.baselines import ExtraBaseline
from netgain.data.features import Encoded
from netgain.models.baselines.arrays import merge_columns
from netgain.models.baselines.boosting import Boosting
from netgain.models.baselines.families import FAMILIES
from netgain.models.baselines.linear import Linear, SklearnMlp
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.models.baselines.trees import FOREST_TREES, Forest
from netgain.results.baselines import BaselineSettings
from netgain.serving.model_files import read_model, write_model

TASKS = {
    "binary": Task(kind="binary", target="y", classes=("no", "yes")),
    "multiclass": Task(kind="multiclass", target="y", classes=("a", "b", "c")),
    "regression": Task(kind="regression", target="y"),
}
each_kind = pytest.mark.parametrize("kind", TASKS)
pytestmark = pytest.mark.filterwarnings("error", "ignore::sklearn.exceptions.ConvergenceWarning")


def rows(kind, count, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, 4)).astype(np.float32)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(scale=0.5, size=count)
    skewed = np.exp(signal).clip(max=8)
    y = {"binary": signal > 0.5, "multiclass": np.digitize(signal, [-0.5, 1]), "regression": skewed}[kind]
    return x, y.astype(float if kind == "regression" else int)


def encoded(kind, count=200):
    return Encoded(*rows(kind, count, 0), *rows(kind, 100, 1))


def scores_of(model, kind, x):
    if kind == "regression":
        return model.predict(x)
    return model.predict_proba(x)[:, 1] if kind == "binary" else model.predict_proba(x)


def settings(name, **others):
    return BaselineSettings(name=name, encoding="plain", **others)


def fit_baseline(settings, task, data, seed):
    return BaselineTrainer(task).fit_fold(settings, data, seed)


def test_the_config_offers_every_family_that_is_not_always_run():
    assert ["dummy", "linear", "boosting", *get_args(ExtraBaseline)] == list(FAMILIES)


@each_kind
def test_boosting_follows_its_seed(kind):
    data = encoded(kind)
    first, again, other = (
        fit_baseline(settings("boosting", options={"leaves": 4}), TASKS[kind], data, seed).predict(data.x_validation)
        for seed in (0, 0, 1)
    )
    np.testing.assert_array_equal(first, again)
    assert not np.allclose(first, other)


@each_kind
def test_the_forest_is_scikit_learns(kind):
    (x, y), new = rows(kind, 120, 0), rows(kind, 100, 2)[0]
    family = ensemble.RandomForestRegressor if kind == "regression" else ensemble.RandomForestClassifier
    reference = family(FOREST_TREES, min_samples_leaf=3, max_features=0.33, random_state=7).fit(x, y)
    ours = Forest(TASKS[kind], 7).fit(x, y)
    np.testing.assert_allclose(ours.predict(new), scores_of(reference, kind, new), atol=1e-12)


@each_kind
def test_the_linear_model_and_the_mlp_are_scikit_learns(kind):
    (x, y), new = rows(kind, 100, 0), rows(kind, 100, 2)[0]
    if kind == "regression":
        linear, mlp = (
            linear_model.Ridge(alpha=10),
            neural_network.MLPRegressor(hidden_layer_sizes=(128, 64), random_state=3),
        )
    else:
        linear = linear_model.LogisticRegression(C=0.1, tol=1e-8)
        mlp = neural_network.MLPClassifier((128, 64), random_state=3)
    for ours, reference in ((Linear(TASKS[kind], 3, penalty=10), linear), (SklearnMlp(TASKS[kind], 3), mlp)):
        np.testing.assert_allclose(ours.fit(x, y).predict(new), scores_of(reference.fit(x, y), kind, new), atol=1e-3)


def test_the_absolute_loss_comes_close_to_median_regression():
    x, y = rows("regression", 400, 0)
    exact = linear_model.QuantileRegressor(alpha=0).fit(x, y)
    errors = {
        loss: np.abs(Linear(TASKS["regression"], 0, penalty=1e-6, loss=loss).fit(x, y).predict(x) - y).mean()
        for loss in ("absolute_error", "squared_error")
    }
    assert errors["absolute_error"] < 1.005 * np.abs(exact.predict(x) - y).mean() < errors["squared_error"]


def test_the_trivial_model_gives_class_shares_or_the_median():
    data = encoded("multiclass")
    shares = fit_baseline(settings("dummy"), TASKS["multiclass"], data, 0).predict(data.x_validation)
    np.testing.assert_allclose(shares, np.tile(np.bincount(data.y_train) / 200, (100, 1)))
    data = encoded("regression")
    median = fit_baseline(settings("dummy", options={"strategy": "median"}), TASKS["regression"], data, 0)
    np.testing.assert_allclose(median.predict(data.x_validation), np.median(data.y_train))


@pytest.mark.parametrize("seed", range(5))
def test_merging_blocks_keeps_every_level_and_the_order_of_every_number(seed):
    rng = np.random.default_rng(seed)
    number, level, other = rng.uniform(0, 4, 3000), rng.integers(0, 5, 3000), rng.normal(size=3000)
    ramps = (number[:, None] - np.arange(4)).clip(0, 1)
    x = np.column_stack([other, number, ramps - ramps.mean(axis=0), np.eye(5)[level]]).astype(np.float32)
    effects = rng.permutation(5)
    merge = Boosting(TASKS["regression"], 0, one_hot=(slice(6, 11),), piecewise=(slice(2, 6),)).plan_merge(
        x, effects[level].astype(float)
    )
    merged = merge_columns(x, *merge)
    assert merged.shape == (3000, 3)
    np.testing.assert_allclose(merged[:, 1], number, atol=1e-5)
    codes = np.array([merged[level == index, 2][0] for index in range(5)])
    assert list(codes.argsort()) == list(effects.argsort())


@pytest.mark.parametrize("name", ["dummy", "linear", "boosting"])
def test_a_class_without_training_rows_gets_probability_zero(name):
    (x, y), validation = rows("multiclass", 150, 0), rows("multiclass", 60, 1)
    model = fit_baseline(settings(name), TASKS["multiclass"], Encoded(x[y != 1], y[y != 1], *validation), 0)
    scores = model.predict(validation[0])
    assert (scores[:, 1] == 0).all()
    np.testing.assert_allclose(scores.sum(axis=1), 1)


def test_boosting_learns_from_twenty_rows():
    x = np.linspace(-1, 1, 20, dtype=np.float32)[:, None]
    y = (x[:, 0] > 0).astype(int)
    model = fit_baseline(settings("boosting"), TASKS["binary"], Encoded(x, y, x[::3], y[::3]), 0)
    assert ((model.predict(x) > 0.5) == y).all()


@pytest.mark.parametrize("name", ["linear", "boosting"])
@pytest.mark.parametrize(("kind", "others"), [("regression", {"log_target": True}), ("multiclass", {"balance": 1})])
def test_a_saved_baseline_predicts_the_same(name, kind, others, tmp_path):
    data = encoded(kind, 60)
    model = BaselineTrainer(TASKS[kind]).fit(settings(name, **others), [data], 0)
    write_model([model], tmp_path / "model")
    (loaded,) = read_model(tmp_path / "model", TASKS[kind], tmp_path)
    np.testing.assert_array_equal(loaded.out_of_fold([data]), model.out_of_fold([data]))


def test_the_trivial_model_cannot_rank_the_out_of_fold_rows():
    folds = [Encoded(*rows("binary", 50, seed), *rows("binary", 10, 9)) for seed in range(3)]
    assert np.ptp(BaselineTrainer(TASKS["binary"]).fit(settings("dummy"), folds, 0).out_of_fold(folds)) == 0
