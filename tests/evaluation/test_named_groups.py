import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import multilabel_confusion_matrix

from netgain.base.task import Task
from netgain.data.parts import Part
from netgain.evaluation.errors import Errors
from netgain.evaluation.named_groups import disparities, group_errors, groups_of
from netgain.evaluation.predictions import Evaluated, Prediction
from netgain.report.cells import condition_text


def errors_of(kind, classes, y, scores):
    rows, prediction = Part(pd.DataFrame(index=range(len(y))), np.array(y)), Prediction(np.array(scores), None)
    return Errors(Task(kind=kind, target="y", classes=classes), rows, Evaluated(rows, prediction, prediction))


def sizes(column):
    return {condition_text(label): int(members.sum()) for label, members in groups_of(column)}


def test_every_row_is_in_one_group():
    assert sizes(pd.Series(["b", "a", "b", None], dtype="category")) == {"b": 2, "(missing)": 1, "a": 1}
    assert len(sizes(pd.Series([f"town {k}" for k in range(99)], dtype="category"))) == 99
    assert sizes(pd.Series([*range(1, 9), 8, np.nan])) == dict.fromkeys("1234567", 1) | {"8": 2, "(missing)": 1}
    assert list(sizes(pd.Series(np.arange(100.0)))) == ["0 to 19", "20 to 39", "40 to 59", "60 to 79", "80 to 99"]
    assert sizes(pd.Series([np.nan, np.nan])) == {"(missing)": 2}


def test_class_rates_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    y, scores, town = rng.integers(0, 3, 900), rng.random((900, 3)), pd.Series(rng.choice(["p", "q"], 900))
    for group in group_errors(errors_of("multiclass", tuple("abc"), y, scores), town.astype("category")):
        members = town == condition_text(group.condition)
        matrices = multilabel_confusion_matrix(y[members], scores.argmax(axis=1)[members])
        for label, ((true_negatives, false_alarms), (missed, found)) in zip("abc", matrices, strict=True):
            wilson, miss = stats.binomtest(missed, missed + found).proportion_ci(method="wilson"), group.miss[label]
            assert (miss.rows, miss.mean) == (missed + found, pytest.approx(missed / (missed + found)))
            assert (miss.low, miss.high) == pytest.approx(tuple(wilson), abs=0.005)
            assert group.false_alarm[label].mean == pytest.approx(false_alarms / (false_alarms + true_negatives))


def test_a_group_of_one_is_reported_but_claims_nothing():
    town = pd.Series(["big"] * 3 + ["lone"], dtype="category")
    groups = group_errors(errors_of("regression", (), [1.0, 2, 3, 4], [1.5, 2, 4, 50]), town)
    assert groups[1].error.model_dump() == {"rows": 1, "mean": 46, "low": None, "high": None}
    assert not next(disparities({"town": groups}, None)).is_clear
    lone = group_errors(errors_of("binary", ("no", "yes"), [0, 1, 0, 1], [0.0, 1, 0, 0]), town)[1]
    assert (lone.miss["yes"].mean, lone.false_alarm) == (1, {})
    assert lone.miss["yes"].low < 0.05


def test_a_clear_disparity_is_not_hidden_by_a_tiny_group():
    town = pd.Series(["fair"] * 200 + ["poor"] * 200 + ["lone"], dtype="category")
    scores = np.repeat([1.0, 0, 1, 0], [180, 20, 100, 101])
    groups = group_errors(errors_of("binary", ("no", "yes"), np.ones(401, int), scores), town)
    (one,) = disparities({"town": groups}, "yes")
    assert (one.measure, *one.worst[0].values, *one.best[0].values, one.is_clear) == ("miss", "poor", "fair", True)
