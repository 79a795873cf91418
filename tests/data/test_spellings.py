"""Short years, month names, durations, suffixes, codes and letter case."""

import numpy as np
import pandas as pd
import pytest
from babel.dates import format_date

from netgain.base.errors import UserError
from netgain.config.data import DataConfig
from netgain.config.reading import ReadingConfig
from netgain.data.columns import Schema, infer_schema
from netgain.data.target import fit_target

SIZES = range(101, 131)


def cells(values):
    return pd.DataFrame({"x": list(values)}, dtype="str")


def fit(values, **keys):
    return infer_schema(cells(values), ReadingConfig(**keys))


def read(values, new=None, **keys):
    stored = Schema.model_validate_json(fit(values, **keys).model_dump_json())
    return list(stored.parse(cells(values if new is None else new))[0]["x"])


def days(first, last, count=150, seed=0):
    every = pd.date_range(f"{first}-01-01", f"{last}-12-31")
    return every[np.random.default_rng(seed).integers(len(every), size=count)]


@pytest.mark.parametrize(
    "spelling", ["%d-%m-%y", "%m/%d/%y", "%y-%m-%d", "%y/%m/%d", "%d/%b/%y", "%d %m %y", "%d%b%y", "%b %d, %y"]
)
@pytest.mark.parametrize(("first", "last"), [(1950, 1999), (1932, 2005), (1935, 1965), (2015, 2023), (1995, 2035)])
def test_short_dates_get_their_century_and_order(spelling, first, last):
    dates = days(first, last)
    assert read(dates.strftime(spelling)) == list(dates)


def test_a_short_date_is_read_right_or_stops():
    rng = np.random.default_rng(0)
    right = 0
    for seed in range(60):
        first = int(rng.integers(1931, 2024))
        dates = days(first, int(rng.integers(first, 2025)), count=int(rng.integers(20, 80)), seed=seed)
        try:
            found = read(dates.strftime(("%d/%m/%y", "%m/%d/%y", "%y/%m/%d")[seed % 3]))
        except UserError:
            continue
        assert found == list(dates)
        right += 1
    assert right >= 45


def test_an_unclear_century_or_order_is_asked_for():
    for first, last in ((1922, 2020), (2024, 2055)):
        dates = days(first, last, count=900)
        with pytest.raises(UserError, match=r"data\.last_year"):
            fit(dates.strftime("%d/%m/%y"))
        assert read(dates.strftime("%d/%m/%y"), last_year={"X": last}) == list(dates)
    march = pd.date_range("2024-03-01", "2024-03-20")
    with pytest.raises(UserError, match=r"data\.year_first"):
        fit(march.strftime("%y-%m-%d"))
    assert read(march.strftime("%y-%m-%d"), year_first=True) == list(march)
    assert read(march.strftime("%y-%m-%d"), day_first=True)[0] == pd.Timestamp("2001-03-24")


def test_a_later_row_keeps_the_century_and_an_iso_date_its_own():
    found = read(days(1950, 1999).strftime("%d/%m/%y"), ["13/01/47", "13/01/03", "2050-01-13"])
    assert [date.year for date in found] == [1947, 2003, 2050]


@pytest.mark.parametrize(
    "spelling", ["%m/%d/%Y %I:%M:%S %p", "%Y-%m-%d %I:%M %p", "%d/%m/%y %I:%M%p", "%b %d, %Y %I %p"]
)
@pytest.mark.parametrize("hour", [0, 12, 15])
def test_twelve_hour_clocks(spelling, hour):
    moments = days(2015, 2020, 40) + pd.Timedelta(hours=hour)
    for habit in ("M", "m"):
        written = moments.strftime(spelling).str.replace(
            r"[AP]M$", lambda m, h=habit: m[0].lower() if h == "m" else m[0], regex=True
        )
        assert read(written) == list(moments)


@pytest.mark.parametrize("language", ["pt", "es", "fr", "de", "it", "pl", "ru", "tr"])
@pytest.mark.parametrize("pattern", ["dd/MMM/yyyy", "long", "dd-MMM-yy"])
def test_month_names_in_other_languages(language, pattern):
    dates = days(2015, 2023, 60)
    assert read([format_date(date, pattern, language) for date in dates]) == list(dates)


