import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.data import DataConfig
from netgain.config.schema import GoalConfig
from netgain.data.target import fit_target, labelled_rows


def column(counts):
    return pd.DataFrame({"y": [label for label, rows in counts.items() for _ in range(rows)]}, dtype="str")


def fit(counts, **keys):
    return fit_target(column(counts), DataConfig(target="y", **keys))


def numbered(counts, start=0):
    return {str(start + position): rows for position, rows in enumerate(counts) if rows}


@pytest.mark.parametrize(
    ("counts", "kind"),
    [
        ({"a": 5, "b": 5, "c": 5}, "multiclass"),
        ({"0.5": 9, "1.5": 4}, "binary"),
        (numbered([70, 76, 17, 0, 13, 9, 29], 1), "multiclass"),
        (numbered([30] * 26), "multiclass"),
        (numbered([4, 30, 200, 300, 120, 20, 3], 3), "regression"),
        (numbered([90, 50, 30, 20, 12, 9, 6, 4, 3, 2, 1, 1]), "regression"),
        ({"0.5": 9, "1.5": 9, "2.5": 9}, "regression"),
    ],
)
def test_the_task_is_inferred_and_explained(counts, kind):
    target = fit(counts)
    assert target.task.kind == kind
    assert target.task.name in str(target.reason)


def test_a_stated_task_wins_and_needs_no_reason():
    target = fit({"1": 5, "2": 5, "3": 5}, task="regression")
    assert (target.task.kind, target.reason) == ("regression", None)


@pytest.mark.parametrize(
    ("counts", "keys", "classes"),
    [
        ({"True": 4, "False": 9}, {}, ("False", "True")),
        ({"-1": 4, "1": 9}, {}, ("1", "-1")),
        ({"2": 5, "4": 5}, {}, ("2", "4")),
        ({"0": 4, "1": 9}, {"positive": "1.0"}, ("0", "1")),
        ({"Yes": 5, "YES": 2, "yes": 1, "No": 7}, {}, ("Yes", "No")),
        ({"10": 5, "9": 5, "2": 5}, {}, ("2", "9", "10")),
        ({"a.": 3, "A": 3, "b": 4}, {"labels": {"a.": "A"}, "positive": "a"}, ("b", "A")),
    ],
)
def test_classes_keep_their_spelling_with_the_positive_last(counts, keys, classes):
    assert fit(counts, **keys).task.classes == classes


def test_bins_agree_with_pandas_and_can_be_renamed():
    cells = column(numbered([1] * 120))
    target = fit_target(cells, DataConfig(target="y", bins=(30, 50, 100), labels={"<=30": "low"}))
    assert target.task.classes == ("low", "(30, 50]", "(50, 100]", ">100")
    expected = pd.cut(np.arange(120), [-np.inf, 30, 50, 100, np.inf], labels=False)
    assert (target.encode(cells) == expected).all()


@pytest.mark.parametrize("keys", [{}, {"bins": (2,)}])
def test_rows_without_a_usable_target_are_counted_and_keep_their_numbers(keys):
    cells = pd.DataFrame({"y": ["1.5", None, "inf", "2.5", "NA", "1e39", "3"]}, dtype="str")
    kept, notes = labelled_rows(cells, DataConfig(target="y", **keys))
    assert kept.index.tolist() == [0, 3, 6]
    assert notes[0].values["rows"] == 4


def test_a_class_spelled_like_a_missing_value_is_pointed_out():
    counts = {"yes": 5, "no": 5, "NA": 5}
    assert fit(counts).notes[0].values["setting"] == 'data.labels: {NA: ""}'
    assert len(labelled_rows(column(counts), DataConfig(target="y", labels={"NA": ""}))[0]) == 10


