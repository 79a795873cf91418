"""Whether a column holds dates, and in which format, language, century and time zone."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from netgain.base.fact import Fact
from netgain.base.phrases import yaml_text
from netgain.config.reading import ReadingConfig
from netgain.data.columns.dates import (
    LOOKS_LIKE_DATE,
    SERIAL,
    best_formats,
    parse_dates,
    parse_loosely,
    respelled,
    year_first_format,
)
from netgain.data.columns.finding import FEW_LEVELS, Finding, as_category, fits
from netgain.data.columns.months import NAMED_MONTH, find_months, in_english
from netgain.data.columns.schema import Column
from netgain.data.columns.short_years import day_plausibility, find_last_year, in_century
from netgain.data.columns.text import Distinct, all_match, matches, setting_for
from netgain.data.columns.zones import Clock

DISGUISED = r"^\d{5}([.,]\d+|\d\d\d?)?$|^\d\d/\d\d$|^\d\d[-.](19|20)\d\d$"
_MONTH, _YEAR = r"(0[1-9]|1[0-2])", r"(19|20)\d\d"
_SHAPES = {
    "%d%m%Y": rf"^(0?[1-9]|[12]\d|3[01]){_MONTH}{_YEAR}$",
    "%m.%Y": rf"^{_MONTH}\.{_YEAR}$",
    "%m-%Y": rf"^{_MONTH}-{_YEAR}$",
}
_SERIALS = r"^([1-4]\d|5[0-4])\d{3}([.,]\d+)?$"  # from 1927 to 2050
_NAMED_DATE = re.compile(r"(?i)(^|(?<!to)[\W_])(date|data|fecha|datum)([\W_]|$)|^dt[\W_]|(?-i:[a-z](?<!To)Date$)")


def as_disguised_date(name: str, filled: Distinct, config: ReadingConfig, *, forced: bool) -> Finding | None:
    """Dates that pass for numbers or codes: `29062022`, `06.2022`, `06/22`, or a spreadsheet's `44741`."""
    values = filled.values
    if len(values) <= FEW_LEVELS and not forced:
        return None
    date_format = next((spelling for spelling, shape in _SHAPES.items() if all_match(values, shape)), None)
    if all_match(values, _SERIALS) and (forced or _NAMED_DATE.search(name)):
        date_format = SERIAL
    elif all_match(values, rf"^{_MONTH}/\d\d$"):
        years = [int(value[3:]) for value in values.to_pylist()]
        may_be_days = min(years) >= 1 and max(years) <= 31 and (max(years) <= 12 or np.ptp(years) > 25)
        date_format = None if may_be_days and not forced else "%m/%y"
    if date_format is None:
        return None
    example, dates = values[0].as_py(), parse_dates(values, date_format)
    months = pd.DatetimeIndex(dates).month
    if not fits(filled, ~np.isnat(dates)) or (months.nunique() == 1 and date_format in _SHAPES and not forced):
        return None  # ids from 1012001 on, or the coordinates of one town
    note = Fact.of("disguised_dates", column=name, example=example, date=str(dates[0].astype("datetime64[D]")))
    finding = Finding(Column(name=name, kind="date", date_format=date_format, clock=Clock(offsets="none")), note=note)
    return _with_century(finding, dates, example, config) if "%y" in date_format else finding


def as_date(
    name: str, filled: Distinct, whole: Distinct, config: ReadingConfig, *, forced: bool, basic: bool
) -> Finding | None:
    example, doubt = filled.values[0].as_py(), ""
    filled = filled if basic else replace(filled, values=respelled(filled.values))
    has_names = not basic and fits(filled, matches(filled.values, NAMED_MONTH), forced=forced)
    months = find_months(filled.values) if has_names else {}
    values = in_english(filled.values, months)
    if not (forced or fits(filled, matches(values, LOOKS_LIKE_DATE))):
        return None

    formats = best_formats(values, basic=basic)
    date_format = formats[-1] if config.day_first is False else formats[0]
    date_format = date_format.replace("%B", "%b") if months else date_format  # `May` could be either
    if len(formats) > 1 and config.day_first is None:
        doubt = (
            f"no date tells whether the day or the month comes first in {example!r}. Set data.day_first to true or "
            "false."
        )
    dates = (parse_dates if basic else parse_loosely)(values, date_format)
    if not basic and (rival := year_first_format(values)):
        rival_dates = parse_loosely(values, rival)
        year_first = _is_year_first(values, dates, rival_dates, config)
        if year_first:
            date_format, dates, doubt = rival, rival_dates, ""
        elif year_first is None:
            doubt = (
                f"no date tells whether the year comes first or last in {example!r}. If first, set data.year_first to "
                "true. If last, set data.day_first to true or false."
            )

    unread = np.isnat(dates)
    if not fits(filled, ~unread, forced=forced):
        note = Fact.of("mixed_dates", column=name, examples=filled.examples(unread))
        return None if forced else as_category(name, whole, note if len(filled.values) > FEW_LEVELS else None)
    clock = None if basic else Clock.of(filled)
    finding = Finding(Column(name=name, kind="date", date_format=date_format, months=months, clock=clock), doubt=doubt)
    return _with_century(finding, dates, example, config) if "%y" in date_format and not basic else finding


def _is_year_first(values: pa.Array, last: np.ndarray, first: np.ndarray, config: ReadingConfig) -> bool | None:
    """`last` and `first` are the dates with the year in that place. None if nothing tells."""
    unread_last, unread_first = np.isnat(last).sum(), np.isnat(first).sum()
    if unread_first != unread_last or unread_first == len(values):
        return bool(unread_first < unread_last)
    if config.year_first is not None:
        return config.year_first
    as_last, as_first = day_plausibility(last), day_plausibility(first)
    if as_last > as_first or (as_last, as_first) == (0, 2):  # the rarer order needs the clearer evidence
        return as_first > as_last
    makes_no_difference = len(values) == 1 or np.array_equal(last, first, equal_nan=True)
    is_customary = config.day_first is not None or matches(values, "[A-Za-z]{3}").any()
    return False if makes_no_difference or is_customary else None


def _with_century(finding: Finding, dates: np.ndarray, example: str, config: ReadingConfig) -> Finding:
    name = finding.column.name
    last_year = setting_for(name, config.last_year) or find_last_year(dates)
    if last_year is None:
        doubt = (
            f"its years have two digits ({example!r}) and do not tell their century. Give the latest year that it can "
            f"hold, as in data.last_year: {{{yaml_text(name)}: 2025}}."
        )
        return replace(finding, doubt=finding.doubt or doubt)
    years = pd.DatetimeIndex(in_century(dates, last_year)).dropna().year
    note = Fact.of("two_digit_years", column=name, first=years.min(), last=years.max())
    column = finding.column.model_copy(update={"last_year": last_year})
    return replace(finding, column=column, note=note if years.min() < 2000 else finding.note)
