"""Dates and times of day. pandas guesses the formats and does the parsing."""

import re
import warnings

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from netgain.data.columns.text import matches

ISO = "ISO8601"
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
_SHORT_YEAR = re.compile(r"^(\d\d?([-/.])\d\d?\2|\d\d?[- ][A-Za-z]{3,9}[- ])(\d\d)\b")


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


def parse_dates(values: pa.Array, date_format: str) -> np.ndarray:
    """Values with a time zone become UTC. The ISO spelling can mean one thing only, so it is always understood."""
    dates = _parse(values, date_format)
    unread = np.isnat(dates)
    if date_format != ISO and unread.any():
        dates[unread] = _parse(values.filter(unread), ISO)
    return dates


def _parse(values: pa.Array, date_format: str) -> np.ndarray:
    # pandas would read `now` and `today` from the clock, and a bare number as a year.
    valid = matches(values, r"^\d{4}[-/.]\d|^\d{8}" if date_format == ISO else r"\d")
    text = values.filter(valid).to_numpy(zero_copy_only=False)
    parsed = pd.to_datetime(text, format=date_format, errors="coerce", utc=True, cache=False)
    dates = np.full(len(values), NO_DATE)
    dates[valid] = parsed.tz_localize(None).as_unit("us").to_numpy()
    return dates


def best_formats(values: pa.Array) -> list[str]:
    """The format that reads most values. If a day-first and a month-first one tie and disagree, both, in that order."""
    sample = values.take(np.linspace(0, len(values) - 1, min(len(values), 8)).astype(int)).to_pylist()
    guesses = (_guess(value, day_first) for day_first in (True, False) for value in sample)
    formats = list(dict.fromkeys([ISO, *(list(filter(None, guesses)) or _MONTHS)]))
    readings = {}
    for date_format in formats:
        readings[date_format] = parse_dates(values, date_format)
        if date_format == ISO and not np.isnat(readings[ISO]).any():
            return [ISO]
    unread = {date_format: np.isnat(dates).sum() for date_format, dates in readings.items()}
    best, *tied = [date_format for date_format in formats if unread[date_format] == min(unread.values())]
    rivals = [other for other in tied if not np.array_equal(readings[other], readings[best], equal_nan=True)]
    return sorted([best, *rivals[:1]], key=lambda date_format: not date_format.startswith("%d"))


def _guess(value: str, day_first: bool) -> str | None:
    """pandas guesses only formats with a four-digit year, so a two-digit year is lent a century."""
    long_value = _SHORT_YEAR.sub(r"\g<1>20\3", value[:60])
    with warnings.catch_warnings(action="ignore"):  # it warns when the value contradicts `dayfirst`
        try:
            guess = guess_datetime_format(long_value, dayfirst=day_first and not value[:4].isdigit())
        except (ValueError, ArithmeticError):
            return None
    if not guess or "%Y" not in guess or not re.search("%[mbB]", guess) or re.search(r"(%\w).*\1", guess):
        return None
    return guess if long_value == value[:60] else guess.replace("%Y", "%y")
