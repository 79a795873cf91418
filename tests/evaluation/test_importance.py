import numpy as np
import pandas as pd
import pytest
from scipy import stats

from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part
from netgain.evaluation.importance import Permutation, rank_agreement, related_columns

REGRESSION = Task(kind="regression", target="y")


def importance_of(predict, frame, metric="rmse", task=REGRESSION):
    y = predict(frame).astype(int if task.is_classification else float)
    rows, folds = Part(frame, y), np.zeros(len(y), dtype=int)
    permutation = Permutation(
        lambda x, folds: predict(x), frame.shape[1], 0.5, metric, task, rows, folds, CostsConfig(), frame.shape[1]
    )
    return permutation.importance(list(frame), 5, np.random.default_rng(0))


def test_importance_is_the_closed_form_and_a_category_moves_as_one():
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(3000, 2)), columns=["unused", "x"], index=rng.permutation(3000))
    frame["sign"] = pd.Categorical(rng.choice(["up", "down"], 3000))
    found = importance_of(lambda rows: (3 * rows.x + (rows.sign == "up") - (rows.sign == "down")).to_numpy(), frame)
    assert [(one.column, one.strength_rank) for one in found] == [("x", 2), ("sign", 3), ("unused", 1)]
    assert [one.mean for one in found] == pytest.approx([3 * 2**0.5, 2**0.5, 0], rel=0.04)
    assert rank_agreement([one.mean for one in found], [2, 3, 1]) == pytest.approx(
        stats.spearmanr([1, 2, 3], [2, 3, 1]).statistic
    )


@pytest.mark.parametrize(("metric", "drop"), [("roc_auc", 0.5), ("accuracy", 2 * 0.002)])
def test_a_rare_class_is_sampled_and_weighted_back(metric, drop):
    frame = pd.DataFrame({"flag": (np.arange(10_000) < 20).astype(float)})
    task = Task(kind="binary", target="y", classes=("no", "yes"))
    (found,) = importance_of(lambda rows: rows.flag.to_numpy(), frame, metric, task)
    assert found.mean == pytest.approx(drop, rel=0.3)


def test_a_wide_table_is_screened_by_the_model_and_not_by_strength():
    frame = pd.DataFrame(np.random.default_rng(2).normal(size=(100, 200))).add_prefix("c")
    found = importance_of(lambda rows: (rows.c199 * rows.c150).to_numpy(), frame)
    assert len(found) == 60
    assert {one.column for one in found[:2]} == {"c199", "c150"}
    assert set(range(1, 11)) <= {one.strength_rank for one in found}


@pytest.mark.parametrize("rows", [60, 3000])
def test_related_columns_are_found_and_independent_ones_are_not(rows):
    rng = np.random.default_rng(3)
    years = rng.integers(0, 3, rows)
    frame = pd.DataFrame({"years": years * 4.0, "degree": pd.Categorical(np.array(["b", "c", "a"])[years])})
    frame = frame.assign(noise=rng.random(rows), name=pd.Categorical(map(str, range(rows))), constant=1.0)
    expected = {"years": "degree", "degree": "years", "noise": None, "name": None, "constant": None}
    assert related_columns(frame, rng) == expected
