"""Columns that a model cannot learn from, and values that are not what they seem."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from netgain.base.phrases import yaml_list, yaml_text
from netgain.data.columns.free_text import ID_NAME, MIN_ROWS
from netgain.data.columns.text import STRING
from netgain.data.eda import as_numbers, column_kind, rows_at_ceiling
from netgain.results.pipeline import Finding

MAX_CODES = 3  # such as one for "refused" and one for "unknown"


def useless_columns(frame: pd.DataFrame, keep: Collection[str] = ()) -> list[Finding]:
    """The columns to leave out, judged on these typed training rows."""
    by_kind = useless_by_kind(frame.drop(columns=list(keep), errors="ignore"))
    return [useless_finding(kind, names) for kind, names in by_kind.items()]


def useless_finding(kind: str, names: list[str], *, can_keep: bool = True) -> Finding:
    if kind in ("empty", "constant"):
        return Finding.of(kind, columns=names)
    return Finding.of(kind, columns=names, can_keep=can_keep)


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
    if len(values) < MIN_ROWS or len(distinct) < len(values) / 2 or column_kind(column) in ("date", "text"):
        return None
    distinct_share = len(distinct) / len(values)
    named_as_one = distinct_share >= 0.8 and bool(ID_NAME.search(name))
    if column_kind(column) == "number":
        is_whole = not (distinct % 1).any()
        return "identifier" if is_whole and (named_as_one or (distinct_share == 1 and _is_serial(distinct))) else None
    words = column.dropna().iloc[:1000].astype(STRING).str.split().str.len().mean()
    if words >= 5 or (words >= 2 and distinct_share >= 0.9):
        return "free_text"
    return "identifier" if named_as_one or distinct_share >= 0.95 else None


def _is_serial(distinct: np.ndarray) -> bool:
    """Whole numbers so close together that measurements would have repeated, and that are not calendar years."""
    span = distinct[-1] - distinct[0] + 1
    expected_repeats = len(distinct) ** 2 / (2 * span)
    return bool(span <= 5 * len(distinct) and expected_repeats >= 5 and not 1500 <= distinct[0] <= distinct[-1] <= 2100)


def sentinel_values(numbers: Mapping[str, np.ndarray]) -> list[Finding]:
    """Codes such as -200 or 999 at the end of a column, far from its other values."""
    counts: dict[float, dict[str, int]] = defaultdict(dict)
    for name, values in numbers.items():
        if (code := _sentinel(values[~np.isnan(values)])) is not None:
            counts[code][name] = int((values == code).sum())
    findings = []
    for code, rows in counts.items():
        names = sorted(rows, key=lambda name: -rows[name])
        fix = f"data.missing: [{code:.0f}]"
        if len(names) == 1:
            fix = f"data.missing_in: {{{yaml_text(names[0])}: [{code:.0f}]}}"
        findings.append(Finding.of("sentinel", columns=names, rows=sum(rows.values()), value=code, setting=fix))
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


def coded_target(y: np.ndarray, target: str, keep: Collection[str] = ()) -> list[Finding]:
    """A code for "unknown" in the target. Whichever model best guesses where it stands would win."""
    if not (codes := _target_codes(y)) or target in keep:
        return []
    rows, written = int(np.isin(y, codes).sum()), [f"{code:.15g}" for code in codes]
    return [
        Finding.of(
            "coded_target",
            columns=[target],
            codes=written,
            rows=rows,
            share=rows / len(y),
            everywhere=f"data.missing: [{', '.join(written)}]",
            here=f"data.missing_in: {{{yaml_text(target)}: [{', '.join(written)}]}}",
            keep=f"data.keep: {yaml_list([*keep, target])}",
            limits_result=True,
            stops=True,
        )
    ]


def _target_codes(y: np.ndarray) -> list[float]:
    """The usual codes, or a few whole numbers but zero that repeat far beyond a varied target's other values."""
    distinct, counts = np.unique(y, return_counts=True)
    is_code = (distinct != 0) & (counts >= max(3, len(y) / 200))
    for n_codes in range(MAX_CODES, 0, -1) if len(distinct) > MIN_ROWS else ():
        for end in (slice(n_codes), slice(-n_codes, None)):
            codes, others = distinct[end], np.delete(distinct, end)
            if not is_code[end].all() or not all(re.fullmatch(r"-?(\d+|99+\.9+)", f"{c:.15g}") for c in codes):
                continue
            is_apart = np.abs(others[:, None] - codes).min() > np.ptp(others)
            # A -1 may just be the low end of whole numbers, and then it is not much commoner than zero.
            are_the_negatives = codes[-1] < 0 <= others[0] and (
                others[0] > 0 or (others % 1).any() or counts[end].max() > 2 * counts[n_codes] + 3
            )
            if is_apart or are_the_negatives:
                return list(codes)
    return [] if (code := _sentinel(y)) is None else [code]


def capped_target(y: np.ndarray, target: str) -> list[Finding]:
    """A code such as 999 is left to `coded_target`."""
    rows = rows_at_ceiling(y)
    if not rows or len(np.unique(y)) < MIN_ROWS or y.max() in _target_codes(y):
        return []
    share = rows / len(y)
    return [Finding.of("capped_target", columns=[target], value=y.max(), rows=rows, share=share, limits_result=True)]


def thousands_as_decimals(numbers: Mapping[str, np.ndarray]) -> list[Finding]:
    """Counts that stop just short of 1,000 and go on as 1.001, because a program took the point for a decimal mark."""
    findings = []
    for name, values in numbers.items():
        whole, others = values[values % 1 == 0], values[values % 1 > 0]
        if len(others) < MIN_ROWS or len(whole) < len(others) or not 900 <= whole.max() < 1000:
            continue
        if others.min() > 1 and (others.round(3) == others).all() and (others.round(2) != others).mean() > 0.75:
            evidence = {"highest": whole.max(), "rows": len(others), "example": others.min()}
            findings.append(Finding.of("thousands", columns=[name], **evidence, limits_result=True))
    return findings
