import numpy as np
import pandas as pd
import pytest

from netgain.evaluation.ranges import divide
from netgain.report.cells import condition_text
from netgain.report.language import using


def labels_of(train, evaluated, n_ranges=4):
    division = divide(pd.Series(train), pd.Series(evaluated), n_ranges)
    return [condition_text(division.conditions[code]) if code >= 0 else None for code in division.evaluated]


@pytest.mark.parametrize(
    ("train", "evaluated", "labels"),
    [
        (np.arange(1.0, 101), [0.0, 26, 250_000, np.nan], ["0 to 25", "26 to 50", "76 to 250,000", "(missing)"]),
        ([0.0] * 95 + [3, 4, 5, 6, 7], [0.0, 5], ["0", "3 to 7"]),
        ([1.0, 2, 3, 4, 5] + [9] * 95, [9.0, 2], ["9", "1 to 5"]),
        ([2019.0, 2020, 2020], [2019.0, 2020], ["2019", "2020"]),
        ([50.00001, 50.00002, 50.00003], [50.00002], ["50.00002"]),
        (
            pd.date_range("2020-01-01", periods=8),
            pd.to_datetime(["2020-01-04", None]),
            ["2020-01-03 to 2020-01-04", "(missing)"],
        ),
        (pd.Categorical(["b", "a", "b"]), pd.Categorical(["a", "new", None]), ["a", None, "(missing)"]),
        ([np.nan, np.nan], [1.0, np.nan], ["1", "(missing)"]),
    ],
)
def test_labels_read_as_a_person_would_write_them(train, evaluated, labels):
    assert labels_of(train, evaluated) == labels


def test_a_range_gets_the_words_and_marks_of_the_language():
    with using("pt"):
        assert labels_of([0.5, 0.75, 1234, 5678], [0.5, 1234, np.nan], 2) == [
            "0,5 a 0,75",
            "1.234 a 5.678",
            "(ausente)",
        ]
        assert labels_of(pd.Categorical(["1.5"]), pd.Categorical(["1.5"])) == ["1.5"]  # a level is the table's own text


def test_each_value_lies_in_the_range_that_its_label_names():
    rng = np.random.default_rng(0)
    for _ in range(40):
        train, evaluated = rng.choice(rng.integers(0, 999, rng.integers(1, 30)), (2, 50)).astype(float)
        for value, label in zip(evaluated, labels_of(train, evaluated, rng.integers(2, 6)), strict=True):
            ends = label.split(" to ")
            assert float(ends[0]) <= value <= float(ends[-1])
