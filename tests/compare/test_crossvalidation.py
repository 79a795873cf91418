from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from netgain.compare.claims import check_claim
from netgain.compare.crossvalidation import run_fold
from netgain.compare.folds import make_folds
from netgain.compare.preparation import add_noise, encode
from netgain.compare.results import corrected_interval
from netgain.compare.trials import measure
from netgain.config.compare import ClaimConfig, CompareConfig
from netgain.data.parts import Part
from netgain.task import Task

DATA = Path(__file__).parents[2] / "data"
BINARY = Task(kind="binary", target="y", classes=("no", "yes"))


def config_with(**keys):
    return CompareConfig(tables={"t": {"path": "table.csv", "target": "y"}}, **keys)


@pytest.fixture(scope="module")
def knn_result(tmp_path_factory, comparison_at, table_of):
    models = {"knn": {"grid": {"k": [1, 5, 15, 200]}}, "guess": {"family": "knn", "grid": {"k": 200}}}
    return comparison_at(tmp_path_factory.mktemp("knn"), table_of(), models=models, folds=5).results()["t"]


@pytest.mark.parametrize("seed", range(5))
def test_folds_hold_out_each_row_once_keep_the_mix_and_tune_inside_their_training_rows(seed):
    y = np.random.default_rng(seed).permutation(np.repeat([0, 1, 2], [70, 31, 3]))
    folds = make_folds(y, y, None, config_with(folds=5), seed)
    assert sorted(np.concatenate([fold.held_out for fold in folds])) == list(range(len(y)))
    assert np.ptp([np.bincount(y[fold.held_out], minlength=3) for fold in folds], axis=0).max() <= 1
    for fold in folds:
        assert sorted([*fold.fitting, *fold.tuning, *fold.held_out]) == list(range(len(y)))
        assert sorted([*fold.fitting, *fold.tuning]) == list(fold.train)


def test_regression_folds_share_the_largest_targets_evenly():
    y = np.random.default_rng(0).lognormal(size=200)
    folds = make_folds(y, None, None, config_with(folds=10), 0)
    assert [(y[fold.held_out] > np.quantile(y, 0.9)).sum() for fold in folds] == [2] * 10


def test_by_time_fitting_comes_before_tuning_and_that_before_the_held_out_rows():
    times, y = np.random.default_rng(0).permutation(100), np.arange(100) % 2
    (fold,) = make_folds(y, y, times, config_with(holdout=0.3), 0)
    parts = [sorted(times[rows]) for rows in (fold.fitting, fold.tuning, fold.held_out)]
    assert parts == [list(range(56)), list(range(56, 70)), list(range(70, 100))]


def test_held_out_rows_change_neither_a_choice_nor_each_others_predictions(knn_result):
    dataset, candidates = knn_result.dataset, [model.candidate for model in knn_result.models.values()]
    held_out, cells, y = dataset.folds[0].held_out, dataset.cells.copy(), dataset.y.copy()
    y[held_out] = 1 - y[held_out]
    cells.iloc[held_out[1:], 0] = "1000"
    changed = run_fold(replace(dataset, cells=cells, y=y), 0, candidates, config_with(), 42)
    for name, model in knn_result.models.items():
        before = model.folds[0]
        assert (changed[name].chosen, changed[name].tuning_scores) == (before.chosen, before.tuning_scores)
        assert changed[name].trial.scores[0] == pytest.approx(before.trial.scores[0])
        assert before.tuning_scores[before.chosen] == max(before.tuning_scores)


def test_only_training_rows_are_filled_by_class():
    frame = pd.DataFrame({"n": [0, 0, 0, np.nan, 8, np.nan], "c": pd.Categorical(["a", "a", "a", None, "b", None])})
    train = Part(frame, np.array([0, 0, 0, 0, 1, 1]))
    data, _ = encode(train, train.take(np.array([3, 5])), BINARY, config_with(fill="per_class", scaling="minmax"), 0)
    np.testing.assert_array_equal(data.x_train[[3, 5]], [[0, 1, 0], [1, 0, 1]])
    np.testing.assert_array_equal(data.x_validation, [[0.25, 1, 0], [0.25, 1, 0]])


def test_noise_touches_a_tenth_and_moves_no_value_between_the_parts():
    frame = pd.DataFrame(np.arange(20_000.0).reshape(1000, 20))
    parts = Part(frame[:600], np.zeros(600)), Part(frame[600:], np.zeros(400))
    for kind, columns in (("features", 2), ("cells", 20)):
        noisy = add_noise(*parts, kind, np.random.default_rng(0))
        changed = pd.concat([part.features for part in noisy]) != frame
        assert changed.to_numpy().mean() == pytest.approx(0.1, abs=0.01)
        assert changed.any().sum() == columns
        assert noisy[0].features.max().max() < 12_000 <= noisy[1].features.min().min()


