"""Columns that a model cannot learn from, and values that are not what they seem."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from netgain.data.eda import as_numbers, column_kind, rows_at_ceiling
from netgain.phrases import counted, listed, share, yaml_text
from netgain.results.pipeline import Finding

MIN_ROWS = 20  # fewer values than this can all differ by chance
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_]|^(index|unnamed: 0)$)|[a-z](Id|ID)$")

# What each kind of column is, for one column and for several.
USELESS = {
    "empty": ("has no value in any training row", "have no value in any training row"),
    "constant": ("has the same value in every training row", "have the same value in every training row"),
    "identifier": ("looks like a row identifier", "look like row identifiers"),
    "free_text": ("is text that seldom repeats", "are text that seldom repeats"),
}


def useless_columns(frame: pd.DataFrame, keep: Collection[str] = ()) -> list[Finding]:
    """The columns to leave out, judged on these typed training rows."""
    by_kind = useless_by_kind(frame.drop(columns=list(keep), errors="ignore"))
    return [useless_finding(kind, names) for kind, names in by_kind.items()]


def useless_finding(kind: str, names: list[str], *, can_keep: bool = True) -> Finding:
    several = len(names) > 1
    message = f"{listed(names)} {USELESS[kind][several]}, and {'are' if several else 'is'} left out."
    if can_keep and kind in ("identifier", "free_text"):
        message += f" To use {'one' if several else 'it'} all the same, list it under data.keep."
    return Finding(kind=kind, columns=tuple(names), message=message)


def useless_by_kind(frame: pd.DataFrame) -> dict[str, list[str]]:
    by_kind = defaultdict(list)
    for name, column in frame.items():
        if kind := _useless_kind(str(name), column):
            by_kind[kind].append(str(name))
    return by_kind


def _useless_kind(name: str, column: pd.Series) -> str | None:
    values = as_numbers(column)
    values = values[~np.isnan(values)]
    distinct = np.unique(values)
    if len(distinct) == 0:
        return "empty"
    if len(distinct) == 1 and len(values) == len(column):  # with gaps, whether it is there may tell something
        return "constant"
    if len(values) < MIN_ROWS or len(distinct) < len(values) / 2 or column_kind(column) == "date":
        return None
    distinct_share = len(distinct) / len(values)
    named_as_one = distinct_share >= 0.8 and bool(ID_NAME.search(name))
    if column_kind(column) == "number":
        is_whole = not (distinct % 1).any()
        return "identifier" if is_whole and (named_as_one or (distinct_share == 1 and _is_serial(distinct))) else None
    words = column.dropna().iloc[:1000].astype("str").str.split().str.len().mean()
    if words >= 5 or (words >= 2 and distinct_share >= 0.9):
        return "free_text"
    return "identifier" if named_as_one or distinct_share >= 0.95 else None


def _is_serial(distinct: np.ndarray) -> bool:
    """Whole numbers so close together that measurements would have repeated, and that are not calendar years."""
    span = distinct[-1] - distinct[0] + 1
    expected_repeats = len(distinct) ** 2 / (2 * span)
    return bool(span <= 5 * len(distinct) and expected_repeats >= 5 and not 1500 <= distinct[0] <= distinct[-1] <= 2100)


def sentinel_values(numbers: Mapping[str, np.ndarray], target: str) -> list[Finding]:
    """Codes such as -200 or 999 at the end of a column, far from its other values."""
    counts: dict[float, dict[str, int]] = defaultdict(dict)
    for name, values in numbers.items():
        if (code := _sentinel(values[~np.isnan(values)])) is not None:
            counts[code][name] = int((values == code).sum())
    findings = []
    for code, rows in counts.items():
        names = sorted(rows, key=lambda name: (name != target, -rows[name]))
        places = listed(
            (f"{'the target ' * (name == target)}{name} ({counted(rows[name], 'row')})" for name in names), 3
        )
        fix = f"data.missing: [{code:.0f}], which applies to every column"
        if len(names) == 1:
            fix = f"data.missing_in: {{{yaml_text(names[0])}: [{code:.0f}]}}"
        message = (
            f"In the training rows, {code:.0f} is far from every other value of {places}. It may be a code for "
            f"{'a capped or unknown' if code > 0 else 'an unknown'} value, yet counts as a number. If it means "
            f"missing, set {fix}."
        )
        findings.append(Finding(kind="sentinel", columns=tuple(names), message=message, limits_result=target in rows))
    return findings


def _sentinel(values: np.ndarray) -> float | None:
    if len(values) < MIN_ROWS:
        return None
    for code, pattern in ((values.min(), r"-(9+|[1-9]00+)"), (values.max(), r"99+|999+8")):
        if not re.fullmatch(pattern, f"{code:.15g}"):
            continue
        others = values[values != code]
        if len(values) - len(others) < 3 or not len(others) or others.min() == others.max():
            continue
        gap = np.abs(others - code).min()
        if gap > np.ptp(others) / 2 or (code < 0 <= others.min()):
            return float(code)
    return None


def capped_target(y: np.ndarray, target: str) -> list[Finding]:
    """A code such as 999 is left to `sentinel_values`."""
    rows = rows_at_ceiling(y)
    if not rows or len(np.unique(y)) < MIN_ROWS or _sentinel(y) == y.max():
        return []
    message = (
        f"The target {target} is exactly {y.max():,.10g}, its highest value, in {rows:,} training rows "
        f"({share(rows, len(y))}). If larger values were cut off there, no model can learn them."
    )
    return [Finding(kind="capped_target", columns=(target,), message=message, limits_result=True)]


def thousands_as_decimals(numbers: Mapping[str, np.ndarray]) -> list[Finding]:
    """Counts that stop just short of 1,000 and go on as 1.001, because a program took the point for a decimal mark."""
    findings = []
    for name, values in numbers.items():
        whole, others = values[values % 1 == 0], values[values % 1 > 0]
        if len(others) < MIN_ROWS or len(whole) < len(others) or not 900 <= whole.max() < 1000:
            continue
        if others.min() > 1 and (others.round(3) == others).all() and (others.round(2) != others).mean() > 0.75:
            message = (
                f"{name} holds whole numbers up to {whole.max():.0f} and, in {counted(len(others), 'training row')}, "
                f"values such as {others.min():g}, which may stand for {others.min() * 1000:.0f}. They are read as "
                "decimals. If they are thousands, correct the file."
            )
            findings.append(Finding(kind="thousands", columns=(name,), message=message, limits_result=True))
    return findings


def repeated_entities(frame: pd.DataFrame) -> list[Finding]:
    """A column such as patient_id, whose rows a random split puts on both sides."""
    findings = []
    for name in filter(ID_NAME.search, frame.columns):
        distinct = frame[name].nunique()
        if max(MIN_ROWS, len(frame) / 50) <= distinct < frame[name].count():
            message = (
                f"{name} looks like an identifier that repeats: it has {distinct:,} values in {len(frame):,} training "
                "rows. A random split can put rows of one value on both sides, so the scores may not hold for new "
                f"values. Setting split.group: {yaml_text(name)} would test on new ones."
            )
            findings.append(Finding(kind="groups", columns=(name,), message=message, limits_result=True))
    return findings
