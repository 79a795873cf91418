"""A short look at the training rows: each column, and the target."""

from typing import Literal

import numpy as np
import pandas as pd

from netgain.data.parts import Part
from netgain.results.pipeline import ColumnSummary, NumericTarget
from netgain.task import Task

MAX_BINS = 32
MIN_LEVEL_ROWS = 5
HISTOGRAM_BINS = 40


def column_kind(values: pd.Series) -> Literal["number", "category", "date"]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return "category"
    return "date" if values.dtype.kind == "M" else "number"


def as_numbers(values: pd.Series) -> np.ndarray:
    """(rows,) float with NaN where missing: a number as it is, a date in seconds, a category's code."""
    kind = column_kind(values)
    if kind == "category":
        codes = values.cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes.astype(float))
    return (values - values.min()).dt.total_seconds().to_numpy() if kind == "date" else values.to_numpy(float)


def summarize_columns(train: Part, task: Task) -> tuple[ColumnSummary, ...]:
    """Strongest first."""
    summaries = []
    for name, column in train.features.items():
        kind, values = column_kind(column), as_numbers(column)
        present = np.sort(values[~np.isnan(values)])
        distinct = np.unique(present)
        summaries.append(
            ColumnSummary(
                name=name,
                kind=kind,
                missing=len(values) - len(present),
                distinct=len(distinct),
                outliers=_count_outliers(present) if kind == "number" else None,
                strength=strength(_levels(values, present, distinct, ordered=kind != "category"), train.target, task),
            )
        )
    return tuple(sorted(summaries, key=lambda summary: -summary.strength))


def strength(levels: np.ndarray, y: np.ndarray, task: Task) -> float:
    """The share of the target's variance that lies between the levels, less what so many levels explain by chance.

    For a quantity this is the adjusted R² of the levels' means. For classes, the variance is that of their one-hot
    columns, which makes it Goodman and Kruskal's tau with the same adjustment.
    """
    rows, sizes = len(y), np.bincount(levels)
    if task.is_classification:
        n_classes = len(task.classes)
        sums = np.bincount(levels * n_classes + y, minlength=len(sizes) * n_classes).reshape(-1, n_classes)
        squares = float(rows)
    else:
        centred = y - y.mean()
        sums, squares = np.bincount(levels, centred)[:, None], float((centred**2).sum())
    total = squares - (sums.sum(axis=0) ** 2).sum() / rows
    within = squares - ((sums**2).sum(axis=1) / np.maximum(sizes, 1)).sum()
    free = rows - np.count_nonzero(sizes)
    if total <= 0 or free <= 0:
        return 0.0
    return round(float(np.clip(1 - (within / free) / (total / (rows - 1)), 0, 1)), 6)


def _levels(values: np.ndarray, present: np.ndarray, distinct: np.ndarray, *, ordered: bool) -> np.ndarray:
    """(rows,) int: numbers in ranges, and rare categories pooled. Missing is a level of its own."""
    n_bins = int(np.clip(np.sqrt(len(present)), 2, MAX_BINS))
    edges = distinct
    if ordered and len(distinct) > n_bins:
        # Edges among the distinct values too, or a column of mostly zeros would get one range for all the rest.
        steps = np.linspace(0, 1, n_bins + 1)[1:]
        edges = np.union1d(*(side[(steps * (len(side) - 1)).astype(int)] for side in (present, distinct)))
    levels = np.searchsorted(edges, values)  # NaN sorts last
    if not ordered:
        levels[np.bincount(levels)[levels] < min(MIN_LEVEL_ROWS, n_bins // 2)] = len(edges) + 1
    return levels


def rows_at_ceiling(y: np.ndarray) -> int:
    """The rows at the highest value if they are far more than at the values just below it, and else 0."""
    counts = np.unique(y, return_counts=True)[1]
    return int(counts[-1]) if counts[-1] >= max(5, 0.01 * len(y), 3 * counts[-6:-1].max(initial=0)) else 0


def summarize_target(y: np.ndarray) -> NumericTarget:
    low, high = float(y.min()), float(y.max())
    one_bar_each = high - low <= HISTOGRAM_BINS and not (y % 1).any()
    counts, edges = np.histogram(y, np.arange(low - 0.5, high + 1) if one_bar_each else HISTOGRAM_BINS)
    return NumericTarget(
        mean=y.mean(),
        median=np.median(y),
        std=y.std(ddof=1),
        low=low,
        high=high,
        skew=(((y - y.mean()) / y.std()) ** 3).mean(),
        outliers=_count_outliers(y),
        edges=edges.tolist(),
        counts=counts.tolist(),
    )


def _count_outliers(values: np.ndarray) -> int:
    if not len(values):
        return 0
    low, high = np.quantile(values, [0.25, 0.75])
    reach = 1.5 * (high - low)
    return int(((values < low - reach) | (values > high + reach)).sum())
