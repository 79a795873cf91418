import numpy as np
import pandas as pd
import pytest

from netgain.config.data import DataConfig
from netgain.data.target import fit_target, labelled_rows
from netgain.errors import UserError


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
    assert target.task.name in target.reason


def test_a_stated_task_wins_and_needs_no_reason():
    target = fit({"1": 5, "2": 5, "3": 5}, task="regression")
    assert (target.task.kind, target.reason) == ("regression", "")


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
    assert "4 rows" in notes[0]


def test_a_class_spelled_like_a_missing_value_is_pointed_out():
    counts = {"yes": 5, "no": 5, "NA": 5}
    assert 'data.labels: {NA: ""}' in fit(counts).notes[0]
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
