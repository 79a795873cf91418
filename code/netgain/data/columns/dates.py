"""Dates and times of day. pandas guesses the formats and does the parsing."""

import re
import warnings
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from netgain.data.columns.short_years import in_century
from netgain.data.columns.text import matches
from netgain.data.columns.zones import has_offset

ISO = "ISO8601"
SERIAL = "serial"  # a spreadsheet's count of days
NO_DATE = np.datetime64("NaT", "us")
COMPACT_DATE = r"^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(T\d+Z?)?$"
LOOKS_LIKE_DATE = "|".join(
    (
        r"^([A-Za-z]+,? )?\d{1,4}[-/. ]+\d\d?[-/. ]+\d",  # 31/01/2024
        r"(?i:(\b|\d)(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[-/., ]*\d)",  # 31 Jan 2024
        r"^\d{4}[-/]\d\d$|^\d\d?/\d{4}$",  # 2024-01
        COMPACT_DATE,
    )
)
_TIME = r"(?i)^(?P<h>\d{1,2})(?::(?P<m>[0-5]\d)(?::(?P<s>[0-5]\d(?:\.\d+)?))?) ?(?P<half>[ap]m)?$"
_MONTHS = ("%m/%Y", "%b-%Y", "%b-%y", "%b %Y", "%B %Y")  # pandas guesses no format without a day
_YEAR_FIRST = re.compile(r"\d\d([-/. ])(\d\d?|[A-Za-z]{3})\1\d\d?\b")
_TWELVE_HOURS = re.compile(r"(?i)\b\d\d?((?::\d\d){0,2}(?:\.\d+)? ?)[ap]\.? ?m\b\.?")
_SHORT_YEAR = re.compile(
    r"^((?:[A-Za-z]+,? )?(?:\d\d?([-/. ])\d\d?\2|\d\d?[-/. ]?[A-Za-z]{3,9}[-/., ]*|[A-Za-z]{3,9}[-/. ]\d\d?[-/., ]+))"
    r"(\d\d)\b(?!:|[-/.]\d)"
)
_BASIC_SHORT_YEAR = re.compile(r"^(\d\d?([-/.])\d\d?\2|\d\d?[- ][A-Za-z]{3,9}[- ])(\d\d)\b")
_WEEK = r"(?i)^((?:19|20)\d\d)[-/ ]?W([0-4]?\d|5[0-3])(?:-([1-7]))?$"
# Each rewrites one habit into a spelling that pandas reads.
_REWRITES = (
    (r"^(\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)[, -]+(.*\d\d)$", r"\2 \1"),  # the time first
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?)[日일] ?", r"\1-\2-\3 "),
    (r"^(\d{4}) ?[年년] ?(\d\d?) ?[月월]$", r"\1-\2-1"),
    (r"(?i)^(?:[QT]([1-4])|([1-4])[QT])[-/ ]?((?:19|20)\d\d)$", r"\3Q\1\2"),  # a quarter before its year
    *((rf"(?i)^((?:19|20)\d\d)[-/ ]?[QT]{quarter}$", rf"\1-{3 * quarter - 2:02}-01") for quarter in range(1, 5)),
    (r"(?i)^(W\d\d?)[-/ ]((?:19|20)\d\d)$", r"\2\1"),  # a week before its year
    (r"(\d) [àa]s (\d)", r"\1 \2"),
    (r"(\d{4}):(\d\d:\d\d:)", r"\1 \2"),  # web logs and SAS
    (r"^\w{3} (\w{3} \d\d) ([\d:]{8} [-+]\d{4}) (\d{4})$", r"\1 \3 \2"),  # the year last
    (r" (?:GMT|UTC)([-+])(\d)$", r" \10\2:00"),  # Google Forms
    (r" $", ""),
)


def respelled(values: pa.Array) -> pa.Array:
    for pattern, replacement in _REWRITES:
        values = pc.replace_substring_regex(values, pattern, replacement)
    if matches(values, _WEEK).any():
        values = pa.array([value and re.sub(_WEEK, _day_of_week, value) for value in values.to_pylist()], values.type)
    return values


def _day_of_week(match: re.Match[str]) -> str:
    """Its Monday, unless it names a day. Counted from week 1, as some programs write a week 0 or 53 in any year."""
    year, week, day = map(int, match.groups("1"))
    return str(date.fromisocalendar(year, 1, day) + timedelta(weeks=week - 1))


def parse_times(values: pa.Array) -> np.ndarray:
    """Hours since midnight for `18:30`, `18.30.00` and `6:30 PM`, and NaN for anything else."""
    text = pc.replace_substring_regex(values, r"^(\d\d?)\.(\d\d)\.(\d\d)$", r"\1:\2:\3")
    valid = matches(text, _TIME)
    parts = pc.extract_regex(text.filter(valid), _TIME)
    hour, minute, second = (
        pc.utf8_lpad(parts.field(name), 1, "0").cast(pa.float64()).to_numpy() for name in ("h", "m", "s")
    )
    half = parts.field("half")
    hour = np.where(matches(half, "."), hour % 12 + 12 * matches(half, "[pP]"), hour)
    hours = np.full(len(values), np.nan)
    hours[valid] = np.where(hour <= 24, hour + minute / 60 + second / 3600, np.nan)
    return hours