def test_multiclass_metrics_match_scikit_learn_when_a_fold_lacks_a_class():
    rng, task = np.random.default_rng(0), Task(kind="multiclass", target="y", classes=tuple("abcde"))
    y, scores = rng.integers(3, size=40), np.column_stack([rng.dirichlet(np.ones(4), 40), np.zeros(40)])
    found = measure(task, y, scores)
    expected = metrics.precision_recall_fscore_support(y, scores.argmax(axis=1), average="macro", zero_division=0)
    assert [found["precision"], found["recall"], found["f1"]] == pytest.approx(expected[:3])


def test_the_correction_is_the_usual_interval_widened_by_the_overlap():
    values = np.random.default_rng(0).normal(size=10)
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    found = corrected_interval(values, 1 / 9)
    assert found.high - found.low == pytest.approx((high - low) * (1 + 10 / 9) ** 0.5)
    assert (found.high + found.low) / 2 == pytest.approx(values.mean())


def test_a_lead_is_positive_for_the_better_model_whichever_way_the_metric_runs(knn_result):
    assert knn_result.lead("linear", "dummy").low > 0
    assert knn_result.lead("linear", "dummy", "log_loss").low > 0
    confusion = knn_result.confusion("knn")
    assert confusion.sum(axis=1).tolist() == np.bincount(knn_result.dataset.y).tolist()
    assert confusion.trace() / confusion.sum() == pytest.approx(knn_result.mean("knn"))


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"quantity": "lead", "models": "knn", "rivals": "dummy", "above": 0}, "confirmed"),
        ({"quantity": "lead", "models": "dummy", "rivals": "knn", "above": 0}, "contradicted"),
        ({"quantity": "lead", "models": ["knn", "guess"], "rivals": "dummy", "above": 0.01}, "mixed"),
        ({"quantity": "relative_lead", "models": "dummy", "rivals": "knn", "above": -0.5, "below": 0}, "confirmed"),
        ({"quantity": "extra_spread", "models": "knn", "rivals": "dummy", "above": 0}, "agrees"),
        ({"quantity": "score", "models": "knn", "above": 0, "tables": ["t", "absent"]}, "unchecked"),
    ],
)
def test_a_claims_verdict(knn_result, keys, verdict):
    assert check_claim(ClaimConfig(**{"text": "x", "tables": "t"} | keys), {"t": knn_result}).verdict == verdict


@pytest.mark.parametrize(("shift", "verdict"), [(-0.001, "agrees"), (0.001, "disagrees")])
def test_a_claim_inside_the_interval_is_not_settled(knn_result, shift, verdict):
    claim = ClaimConfig(text="x", tables="t", models="knn", quantity="score", above=knn_result.mean("knn") + shift)
    assert check_claim(claim, {"t": knn_result}).verdict == verdict


@pytest.mark.parametrize(("file", "target", "naive_bayes"), [("iris.csv", "species", 0.96), ("glass.csv", "type", 0.6)])
def test_shipped_tables_score_as_with_scikit_learn(tmp_path, comparison_at, file, target, naive_bayes):
    table = pd.read_csv(DATA / file).rename(columns={target: "y"})
    table["y"] = "class " + table["y"].astype(str)
    models = {"naive_bayes": {}, "knn": {"grid": {"k": 3}}, "linear": {"grid": {"penalty": 1}}}
    result = comparison_at(tmp_path, table, models=models, folds=10, scaling="minmax").results()["t"]
    splits = [(fold.train, fold.held_out) for fold in result.dataset.folds]
    pipeline = make_pipeline(MinMaxScaler(), KNeighborsClassifier(3))
    expected = cross_val_score(pipeline, table.drop(columns="y"), table["y"], cv=splits)
    np.testing.assert_allclose(result.models["knn"].held_out("accuracy"), expected)
    assert result.mean("naive_bayes") == pytest.approx(naive_bayes, abs=0.05)


def test_a_diverged_setting_is_never_chosen_and_any_baseline_can_join(tmp_path, comparison_at, table_of):
    grid = {"learning_rate": [1e6, 1e-9], "activation": "relu", "epochs": 3}
    models = {"backprop": {"grid": grid}, "boosting": {"grid": {"leaves": 4, "learning_rate": 0.5}}}
    result = comparison_at(tmp_path, table_of("regression"), models=models, holdout=0.3).results()["t"]
    (fold,) = result.models["backprop"].folds
    assert (fold.chosen, fold.trials[0].diverged) == (1, True)
    assert fold.trials[0].metrics["rmse"] == pytest.approx(result.mean("dummy"))
    assert result.lead("boosting", "dummy").low > 0
