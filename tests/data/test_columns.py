import numpy as np
import pandas as pd
import pytest

from netgain.base.errors import UserError
from netgain.config.reading import ReadingConfig
from netgain.data.columns import Schema, find_column, infer_schema

NAN = np.nan
MANY = [str(number) for number in range(30)]


def cells(values, **others):
    return pd.DataFrame({"x": values, **others}, dtype="str")


def fit(values, **keys):
    return infer_schema(cells(values), ReadingConfig(**keys))


def parse(values, **keys):
    schema = fit(values, **keys)
    typed, notes = schema.parse(cells(values))
    return typed["x"], " ".join(map(str, (*schema.notes, *notes)))


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["1,234.5", "2,000", "1,00,000"], [1234.5, 2000, 100000]),
        (["1.234,5", "2.000", "0,125"], [1234.5, 2000, 0.125]),
        (["2,5", "1,234"], [2.5, 1.234]),
        (["1\u00a0234,5", "1'000"], [1234.5, 1000]),
        (["12%", "12.3 %", "-5%"], [0.12, 0.123, -0.05]),
        (["$30", "-$2.50", "R$ 4", "($7)"], [30, -2.5, 4, -7]),
        (["5 €", "€6"], [5, 6]),
        (["\u22123", "4-", "\uff11\uff12", "+1e3", ".5"], [-3, -4, 12, 1000, 0.5]),
        (["1", "NA", "None", "null", "N/A", "#DIV/0!", None], [1, *[NAN] * 6]),
        ([f"{number} kg" for number in MANY], range(30)),
        (["18.00.00", "06.30.00"], [18, 6.5]),
        (["12:15 AM", "6:45 pm", "23:00:36"], [0.25, 18.75, 23.01]),
    ],
)
def test_numbers_in_every_spelling(values, numbers):
    np.testing.assert_array_equal(parse(values)[0], np.array(numbers, float), strict=True)


def test_an_unclear_decimal_mark_is_named_and_can_be_settled():
    for values in (["1,459", "1,510"], ["1,234", "850"], ["1.234", "850"], ["1.230 €", "850 €"]):
        with pytest.raises(UserError, match=f"{values[0]}.*data.decimal"):
            fit(values)
    for values, numbers in ((["1,230", "850"], [1230, 850]), (["1.459", "1.510"], [1.459, 1.51])):
        typed, notes = parse(values)
        assert list(typed) == numbers
        assert "data.decimal" in notes
    assert list(parse(["1,234", "850"], decimal=",")[0]) == [1.234, 850]
    table = cells(["1.234", "850"], other=["2,5", "3"])
    assert infer_schema(table, ReadingConfig(), names=["x"]).parse(table)[0].to_dict("list") == {"x": [1234, 850]}


def test_new_rows_with_the_other_decimal_mark_are_not_misread():
    assert list(fit(["2,5", "1,234"]).parse(cells(["2.5", "1.234"]))[0]["x"]) == [2.5, 1.234]
    with pytest.raises(UserError, match="unclear what '1,234' means"):
        fit(["2.5", "1.234"]).parse(cells(["2,5", "1,234"]))


@pytest.mark.parametrize("extra", [[], ["NA"]])
def test_values_beyond_float32_are_missing_and_counted(extra):
    typed, notes = parse(["1", "inf", "-Infinity", "1e39", "1e38", *extra])
    assert list(typed.dropna()) == [1, 1e38]
    assert "3 values" in notes


def test_stray_words_among_numbers_are_missing_and_named():
    typed, notes = parse([*MANY, *["withheld"] * 20])
    assert (typed.dtype, typed.isna().sum()) == (float, 20)
    assert "20 values" in notes
    assert "'withheld'" in notes


def test_a_few_numbers_beside_a_word_are_levels_unless_the_config_says_otherwise():
    values = ["1", "2", "2", "3+"]
    typed, notes = parse(values)
    assert list(typed) == values
    assert "data.types" in notes
    np.testing.assert_array_equal(parse(values, types={"X": "number"})[0], [1, 2, 2, NAN])
    with pytest.raises(UserError, match=r"data\.types"):
        fit(["a", "b"], types={"x": "date"})


@pytest.mark.parametrize(
    "values",
    [["NA", "None", "BR"], ["True", "False"], ["1st", "2nd"], ["1.2.3", "1.10.2"], ["10-19", "20-29"], ["May", "June"],
     ["12345678901234567", "12345678901234568"], ["$", "$$"]],
)  # fmt: skip
def test_text_stays_as_spelled(values):
    assert list(parse(values)[0]) == values