@pytest.mark.parametrize(
    ("counts", "keys", "message"),
    [
        ({"a": 12}, {}, "one value only, a, in all 12"),
        ({"a": 12, "b": 9, "c": 2}, {}, "class c has 2 rows of 23"),
        ({f"name {letter}": 1 for letter in "abcdefghijklmno"}, {}, "too many to be classes"),
        ({"a": 5, "b": 5}, {"positive": "c"}, r"\(a and b\), but is c"),
        ({"a": 5, "b": 5, "c": 5}, {"positive": "a"}, "two classes"),
        ({"a": 5, "b": 5}, {"task": "regression"}, "needs a numeric target"),
        ({"a": 5, "b": 5}, {"bins": (1,)}, "data.bins needs a numeric target"),
    ],
)
def test_an_unusable_target_is_refused_by_name(counts, keys, message):
    with pytest.raises(UserError, match=message):
        fit(counts, **keys)


@pytest.mark.parametrize("mean", [0.4, 0.8, 1.5])
@pytest.mark.parametrize("rows", [400, 5000])
def test_a_count_is_a_quantity(mean, rows):
    for seed in range(3):
        assert fit(numbered(np.bincount(np.random.default_rng(seed).poisson(mean, rows)))).task.kind == "regression"


def test_many_numbered_classes_are_told_from_a_quantity():
    rng = np.random.default_rng(0)
    for sizes in (rng.poisson(25, 100), [30] * 120, rng.integers(8, 90, 60)):
        assert len(fit(numbered(sizes)).task.classes) == len(sizes)
    for sizes in (rng.poisson(10 + 40 * np.sin(np.linspace(0, 3, 90))), [20] * 101):
        target = fit(numbered(sizes))
        assert target.task.kind == "regression"
        assert "data.task: classification" in str(target.reason)


@pytest.mark.parametrize("keys", [{}, {"task": "regression"}])
def test_a_mostly_zero_target_is_judged_by_rmse_with_the_reason(keys):
    amounts = {f"{number}.5": 1 for number in range(20)}
    target = fit({"0": 80} | amounts, **keys)
    assert GoalConfig().criterion(target.task).metric == "rmse"
    assert target.metric_reason.values == {"target": "y", "value": 0, "share": 0.8}
    assert GoalConfig(metric="mae").criterion(target.task).metric == "mae"
    assert GoalConfig().criterion(fit({"0": 2} | amounts, **keys).task).metric == "mae"


@pytest.mark.parametrize(("label", "rows"), [("<1.0", 1), ("500+", 1), ("DNF", 20)])
@pytest.mark.parametrize("keys", [{}, {"bins": (50,)}])
def test_a_written_target_is_not_left_out_unasked(label, rows, keys):
    cells = column(numbered([1] * 200) | {label: rows})
    with pytest.raises(UserError, match=r"data\.labels: .*NUMBER"):
        labelled_rows(cells, DataConfig(target="y", **keys))
    for value, kept in (("0.5", 200 + rows), ("", 200)):
        assert len(labelled_rows(cells, DataConfig(target="y", labels={label: value}, **keys))[0]) == kept


def test_durations_and_padded_numbers_can_be_the_target():
    cells = column({"22:30": 1, "24:45": 1, "31:15": 1})
    config = DataConfig(target="y")
    assert list(fit_target(cells, config).encode(labelled_rows(cells, config)[0])) == [22.5, 24.75, 31.25]
    assert fit({"007": 5, "120": 5, "033": 5}).task.classes == ("007", "033", "120")
    assert fit({"007": 5, "120": 5, "033": 5}, task="regression").task.kind == "regression"


def test_classes_that_differ_in_case_are_not_merged_unasked():
    chords = {"Cm7": 5, "CM7": 9, "G7": 5}
    with pytest.raises(UserError, match=r"CM7 and Cm7.*\{y: true\}.*\{y: false\}"):
        fit(chords)
    assert fit(chords, match_case={"y": True}).task.classes == ("CM7", "Cm7", "G7")
    assert fit(chords, match_case={"y": False}).task.classes == ("CM7", "G7")
    assert fit(chords, labels={"Cm7": "minor"}).task.classes == ("CM7", "G7", "minor")
    assert fit({"aa": 5, "Aa": 5, "AA": 5}).task.classes == ("AA", "Aa", "aa")
    assert fit({"a": 5, "A": 9}, positive="A").task.classes == ("a", "A")
    assert fit({"Y": 5, "y": 4, "N": 9, "n": 4}).task.classes == ("N", "Y")
