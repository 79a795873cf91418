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

from netgain.base.task import Task
from netgain.compare.claims import Case, Check, check_claim
from netgain.compare.crossvalidation import run_fold
from netgain.compare.preparation import add_noise, encode
from netgain.compare.results import measure
from netgain.compare.tables import make_folds
from netgain.config.compare import ClaimConfig, CompareConfig
from netgain.data.parts import Part
from netgain.models.baselines.families import FAMILIES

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
    folds = make_folds(y, y, None, None, config_with(folds=5), seed)
    assert sorted(np.concatenate([fold.held_out for fold in folds])) == list(range(len(y)))
    assert np.ptp([np.bincount(y[fold.held_out], minlength=3) for fold in folds], axis=0).max() <= 1
    for fold in folds:
        assert sorted([*fold.fitting, *fold.tuning, *fold.held_out]) == list(range(len(y)))
        assert sorted([*fold.fitting, *fold.tuning]) == list(fold.train)


def test_regression_folds_share_the_largest_targets_evenly():
    y = np.random.default_rng(0).lognormal(size=200)
    folds = make_folds(y, None, None, None, config_with(folds=10), 0)
    assert [(y[fold.held_out] > np.quantile(y, 0.9)).sum() for fold in folds] == [2] * 10


def test_by_time_fitting_comes_before_tuning_and_that_before_the_held_out_rows():
    times, y = np.random.default_rng(0).permutation(100), np.arange(100) % 2
    (fold,) = make_folds(y, y, None, times, config_with(holdout=0.3), 0)
    parts = [sorted(times[rows]) for rows in (fold.fitting, fold.tuning, fold.held_out)]
    assert parts == [list(range(56)), list(range(56, 70)), list(range(70, 100))]


@pytest.mark.parametrize("keys", [{"folds": 4}, {"holdout": 0.3}])
@pytest.mark.parametrize("rule", ["group", "time"])
def test_held_out_and_tuning_rows_both_follow_the_split_rule(tmp_path, comparison_at, table_of, rule, keys):
    table = table_of().assign(unit=np.random.default_rng(0).integers(60, size=300))
    dataset = comparison_at(tmp_path, table, {"split": {rule: "unit"}}, **keys).results()["t"].dataset
    assert "unit" not in dataset.cells
    held_out = np.concatenate([fold.held_out for fold in dataset.folds])
    assert len(set(held_out)) == len(held_out) > 60
    for fold in dataset.folds:
        fitting, tuning, held = (set(table.unit[rows]) for rows in (fold.fitting, fold.tuning, fold.held_out))
        assert len(fitting | tuning | held) == len(fitting) + len(tuning) + len(held)
        assert rule == "group" or max(fitting) < min(tuning) <= max(tuning) < min(held)


def test_held_out_rows_change_no_choice_and_no_other_rows_prediction_in_any_family(tmp_path, comparison_at, table_of):
    grids = {"boosting": {"leaves": 4, "learning_rate": 0.5}, "knn": {"k": [1, 15]}, "sklearn_mlp": {"penalty": 1}}
    grids |= {"backprop": {"epochs": 9, "learning_rate": 5, "patience": [2, "none"]}, "network": {"epochs": 4}}
    grids |= {name: {"generations": 3} for name in ("genetic", "differential_evolution", "particle_swarm")}
    models = {name: {"grid": grids.get(name, {})} for name in [*FAMILIES, "network"]}
    study = comparison_at(tmp_path, table_of(rows=100), models=models, holdout=0.3)
    result = study.results()["t"]
    dataset, candidates = result.dataset, {name: model.candidate for name, model in result.models.items()}
    held_out, cells, y = dataset.folds[0].held_out, dataset.cells.copy(), dataset.y.copy()
    y[held_out] = 1 - y[held_out]
    cells.iloc[held_out[1:], 0] = "1000"
    changed = run_fold(replace(dataset, cells=cells, y=y), 0, candidates, config_with())
    for name, model in result.models.items():
        before, after = ([(t.settings, t.tuning_score) for t in own.trials] for own in (model.folds[0], changed[name]))
        assert before == after
        assert [t.scores[0] for t in changed[name].trials] == pytest.approx(
            [t.scores[0] for t in model.folds[0].trials]
        )
        assert before[0][1] == max(score for _, score in before)


