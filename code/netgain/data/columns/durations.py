"""Lengths of time: `37:34`, `36:10:00`, `1h 30m`, `2 days 03:00:00`, `PT1H30M`. pandas does the parsing."""

from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from netgain.data.columns.text import Distinct, matches

Unit = Literal["hours", "minutes"]

_TWO_FIELDS = r"^\d+:[0-5]\d(\.\d+)?$"
_THREE_FIELDS = r"^\d+:[0-5]\d:[0-5]\d(\.\d+)?$"
_PART = r"\d+(\.\d+)? ?(d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)"
_IN_WORDS = rf"(?i)^({_PART},? ?)+(\d+:\d\d:\d\d(\.\d+)?)?$|^\d+h[0-5]\d$"
_ISO = r"^P(\d+D)?T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?$"
# Each rewrites one habit into a spelling that pandas reads.
_REWRITES = (
    (r"(?i)(\d) ?d[a-z]*", r"\1D"),
    (r"(?i)(\d) ?h[a-z]*", r"\1h"),
    (r"(?i)(\d) ?m[a-z]*", r"\1min"),
    (r"(?i)(\d) ?s[a-z]*", r"\1s"),
    (r"(h ?\d\d)$", r"\1min"),
    (r"D,? ?(\d+:)", r" days \1"),
)


def parse_durations(values: pa.Array, unit: Unit) -> np.ndarray:
    """In `unit`, which is also what the first of two fields counts. NaN for anything else."""
    sign = np.where(matches(values, "^-"), -1, 1)
    text = pc.replace_substring_regex(values, "^[-+]", "")
    two_fields, in_words = matches(text, _TWO_FIELDS), matches(text, _IN_WORDS)
    valid = two_fields | in_words | matches(text, f"{_THREE_FIELDS}|{_ISO}")
    text = pc.replace_substring_regex(text, r"^(\d+:[\d.]+)$", r"0:\1")
    for pattern, replacement in _REWRITES if in_words.any() else ():
        text = pc.if_else(in_words, pc.replace_substring_regex(text, pattern, replacement), text)
    lengths = pd.to_timedelta(text.filter(valid).to_numpy(zero_copy_only=False), errors="coerce")
    seconds = np.full(len(values), np.nan)
    seconds[valid] = lengths / pd.Timedelta(seconds=1)
    return sign * seconds / np.where(two_fields | (unit == "minutes"), 60, 3600)


def looks_like_duration(values: pa.Array) -> np.ndarray:
    unsigned = pc.replace_substring_regex(values, "^[-+]", "")
    return matches(unsigned, "|".join(f"({pattern})" for pattern in (_TWO_FIELDS, _THREE_FIELDS, _ISO, _IN_WORDS)))


def duration_unit(filled: Distinct) -> Unit:
    """`59:30` beside `1:02:10` counts minutes, and `18:30` beside `18:30:15` hours."""
    two, three = (_first_fields(filled.values, pattern) for pattern in (_TWO_FIELDS, _THREE_FIELDS))
    if not len(two):
        return "hours"
    return "minutes" if not len(three) or np.median(three) < np.median(two) / 4 else "hours"


def fits_a_clock(filled: Distinct) -> bool:
    """Whether nothing speaks against times of day: no field beyond 24 hours, and no minutes and seconds."""
    two, three = (_first_fields(filled.values, pattern) for pattern in (_TWO_FIELDS, _THREE_FIELDS))
    has_minutes = bool(len(two) and len(three)) and duration_unit(filled) == "minutes"
    has_fraction = matches(filled.values, r"^\d+:\d\d\.\d").any()
    return not (has_minutes or has_fraction or (two > 24).any() or (three > 24).any())


def _first_fields(values: pa.Array, pattern: str) -> np.ndarray:
    chosen = values.filter(matches(values, pattern))
    return pc.replace_substring_regex(chosen, ":.*", "").cast(pa.float64()).to_numpy()