def test_months_without_a_day_or_accents():
    assert read(["marco/2021", "Dez/2020", "fev/2022"]) == list(pd.to_datetime(["2021-03", "2020-12", "2022-02"]))


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["22:30", "37:15", "125:00"], [22.5, 37.25, 125]),
        (["59:30", "1:02:15", "20:00"], [59.5, 62.25, 20]),
        (["1:07.5", "0:45.0"], [1.125, 0.75]),
        (["36:15:00", "1:30:00", "-0:30:00"], [36.25, 1.5, -0.5]),
        (["18:30", "18:30:36", "6:00"], [18.5, 18.51, 6]),
        (["1h 30m", "45 mins", "2 hours", "1h15", "1 day, 3:00:00", "PT1H30M"], [1.5, 0.75, 2, 1.25, 27, 1.5]),
        ([*(f"{size} min" for size in SIZES), "3 h"], [*(size / 60 for size in SIZES), 3]),
    ],
)
def test_durations(values, numbers):
    assert read(values) == pytest.approx(numbers)


def test_a_slow_row_is_kept_although_the_training_rows_fit_a_clock():
    assert read(["21:30", "23:59"], ["26:15"]) == [26.25]


@pytest.mark.parametrize(
    ("spelling", "factor"),
    [("{}K", 1e3), ("€{}.0M", 1e6), ("{} mil €", 1e3), ("(${}bn)", -1e9), ("USD {}k", 1e3), ("CHF {}'000.00", 1e3),
     ("{} m2", 1), ("{}m²", 1), ("{} K", 1), ("{}m", 1), ("{} EUR", 1)],
)  # fmt: skip
def test_suffixes_units_and_currency_codes(spelling, factor):
    assert read([spelling.format(size) for size in SIZES]) == [size * factor for size in SIZES]


def test_mixed_suffixes_share_one_scale():
    assert read([*(f"1.{size}M" for size in SIZES), "701K"])[-2:] == [1_130_000, 701_000]
    assert read([*(f"{size}M" for size in SIZES), "701K", "1.5B", "950"])[-4:] == [130e6, 701e3, 1.5e9, 950]


@pytest.mark.parametrize(
    "values",
    [
        [f"{size}{letter}" for size in SIZES for letter in "ABK"],
        [f"{size}{letter}" for size in SIZES for letter in "DM"],
        [f"SKU {size}" for size in SIZES],
        ["1m75", "1m80", "1d20"],
        ["00533", "47916", "20760"] * 4,
        [f"{number:03d}" for number in range(1, 40)] * 2,
    ],
)
def test_codes_stay_as_spelled(values):
    assert read(values) == values


def test_mixed_units_are_pointed_out():
    (note,) = fit([f"{size} {unit}" for size in SIZES for unit in ("lb", "kg")]).notes
    assert note.values["endings"] == ("kg", "lb")


@pytest.mark.parametrize(
    "values",
    [
        [f"{month:02d}" for month in range(1, 13)],
        [f"{hour:02d}30" for hour in range(24)],
        [f"{amount:08d}" for amount in range(7, 9000, 13)],
        ["007.5", "012.25"],
    ],
)
def test_padded_quantities_stay_numbers(values):
    assert read(values) == [float(value) for value in values]


def test_a_code_is_recognized_after_a_spreadsheet_strips_its_zeros():
    assert read(["00533", "47916"], ["533", "533.0"]) == ["00533", "00533"]
    assert read(["00533", "47916"], types={"x": "number"}) == [533, 47916]


def test_case_tells_levels_apart_only_in_short_codes():
    for values in (["aa", "Aa", "AA"], ["Cm7", "CM7", "G"], ["AaBb", "AABb", "aabb"]):
        assert read(values) == values
        assert len(set(read(values, match_case={"x": False}))) < 3
    for values in (["No", "no", "NO"], ["SP", "sp"], ["New York", "new york", "NEW YORK"]):
        assert len(set(read(values))) == 1
        assert read(values, match_case={"x": True}) == values


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y年%m月%d日 %H:%M",
        "%H:%M %d/%m/%Y",
        "%I:%M %p %m/%d/%Y",
        "%d/%m/%Y às %H:%M",
        "%d/%b/%Y:%H:%M:%S -0300",
        "%a %b %d %H:%M:%S +0000 %Y",
        "%Y/%m/%d %I:%M:%S %p GMT-3",
    ],
)
def test_the_time_may_stand_anywhere(spelling):
    moments = days(2019, 2023, count=40) + pd.Timedelta("17h 45min")
    assert read(moments.strftime(spelling)) == list(moments)