def test_only_training_rows_are_filled_by_class():
    frame = pd.DataFrame({"n": [0, 0, 0, np.nan, 8, np.nan], "c": pd.Categorical(["a", "a", "a", None, "b", None])})
    train = Part(frame, np.array([0, 0, 0, 0, 1, 1]))
    config = config_with(fill="per_class", scaling="minmax")
    data = encode([train, train.take(np.array([3, 5]))], BINARY, config, None, 0).data
    np.testing.assert_array_equal(data.x_train[[3, 5]], [[0, 1, 0], [1, 0, 1]])
    np.testing.assert_array_equal(data.x_validation, [[0.25, 1, 0], [0.25, 1, 0]])


def test_noise_touches_a_tenth_and_moves_no_value_between_the_parts():
    frame = pd.DataFrame(np.arange(20_000.0).reshape(1000, 20))
    parts = Part(frame[:600], np.zeros(600)), Part(frame[600:], np.zeros(400))
    for kind, columns in (("features", 2), ("cells", 20)):
        noisy = add_noise(list(parts), kind, np.random.default_rng(0))
        changed = pd.concat([part.features for part in noisy]) != frame
        assert changed.to_numpy().mean() == pytest.approx(0.1, abs=0.01)
        assert changed.any().sum() == columns
        assert noisy[0].features.max().max() < 12_000 <= noisy[1].features.min().min()


def test_multiclass_metrics_match_scikit_learn_when_a_fold_lacks_a_class():
    rng, task = np.random.default_rng(0), Task(kind="multiclass", target="y", classes=tuple("abcde"))
    y, scores = rng.integers(3, size=40), np.column_stack([rng.dirichlet(np.ones(4), 40), np.zeros(40)])
    found = [measure(name, task, y, scores) for name in ("precision", "recall", "f1")]
    expected = metrics.precision_recall_fscore_support(y, scores.argmax(axis=1), average="macro", zero_division=0)
    assert found == pytest.approx(expected[:3])


def test_an_interval_is_near_students_over_the_folds_widened_by_their_overlap(knn_result):
    values = [knn_result.in_fold(n, fold.chosen) for n, fold in enumerate(knn_result.models["knn"].folds)]
    low, high = stats.ttest_1samp(values, 0).confidence_interval()
    found = knn_result.score("knn")
    assert found.mean == pytest.approx(np.mean(values))
    assert (found.mean - found.low) * 2 == pytest.approx((high - low) * (1 + 5 / 4) ** 0.5, rel=0.1)


def test_rmse_is_pooled_so_that_the_constant_scores_the_targets_deviation(tmp_path, comparison_at, table_of):
    table = table_of("regression")
    table.loc[0, "y"] = 1000
    result = comparison_at(tmp_path, table, folds=10).results()["t"]
    assert result.pooled("dummy") == pytest.approx(table.y.std(), rel=0.01)
    tuning = [(table.y[fold.tuning] - table.y[fold.fitting].mean()) ** 2 for fold in result.dataset.folds]
    assert result.optimism("dummy").mean == pytest.approx(result.pooled("dummy") - pd.concat(tuning).mean() ** 0.5)


def test_the_linear_model_walks_its_ladder_until_a_step_brings_nothing(tmp_path, comparison_at, table_of):
    table = table_of("regression").assign(y=lambda rows: rows.b + rows.c / 3, b=lambda rows: rows.a + rows.b / 100)
    linear = comparison_at(tmp_path, table.drop(columns="c")).results()["t"].models["linear"]
    assert all(fold.chosen.settings.options["penalty"] <= 1e-3 for fold in linear.folds)
    assert linear.values["penalty"][0] == 1e-6


