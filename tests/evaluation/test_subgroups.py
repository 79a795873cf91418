import numpy as np
import pandas as pd
import pytest

from netgain.base.task import Task
from netgain.data.parts import Part
from netgain.evaluation.errors import Errors
from netgain.evaluation.examples import worst_examples
from netgain.evaluation.predictions import Evaluated, Prediction
from netgain.evaluation.subgroups import rank_subgroups, target_ranges, worst_relative
from netgain.report.cells import condition_text

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))
REGRESSION = Task(kind="regression", target="y")


def label(subgroup):
    return condition_text(subgroup.condition)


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
    assert (worst.column, label(worst), worst.rows) == ("town", "hard", expected.size()["hard"])
    assert worst.error.mean == pytest.approx(expected.mean()["hard"])
    assert worst.stands_out
    assert worst.evidence == ("baseline_fails_too",)
    assert "tiny" not in [label(subgroup) for subgroup in subgroups]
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
    assert {label(subgroup): subgroup.evidence for subgroup in subgroups} == {
        "yes": ("minority_class",),  # within one class, the models may differ only in their thresholds
        "hard": ("mixed_classes", "hard_class", "baseline_does_better"),
        "big": ("not_worse",),
        "no": ("not_worse",),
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
    assert (label(worst), worst.training_rows) == ("(missing)", 0)
    assert worst.evidence == ("biased", "few_training_rows", "missing_values", "baseline_fails_too")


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
        50,
    )
    assert first.evidence == ("unusual_values", "minority_class", "baseline_fails_too")
    assert (second.row, second.baseline, second.evidence) == (100, "no", ("baseline_does_better",))
    assert worst_examples(errors_of(BINARY, frame, y, 1.0 * y, 0.0 * y), list(frame)) == ()


def test_classes_too_rare_to_rank_are_ranked_together():
    task = Task(kind="multiclass", target="y", classes=("common", "odd", "rare", "scarce"))
    y = np.tile([0] * 31 + [1, 2, 3] * 4, 2)
    scores = np.eye(4)[np.where(np.arange(86) < 34, 0, y)]  # one row of each is wrong
    worst = rank_subgroups(errors_of(task, table(86)[0], y, scores, scores), [])[0][0]
    assert (label(worst), worst.rows, worst.error.mean) == ("odd, rare or scarce", 12, 0.25)
    assert worst.evidence[0] == "minority_class"


def test_a_small_class_that_fails_is_ranked_by_itself_and_one_wrong_row_is_not():
    task = Task(kind="multiclass", target="y", classes=("common", "failing", "lone", "fine"))
    y = np.tile([0] * 35 + [1] * 3 + [2] + [3] * 4, 2)
    scores = np.eye(4)[np.where(y == 3, 3, 0)]
    subgroups, patterns = rank_subgroups(errors_of(task, table(86)[0], y, scores, scores), [])
    assert [(label(one), one.rows, one.is_small) for one in subgroups] == [("failing", 3, True), ("common", 35, False)]
    assert patterns[0].confusion.model_dump() == {"actual": "failing", "predicted": "common", "rows": 3, "of": 3}
    assert patterns[0].evidence == ("minority_class", "few_training_rows", "confused_classes")


def test_relative_error_finds_what_the_absolute_one_hides():
    frame, rng = table(4000)
    y = 1 + 100 * rng.random(4000)
    fit = y + (2 + y / 10) * rng.choice([-1, 1], 4000)
    errors = errors_of(REGRESSION, frame, y, fit, fit)
    subgroups, _ = rank_subgroups(errors, ["x"])
    ranges = target_ranges(subgroups)
    assert (subgroups[0], worst_relative(subgroups)) == (ranges[-1], ranges[0])
    assert (ranges[-1].evidence[0], ranges[0].evidence) == ("large_target", ("small_target",))
    lowest = np.sort(y[:2000])[: ranges[0].rows]
    assert ranges[0].relative_error == pytest.approx(2 / lowest.mean() + 0.1)
    assert errors_of(REGRESSION, frame, y - 50, fit - 50, fit).relative() is None


def test_every_subgroup_has_evidence_and_a_repeat_names_the_one_that_it_repeats():
    frame, rng = table(4000)
    y = rng.normal(0, np.where(frame.town == "hard", 8, 1)) + 99 * frame.x.to_numpy()
    fit = 99 * frame.x.to_numpy()
    subgroups, _ = rank_subgroups(errors_of(REGRESSION, frame, y, fit, fit), list(frame))
    assert all(one.evidence for one in subgroups)
    first, twin = subgroups[:2]
    assert (first.overlap, twin.overlap.column, twin.overlap.share) == (None, "town", 1)


@pytest.mark.parametrize("proportional", [True, False])
def test_size_is_blamed_only_if_errors_grow_with_it(proportional):
    frame, rng = table(2000)
    fit = np.exp(frame.x.to_numpy() / 2)
    y = fit + rng.normal(size=2000) * (fit / 5 if proportional else 0.2)
    subgroups, _ = rank_subgroups(errors_of(REGRESSION, frame, y, fit, fit), ["x"])
    assert any("large_target" in subgroup.evidence for subgroup in subgroups) == proportional


def at_thresholds(frame, y, network, baseline):
    """Each model is its scores and its threshold."""
    rows = Part(frame, y)
    return Errors(BINARY, rows, Evaluated(rows, Prediction(*network), Prediction(*baseline)))


@pytest.mark.parametrize("flip", [False, True])
def test_errors_that_a_cost_threshold_accepts_are_not_blamed_on_the_model(flip):
    frame, rng = table(4000)
    risk = np.where(frame.town == "hard", 0.2, 0.01)
    y = (rng.random(4000) < risk).astype(int)
    y, risk, threshold = (1 - y, 1 - risk, 20 / 21) if flip else (y, risk, 1 / 21)
    subgroups, _ = rank_subgroups(at_thresholds(frame, y, (risk, threshold), (risk, 0.5)), ["town"])
    worse = [subgroup for subgroup in subgroups if subgroup.evidence != ("not_worse",)]
    assert (label(worse[0]), worse[0].evidence) == ("hard", ("threshold",))
    assert worse[0].accepted == ((frame.town == "hard") & (y == flip)).sum()
    assert not any("baseline_does_better" in subgroup.evidence for subgroup in subgroups)


def test_a_baseline_that_is_right_only_by_its_threshold_has_seen_no_sign():
    frame, _ = table(20)
    y, scores = np.arange(20) // 19, np.r_[np.full(19, 0.01), 0.06]
    for rival, evidence in ((scores, ()), (np.r_[scores[:19], 0.4], ("baseline_does_better",))):
        (example,) = worst_examples(at_thresholds(frame, y, (scores, 0.07), (rival, 0.05)), ["town"])
        assert example.evidence == ("minority_class", *evidence)


def test_a_rare_class_taken_for_a_rarer_one_is_not_falling_back_on_a_commoner():
    task = Task(kind="multiclass", target="y", classes=("common", "rare", "rarest"))
    y = np.repeat([0, 1, 2], [70, 20, 10])
    rows = Part(table(100)[0], y)
    for answer in (0, 2):
        prediction = Prediction(np.eye(3)[np.where(y == 1, answer, y)], None)
        errors = Errors(task, rows, Evaluated(rows, prediction, prediction))
        for worst in (rank_subgroups(errors, [])[0][0], worst_examples(errors, ["town"])[0]):
            assert ("minority_class" in worst.evidence) == (answer == 0)