def parse_dates(values: pa.Array, date_format: str, last_year: int | None = None) -> np.ndarray:
    """Values with a time zone become UTC. The ISO spelling can mean one thing only, so it is always understood."""
    if "%p" in date_format:
        values = pc.replace_substring_regex(values, r"(?i)([ap])\. ?m\.?", r"\1m")
    dates = _parse(values, date_format)
    if last_year:
        dates = in_century(dates, last_year)
    unread = np.isnat(dates)
    if date_format != ISO and unread.any():
        dates[unread] = _parse(values.filter(unread), ISO)
    return dates


def parse_loosely(values: pa.Array, date_format: str, last_year: int | None = None) -> np.ndarray:
    """The day is spelled as in `date_format`, but a value may lack or add the time, its seconds or its zone."""
    dates = parse_dates(values, date_format, last_year)
    day = re.sub(r"[-, T]*%[HI].*", "", date_format)
    for other in (re.sub(" ?%[zZ]", "", date_format), day, f"{day} %H:%M", f"{day} %H:%M:%S"):
        if "%" in day and other != date_format and (unread := np.isnat(dates)).any():
            dates[unread] = parse_dates(values.filter(unread), other, last_year)
    return dates


def _parse(values: pa.Array, date_format: str) -> np.ndarray:
    if date_format == SERIAL:
        days = pc.if_else(matches(values, r"^\d{5}([.,]\d+)?$"), pc.replace_substring(values, ",", "."), "nan")
        seconds = np.round(days.cast(pa.float64()).to_numpy() * 86400)
        return np.datetime64("1899-12-30", "us") + seconds.astype("timedelta64[s]")
    if date_format == "%d%m%Y":  # a spreadsheet strips the day's zero
        values = pc.replace_substring_regex(values, r"^(\d{7})$", r"0\1")
    # pandas would read `now` and `today` from the clock, and a bare number as a year.
    valid = matches(values, r"^\d{4}[-/.]\d|^\d{8}" if date_format == ISO else r"\d")
    dates, zoned = np.full(len(values), NO_DATE), has_offset(values)
    for chosen in (valid & zoned, valid & ~zoned):  # pandas 2 would give a time without an offset the one before it
        text = values.filter(chosen).to_numpy(zero_copy_only=False)
        parsed = pd.to_datetime(text, format=date_format, errors="coerce", utc=True, cache=False)
        dates[chosen] = parsed.tz_localize(None).as_unit("us").to_numpy()
    return dates


def best_formats(values: pa.Array, *, basic: bool) -> list[str]:
    """The format that reads most values. If a day-first and a month-first one tie and disagree, both, in that order."""
    sample = _sample(values) if basic else [_in_the_morning(value) for value in _sample(values)]
    months = _MONTHS if basic else (*_MONTHS, "%b %y", "%b/%y", "%b/%Y", "%Y %b")
    short_year = _BASIC_SHORT_YEAR if basic else _SHORT_YEAR
    guesses = (_guess(value, day_first, short_year) for day_first in (True, False) for value in sample)
    formats = list(dict.fromkeys([ISO, *(list(filter(None, guesses)) or months)]))
    readings = {}
    for date_format in formats:
        readings[date_format] = (parse_dates if basic else parse_loosely)(values, date_format)
        if date_format == ISO and not np.isnat(readings[ISO]).any():
            return [ISO]
    unread = {date_format: np.isnat(dates).sum() for date_format, dates in readings.items()}
    best, *tied = [date_format for date_format in formats if unread[date_format] == min(unread.values())]
    rivals = [other for other in tied if not np.array_equal(readings[other], readings[best], equal_nan=True)]
    return sorted([best, *rivals[:1]], key=lambda date_format: not date_format.startswith("%d"))


def year_first_format(values: pa.Array) -> str | None:
    """The format that reads values such as `24-01-31` with the year first."""
    short = (_in_the_morning(value) for value in _sample(values) if _YEAR_FIRST.match(value))
    guess = next(filter(None, (_guess(f"20{value}", day_first=False) for value in short)), "")
    return guess.replace("%Y", "%y") if re.match(r"%Y.%[mb].%d", guess) else None


def _sample(values: pa.Array) -> list[str]:
    return list(values.take(np.linspace(0, len(values) - 1, min(len(values), 8)).astype(int)).to_pylist())


def _in_the_morning(value: str) -> str:
    """pandas guesses a 12-hour format only from an hour that is the same on the 24-hour clock."""
    return _TWELVE_HOURS.sub(r"11\1AM", value)


def _guess(value: str, day_first: bool, short_year: re.Pattern[str] = _SHORT_YEAR) -> str | None:
    """pandas guesses only formats with a four-digit year, so a two-digit year is lent a century."""
    long_value = short_year.sub(r"\g<1>20\3", value[:60])
    with warnings.catch_warnings(action="ignore"):  # it warns when the value contradicts `dayfirst`
        try:
            guess = guess_datetime_format(long_value, dayfirst=day_first and not value[:4].isdigit())
        except (ValueError, ArithmeticError):
            return None
    if not guess or "%Y" not in guess or not re.search("%[mbB]", guess) or re.search(r"(%\w).*\1", guess):
        return None
    return guess if long_value == value[:60] else guess.replace("%Y", "%y")