def test_a_lead_is_positive_for_the_better_model_whichever_way_the_metric_runs(knn_result):
    assert knn_result.lead("linear", "dummy").low > 0
    assert knn_result.lead("linear", "dummy", "log_loss").low > 0
    confusion = knn_result.confusion("knn")
    assert confusion.sum(axis=1).tolist() == np.bincount(knn_result.dataset.y).tolist()
    assert confusion.trace() / confusion.sum() == pytest.approx(knn_result.pooled("knn"))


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
    claim = ClaimConfig(text="x", tables="t", models="knn", quantity="score", above=knn_result.pooled("knn") + shift)
    assert check_claim(claim, {"t": knn_result}).verdict == verdict


@pytest.mark.parametrize(
    ("cases", "verdict"),
    [
        ([(True, True)], "unsettled"),
        ([(False, True)], "unsettled"),
        ([(True, False), (False, True)], "unsettled"),
        ([(False, False), (True, True)], "contradicted"),
    ],
)
def test_a_case_that_was_still_improving_counts_for_neither_side(cases, verdict):
    claim = ClaimConfig(text="x", tables="t", models="knn", quantity="score", above=0)
    found = tuple(Case("t", "knn", "", "f1", None, holds, True, improving) for holds, improving in cases)
    assert Check(claim, found, ()).verdict == verdict


@pytest.mark.parametrize(("second_holds", "verdict"), [(True, "unsettled"), (False, "disagrees")])
def test_a_table_that_was_still_improving_unsettles_only_a_claim_that_it_could_decide(second_holds, verdict):
    claim = ClaimConfig(text="x", tables=("a", "b", "c"), most_tables=True, models="knn", quantity="score", above=0)
    cases = [("a", False, False), ("b", second_holds, False), ("c", False, True)]
    found = tuple(Case(table, "knn", "", "f1", None, holds, False, improving) for table, holds, improving in cases)
    assert Check(claim, found, ()).verdict == verdict


def test_tuning_rows_that_every_setting_gets_right_do_not_strip_the_linear_model_of_its_penalty(
    tmp_path, comparison_at
):
    y = np.arange(60) % 3
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)) + 8 * np.eye(3)[y], columns=list("abc"))
    linear = comparison_at(tmp_path, table.assign(y=np.array(list("pqr"))[y])).results()["t"].models["linear"]
    assert [fold.chosen.tuning_score for fold in linear.folds] == [1, 1, 1]
    assert min(settings.options["penalty"] for settings in linear.choices) >= 0.03


@pytest.mark.parametrize(("file", "target", "naive_bayes"), [("iris.csv", "species", 0.96), ("glass.csv", "type", 0.6)])
def test_shipped_tables_score_as_with_scikit_learn(tmp_path, comparison_at, file, target, naive_bayes):
    table = pd.read_csv(DATA / file).rename(columns={target: "y"})
    table["y"] = "class " + table["y"].astype(str)
    models = {"naive_bayes": {}, "knn": {"grid": {"k": 3}}, "linear": {"grid": {"penalty": 1}}}
    result = comparison_at(tmp_path, table, models=models, folds=10, scaling="minmax").results()["t"]
    splits = [(fold.train, fold.held_out) for fold in result.dataset.folds]
    pipeline = make_pipeline(MinMaxScaler(), KNeighborsClassifier(3))
    expected = cross_val_score(pipeline, table.drop(columns="y"), table["y"], cv=splits)
    np.testing.assert_allclose(
        [result.in_fold(n, f.chosen) for n, f in enumerate(result.models["knn"].folds)], expected
    )
    assert result.pooled("naive_bayes") == pytest.approx(naive_bayes, abs=0.05)


def test_a_diverged_setting_scores_as_the_trivial_model_and_any_baseline_can_join(tmp_path, comparison_at, table_of):
    grid = {"learning_rate": [1e6, 0.1], "activation": "relu", "epochs": 9}
    models = {"backprop": {"grid": grid}, "boosting": {"grid": {"leaves": 4, "learning_rate": 0.5}}}
    result = comparison_at(tmp_path, table_of("regression"), models=models, holdout=0.3).results()["t"]
    chosen, diverged = result.models["backprop"].folds[0].trials
    assert (chosen.settings.options["learning_rate"], diverged.training.stopped) == (0.1, "diverged")
    assert result.in_fold(0, diverged) == pytest.approx(result.pooled("dummy"))
    assert result.lead("boosting", "dummy").low > 0
