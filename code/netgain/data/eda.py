"""A short look at the training rows: each column, and the target."""

from typing import Literal

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.data.features import inner_folds, target_columns
from netgain.data.parts import Part
from netgain.data.words import Vocabulary, predict_out_of_fold
from netgain.results.pipeline import ColumnSummary, NumericTarget

MAX_BINS = 32
MIN_LEVEL_ROWS = 5
HISTOGRAM_BINS = 40
TEXT_ROWS = 10_000
CLIPPED = 0.01  # the share of a target's rows, at either end, that a strength pulls in to the rest


def column_kind(values: pd.Series) -> Literal["number", "category", "date", "text"]:
    if pd.api.types.is_string_dtype(values.dtype):
        return "text"
    if isinstance(values.dtype, pd.CategoricalDtype):
        return "category"
    return "date" if values.dtype.kind == "M" else "number"


def text_columns(frame: pd.DataFrame) -> list[str]:
    return [str(name) for name, column in frame.items() if column_kind(column) == "text"]


def text_sample(train: Part) -> Part:
    """Enough rows to tell what a text says, evenly spaced."""
    return train.take(np.linspace(0, len(train) - 1, min(len(train), TEXT_ROWS)).astype(int))


def as_numbers(values: pd.Series) -> np.ndarray:
    """(rows,) float with NaN where missing: a number as it is, a date in seconds, a category's or a text's code."""
    kind = column_kind(values)
    if kind in ("category", "text"):
        codes = values.astype("category").cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes.astype(float))
    return (values - values.min()).dt.total_seconds().to_numpy() if kind == "date" else values.to_numpy(float)


def summarize_columns(train: Part, task: Task) -> tuple[ColumnSummary, ...]:
    """Strongest first."""
    summaries = []
    for name, column in train.features.items():
        kind, values = column_kind(column), as_numbers(column)
        present = np.sort(values[~np.isnan(values)])
        distinct = np.unique(present)
        if kind == "text":
            explained = _text_strength(text_sample(train), str(name), task)
        else:
            explained = strength(_levels(values, present, distinct, ordered=kind != "category"), train.target, task)
        summaries.append(
            ColumnSummary(
                name=name,
                kind=kind,
                missing=len(values) - len(present),
                distinct=len(distinct),
                outliers=_count_outliers(present) if kind == "number" else None,
                strength=explained,
            )
        )
    return tuple(sorted(summaries, key=lambda summary: -summary.strength))


def strength(levels: np.ndarray, y: np.ndarray, task: Task) -> float:
    """The share of the target's variance that lies between the levels, less what so many levels explain by chance.

    For a quantity this is the adjusted R² of the levels' means. For classes, the variance is that of their one-hot
    columns, which makes it Goodman and Kruskal's tau with the same adjustment.

    No single row can make a column strong: a quantity's extremes are clipped, and a level of one row is left out.
    """
    shared = np.bincount(levels)[levels] > 1
    if not shared.any():
        return 0.0
    levels, y = levels[shared], (y if task.is_classification else _clipped(y))[shared]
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


def _clipped(y: np.ndarray) -> np.ndarray:
    ordered, ends = np.sort(y), min(max(1, int(CLIPPED * len(y))), (len(y) - 1) // 2)
    low, high = ordered[ends], ordered[-1 - ends]
    if low == high:  # nearly all are one value, such as 0: what is left to explain is which rows are not
        return np.sign(y - low)
    return np.clip(y, low, high)


def _text_strength(train: Part, name: str, task: Task) -> float:
    """That of what its terms predict out of fold: the likeliest class, or for one target column its ranges."""
    texts, targets = train.features[name], target_columns(train.target, task)
    predicted = predict_out_of_fold(texts, Vocabulary.fit(texts), targets, inner_folds(train, seed=0))
    if targets.shape[1] > 1:
        return strength((predicted + targets.mean(axis=0)).argmax(axis=1), train.target, task)
    values = predicted[:, 0].round(3)
    return strength(_levels(values, np.sort(values), np.unique(values), ordered=True), train.target, task)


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
