"""Scores and gaps as text, to the precision that their uncertainty supports."""

import numpy as np

from netgain.compare.results import TableResult
from netgain.report.text import decimals, number
from netgain.results.evaluation import Interval


def places(table: TableResult, metric: str | None = None) -> int:
    """One precision for a whole column, from its typical uncertainty."""
    metric = metric or table.metric
    if table.is_holdout:
        return 3 if metric not in ("rmse", "mae") else decimals(table.mean("linear", metric) / 100)
    spreads = [spread for name in table.models if (spread := table.std(name, metric)) > 0]
    return decimals(float(np.median(spreads))) if spreads else 3


def score_text(table: TableResult, value: float, metric: str | None = None) -> str:
    return number(value if np.isfinite(value) else None, places(table, metric))


def error_text(error: float, shown: int = 4) -> str:
    return f"{error:.{shown}f}" if np.isfinite(error) else "diverged"


def spread_text(table: TableResult, model: str, metric: str | None = None) -> str:
    mean = table.mean(model, metric)
    if table.is_holdout or np.isnan(mean):
        return score_text(table, mean, metric)
    return f"{score_text(table, mean, metric)} ± {score_text(table, table.std(model, metric), metric)}"


def interval_text(interval: Interval, *, signed: bool = True) -> str:
    values = [round(value, 12) for value in (interval.mean, interval.low, interval.high)]
    shown = decimals((interval.high - interval.low) / 2)
    while any(end and not round(end, shown) for end in values[1:]):  # an end's side of zero decides the verdict
        shown += 1
    mean, low, high = (number(round(value, shown) or 0, shown, signed=signed) for value in values)
    return f"{mean} ({low} to {high})"


def lead_text(table: TableResult, model: str, rival: str, metric: str | None = None) -> str:
    return interval_text(table.lead(model, rival, metric))


def standing(lead: Interval) -> str:
    return "ahead" if lead.low > 0 else "behind" if lead.high < 0 else "level"