@pytest.mark.parametrize("timed", [2, 20, 38])
def test_some_dates_may_lack_their_time(timed):
    moments = days(2019, 2023, count=40) + pd.to_timedelta(9 * (np.arange(40) < timed), "h")
    assert read(moments.strftime("%d/%m/%Y %H:%M").str.removesuffix(" 00:00")) == list(moments)


@pytest.mark.parametrize("spelling", ["%m/%y", "%m.%Y", "%m-%Y", "%d%m%Y", "%Y年%m月"])
def test_dates_that_pass_for_numbers_or_codes(spelling):
    months = pd.date_range("2008-01-01", "2023-12-01", freq="5MS")
    assert read(months.strftime(spelling)) == list(months)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (days(2023, 2023).strftime("%m/%d"), "category"),
        (range(1012001, 1012050), "number"),
        ([f"12.{digits}" for digits in range(1950, 2050)], "number"),
        (range(44700, 44750), "number"),
    ],
)
def test_what_only_resembles_a_date(values, kind):
    assert fit(map(str, values))["x"].kind == kind


def test_a_spreadsheets_days_are_dates_if_the_name_or_the_config_says_so():
    serials = [f"{day}.5" for day in range(45322, 45352)]
    table = pd.DataFrame({"data_venda": serials, "sales_to_date": serials}, dtype="str")
    typed, _ = infer_schema(table, ReadingConfig()).parse(table)
    assert list(typed.iloc[0]) == [pd.Timestamp("2024-01-31 12:00"), 45322.5]
    assert read(serials, ["45323", "none"], types={"x": "date"}) == [pd.Timestamp("2024-02-01"), pd.NaT]


@pytest.mark.parametrize(
    ("usual", "odd", "expected"),
    [
        ("{} g", "1,5 Kg", 1500),
        ("{} m", "35 cm", 0.35),
        ("{} m²", "80 m2", 80),
        ("{} meses", "1 mês", 1),
        ("{} days", "1 day", 1),
        ("{}kg", "95", 95),
        ("{}%", "95", 95),
        ("R$ {},00", "R$ -", 0),
    ],
)
def test_an_odd_unit_or_spelling_joins_the_usual_one(usual, odd, expected):
    assert read([*map(usual.format, SIZES), odd]) == [*SIZES, expected]


def test_a_fraction_beside_percentages_is_one_already():
    assert read(["40%", "0.25", "30%"]) == [0.4, 0.25, 0.3]


def test_portuguese_millions():
    assert read([*(f"R$ {size} mil" for size in SIZES), "R$ 1,2 milhão", "R$ 3 bilhões"])[-3:] == [130e3, 1.2e6, 3e9]


def test_two_currencies_stop_until_the_config_decides():
    amounts = [f"{sign} {size}" for sign in ("R$", "US$") for size in SIZES]
    with pytest.raises(UserError, match=r"several currencies.*data\.types"):
        fit(amounts)
    assert read(amounts, types={"x": "number"}) == [*SIZES, *SIZES]
    assert read(["$3", "US$4"]) == [3, 4]


def test_a_stray_leading_zero_does_not_make_codes():
    assert read(["007", *map(str, range(1, 200))]) == [7, *range(1, 200)]


def test_a_state_typed_in_every_case_is_one_level():
    assert fit(["SP", "SP", "Sp", "sp", "RJ"] * 10)["x"].levels == ("RJ", "SP")


def test_a_target_with_a_unit_is_a_quantity():
    years = ["1 ano", *(f"{number} anos" for number in range(2, 20))] * 10
    assert fit_target(cells(years), DataConfig(path="t.csv", target="x")).task.kind == "regression"


def test_metres_beside_k_are_not_millions():
    assert fit([*(f"{size}m" for size in SIZES), *(f"{size}k" for size in range(5, 25))])["x"].kind == "category"
    assert read([*(f"{size}k" for size in SIZES), "1.5m"])[-1] == 1.5e6
