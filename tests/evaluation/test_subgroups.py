import numpy as np
import pandas as pd
import pytest

from netgain.data.parts import Part
from netgain.evaluation.examples import worst_examples
from netgain.evaluation.predictions import Evaluated, Prediction
from netgain.evaluation.subgroups import Errors, rank_subgroups
from netgain.task import Task

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))
REGRESSION = Task(kind="regression", target="y")


def table(n):
    rng = np.random.default_rng(0)
    town = pd.Categorical(rng.choice(["big", "hard", "tiny"], n, p=[0.795, 0.2, 0.005]))
    return pd.DataFrame({"town": town, "twin": town, "x": rng.normal(size=n)}, index=np.arange(n) + 100), rng


def errors_of(task, frame, y, network, baseline):
    """The first half of the rows is evaluated, and the second half trained on."""
    whole, half = Part(frame, y), np.arange(len(y) // 2)
    predictions = (Prediction(scores[half], 0.5 if task == BINARY else None) for scores in (network, baseline))
    return Errors(task, whole.take(half + len(half)), Evaluated(whole.take(half), *predictions))


def test_the_worst_subgroup_is_the_planted_one_and_never_a_handful():
    frame, rng = table(4000)
    y = rng.normal(0, frame.town.map({"big": 1, "hard": 8, "tiny": 15}).astype(float)) + 20 * frame.x.to_numpy()
    fit = 20 * frame.x.to_numpy()
    subgroups, patterns = rank_subgroups(errors_of(REGRESSION, frame, y, fit, fit), list(frame))
    worst, expected = subgroups[0], pd.Series(np.abs(y - fit)[:2000]).groupby(frame.town.to_numpy()[:2000])
    assert (worst.column, worst.label, worst.rows) == ("town", "hard", expected.size()["hard"])
    assert worst.error.mean == pytest.approx(expected.mean()["hard"])
    assert worst.stands_out
    assert worst.evidence == ("baseline_fails_too",)
    assert "tiny" not in [subgroup.label for subgroup in subgroups]
    assert patterns[0] == worst
    assert "twin" not in [pattern.column for pattern in patterns]


def test_even_errors_make_no_subgroup_stand_out():
    frame, rng = table(2000)
    frame = frame.assign(**{f"noise {k}": rng.random(2000) for k in range(25)})
    y = rng.integers(0, 2, 2000)
    scores = np.where(rng.random(2000) < 0.2, 1 - y, y)
    subgroups, _ = rank_subgroups(errors_of(BINARY, frame, y, scores, scores), list(frame))
    assert subgroups[0].error.low > np.mean(scores != y)
    assert not any(subgroup.stands_out for subgroup in subgroups)


def test_class_evidence():
    frame, rng = table(4000)
    y = (rng.random(4000) < np.where(frame.town == "hard", 0.5, 0.05)).astype(int)
    subgroups, _ = rank_subgroups(errors_of(BINARY, frame, y, 0.0 * y, 1.0 * y), ["town"])
    assert {subgroup.label: subgroup.evidence for subgroup in subgroups} == {
        "yes": ("minority_class", "baseline_does_better"),
        "hard": ("mixed_classes", "baseline_does_better"),
        "big": (),
        "no": (),
    }


@pytest.mark.parametrize(("ceiling", "first"), [(1.2, "capped_target"), (99, "extreme_target")])
def test_a_cap_is_named_only_if_there_is_one(ceiling, first):
    frame, _ = table(2000)
    y = np.minimum(frame.x.to_numpy(), ceiling)
    subgroups, _ = rank_subgroups(errors_of(REGRESSION, frame, y, np.minimum(y, 0), y), [])
    assert subgroups[0].evidence[0] == first
    assert subgroups[0].bias == pytest.approx(-subgroups[0].error.mean)


def test_rows_unlike_the_training_rows_are_named_as_such():
    frame, rng = table(2000)
    frame.loc[:199, "x"] = np.nan
    y = rng.normal(size=2000)
    fit = y + frame.x.isna().to_numpy()
    worst = rank_subgroups(errors_of(REGRESSION, frame, y, fit, fit), ["x"])[0][0]
    assert (worst.label, worst.training_rows) == ("(missing)", 0)
    assert worst.evidence == ("few_training_rows", "missing_values", "baseline_fails_too")


@pytest.mark.parametrize(("rows", "has_some"), [(43, True), (8, False)])
def test_a_tiny_table_gets_subgroups_of_ten_rows_or_none(rows, has_some):
    frame, rng = table(2 * rows)
    subgroups, _ = rank_subgroups(errors_of(REGRESSION, frame, *rng.normal(size=(3, 2 * rows))), list(frame))
    assert bool(subgroups) == has_some
    assert all(subgroup.rows >= 10 for subgroup in subgroups)


def test_the_worst_examples_are_the_most_confident_mistakes():
    frame, _ = table(400)
    frame.loc[103, "x"] = 50
    y = (np.arange(400) % 4 == 3).astype(int)
    scores = y.astype(float)
    scores[[0, 3]] = 0.7, 0.1
    first, second = worst_examples(errors_of(BINARY, frame, y, scores, 0.0 * y), list(frame))
    assert (first.row, first.actual, first.predicted, first.probability, first.values["x"]) == (
        103,
        "yes",
        "no",
        pytest.approx(0.1),
        "50",
    )
    assert first.evidence == ("unusual_values", "minority_class", "baseline_fails_too")
    assert (second.row, second.baseline, second.evidence) == (100, "no", ("baseline_does_better",))
    assert worst_examples(errors_of(BINARY, frame, y, 1.0 * y, 0.0 * y), list(frame)) == ()


def test_classes_too_rare_to_rank_are_ranked_together():
    task = Task(kind="multiclass", target="y", classes=("common", "odd", "rare", "scarce"))
    y = np.tile([0] * 31 + [1, 2, 3] * 4, 2)
    always_common = np.eye(4)[0 * y]
    worst = rank_subgroups(errors_of(task, table(86)[0], y, always_common, always_common), ["x"])[0][0]
    assert (worst.label, worst.rows, worst.error.mean) == ("odd, rare or scarce", 12, 1)
    assert worst.evidence[0] == "minority_class"


@pytest.mark.parametrize("proportional", [True, False])
def test_size_is_blamed_only_if_errors_grow_with_it(proportional):
    frame, rng = table(2000)
    fit = np.exp(frame.x.to_numpy() / 2)
    y = fit + rng.normal(size=2000) * (fit / 5 if proportional else 0.2)
    subgroups, _ = rank_subgroups(errors_of(REGRESSION, frame, y, fit, fit), ["x"])
    assert any("large_target" in subgroup.evidence for subgroup in subgroups) == proportional
