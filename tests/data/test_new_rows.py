"""Rows to predict are held to the training rows' scale and clock."""

import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data.columns import Schema, infer_schema

SHAPES = {
    "uniform": lambda rng, n: rng.uniform(0, 100, n),
    "narrow": lambda rng, n: rng.normal(170, 10, n),
    "centred": lambda rng, n: rng.normal(0, 1, n),
    "skewed": lambda rng, n: rng.lognormal(3, 1, n),
    "mostly zero": lambda rng, n: rng.exponential(50, n) * (rng.random(n) < 0.4),
}


def cells(values):
    return pd.DataFrame({"x": [str(value) for value in values]}, dtype="str")


def fit(values, **keys):
    return infer_schema(cells(values), ReadingConfig(**keys))


def read(training, new, **keys):
    typed, notes = Schema.model_validate_json(fit(training, **keys).model_dump_json()).parse(cells(new))
    return list(typed["x"]), notes


@pytest.mark.parametrize("draw", SHAPES.values(), ids=SHAPES)
def test_another_unit_stops_and_drift_does_not(draw):
    rng = np.random.default_rng(0)
    training = draw(rng, 400)
    for factor in (1000, 0.001):
        with pytest.raises(UserError, match=r"'x' is on another scale.*data\.any_scale"):
            read(training, draw(rng, 60) * factor)
    for size in (1, 3, 60):
        for factor in (0.3, 1, 3):
            new = draw(rng, size) * factor
            assert read(training, new)[0] == list(new)


def test_a_counter_runs_on_and_one_odd_row_gets_a_note():
    assert read(range(1, 101), range(101, 600))[0] == list(range(101, 600))
    for new in ([50_000], [20, 30, 40, 50_000]):
        values, notes = read(range(1, 101), new)
        assert values == new
        assert "1 value far beyond" in str(notes[0])


def test_a_studys_own_rows_are_never_refused_and_the_stop_can_be_lifted():
    later = [10_000, 20_000, 30_000]
    assert list(fit(range(1, 101)).select(["x"]).parse(cells(later))[0]["x"]) == later
    assert read(range(1, 101), later, any_scale=["X"]) == (later, ())


def test_a_percent_sign_on_one_side_only_stops_even_one_row():
    percentages = [f"{number}%" for number in range(1, 30)]
    assert read(percentages, ["12%", "0.12"])[0] == [0.12, 0.12]
    with pytest.raises(UserError, match="Add the % sign"):
        read(percentages, [12])
    with pytest.raises(UserError, match="Remove the % sign"):
        read(range(1, 30), ["12%"])


def test_another_written_unit_stops():
    with pytest.raises(UserError, match="'10 lb'"):
        read([f"{number} kg" for number in range(30)], ["10 lb", "20 lb", "30 lb"])


def test_number_marks_follow_the_training_table():
    assert read([f"{number},5" for number in range(800, 830)], ["1.200", "850.125"])[0] == [1200, 850.125]
    assert read([f"{number}.5" for number in range(800, 830)], ["1,200"])[0] == [1200]


@pytest.mark.parametrize("day", ["2024-03-15T", "15/03/2024 "])
def test_times_are_on_the_training_rows_clock(day):
    new = [f"{day}17:00:00-03:00", f"{day}17:00:00", f"{day}20:00:00+00:00", "2024-03-15T20:00:00Z"]
    assert read([f"{day}09:00:00-03:00", f"{day}10:00:00-03:00"], new)[0] == [pd.Timestamp("2024-03-15 17:00")] * 4


def test_a_time_whose_zone_cannot_be_known_stops():
    with pytest.raises(UserError, match="training rows had none"):
        read(["2024-03-15 09:00"], ["2024-03-15 12:00Z"])
    with pytest.raises(UserError, match="training rows had several"):
        read(["2024-01-15 09:00+01:00", "2024-07-15 09:00+02:00"], ["2024-03-15 12:00"])


def test_a_schema_from_release_0_2_0_parses_as_it_did():
    rest = '"decimal":".","grouped":false,"unit":"{}","date_format":"{}","levels":[]'
    columns = [("born", "date", "", "%d-%m-%y"), ("at", "date", "", "ISO8601"), ("lap", "time", "", "ISO8601"),
               ("size", "number", "M", "ISO8601")]  # fmt: skip
    stored = ",".join(f'{{"name":"{name}","kind":"{kind}",{rest.format(*more)}}}' for name, kind, *more in columns)
    schema = Schema.model_validate_json(f'{{"format":1,"columns":[{stored}],"notes":[]}}')
    row = {"born": "13-01-50", "at": "2024-03-15T17:00-03:00", "lap": "37:30", "size": "3M"}
    born, at, lap, size = schema.parse(pd.DataFrame([row], dtype="str"))[0].iloc[0]
    assert (born.year, at.hour, np.isnan(lap), size) == (2050, 20, True, 3)