def test_labels_stay_as_spelled():
    assert fit(["-1", "2", "2.0", "2", "01"], types={"x": "category"})["x"].levels == ("-1", "01", "2")


def test_spellings_merge_into_the_commonest_whatever_the_order():
    values = ["yes", "Yes", "YES", "Yes", "no  way", "No way", "Cafe\u0301", "Café", "Café"]
    assert fit(values)["x"].levels == fit(values[::-1])["x"].levels == ("Café", "No way", "Yes")
    assert "4 values were merged" in parse(values)[1]


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d %H:%M", "%d/%m/%Y %H:%M", "%m/%d/%Y %I:%M %p", "%m/%d/%y %H:%M", "%Y/%m/%d %H:%M", "%Y-%m-%dT%H:%M:%SZ"],
)
def test_dates_with_times(spelling):
    moments = pd.to_datetime(["2024-02-01 18:30", "1999-12-31 06:05", "2024-05-05 12:00"])
    assert list(parse(moments.strftime(spelling))[0]) == list(moments)


@pytest.mark.parametrize("spelling", ["%Y%m%d", "%Y%m%dT000000", "%d%b%Y", "%Y-%m", "%m/%Y", "%b-%y", "%B %Y"])
def test_compact_dates_and_months(spelling):
    months = pd.to_datetime(["2024-02-01", "1999-12-01", "2024-05-01"])
    assert list(parse(months.strftime(spelling))[0]) == list(months)


@pytest.mark.parametrize("spelling", ["{y}Q{q}", "{y}-T{q}", "Q{q} {y}", "{q}T{y}"])
def test_a_quarter_is_its_first_day(spelling):
    values = [spelling.format(y=year, q=quarter) for year, quarter in ((2024, 1), (1999, 4), (2024, 2))]
    assert list(parse(values)[0]) == list(pd.to_datetime(["2024-01-01", "1999-10-01", "2024-04-01"]))


@pytest.mark.parametrize("spelling", ["%G-W%V", "%GW%V", "w%V %G", "%G-W%V-%u"])
def test_an_iso_week_is_its_monday(spelling):
    mondays = pd.date_range("2020-12-14", periods=6, freq="7D")  # 2020 has a week 53
    assert list(parse(mondays.strftime(spelling))[0]) == list(mondays)


def test_dates_in_mixed_spellings_do_not_become_levels_in_silence():
    values = [f"{day}/01/2024" if day % 2 else f"Jan {day}, 2024" for day in range(1, 30)]
    assert "no one date format" in parse(values)[1]


def test_day_or_month_is_asked_for():
    values = ["01/02/2024", "03/04/2024"]
    with pytest.raises(UserError, match=r"'01/02/2024'.*data\.day_first"):
        fit(values)
    assert "data.day_first" in str(infer_schema(cells(values), ReadingConfig(), strict=False).notes[0])
    assert list(parse(values, day_first=True)[0].dt.month) == [2, 4]
    assert list(parse(values, day_first=False)[0].dt.month) == [1, 3]


def test_one_row_alone_parses_as_in_a_batch_after_a_trip_through_json():
    table = cells(["2,5", "1,234", None], day=["31/01/2024", "01/02/2024", None], word=["a", "A", "None"])
    schema = infer_schema(table, ReadingConfig())
    stored = Schema.model_validate_json(schema.model_dump_json())
    alone = pd.concat([stored.parse(table.iloc[[row], ::-1])[0] for row in range(3)])
    pd.testing.assert_frame_equal(alone, schema.parse(table)[0])
    assert (alone["x"][1], alone["day"][1].month) == (1.234, 2)


def test_unseen_levels_survive_and_are_counted():
    schema = fit(["b", "c"])
    typed, _ = schema.parse(pd.DataFrame({"extra": "1", "X ": ["a", "B", "a", None]}, dtype="str"))
    assert list(typed["x"].cat.categories) == ["b", "c", "a"]
    assert schema.unseen(typed) == {"x": 2}
    with pytest.raises(UserError, match=r"lacks 1 column.*'x'"):
        schema.parse(pd.DataFrame({"y": ["a"]}))


def test_columns_are_found_despite_case_only_when_that_is_unambiguous():
    assert find_column(["Total Charges", "age"], "totalcharges", key="data.target") == "Total Charges"
    assert find_column(["Age", "age"], "age", key="data.target") == "age"
    with pytest.raises(UserError, match=r"data\.target.*'Age' or 'age'"):
        find_column(["Age", "age"], "AGE", key="data.target")
