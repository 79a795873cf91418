"""Dividing a column into levels or ranges that a person can name. The training rows decide where the cuts fall."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from netgain.data.eda import as_numbers, column_kind

MOST_LEVELS = 20  # the rarer levels of a category get no label of their own
MOST_NAMED = 4
MISSING, RARE = "(missing)", "(rare values)"


@dataclass(frozen=True)
class Division:
    labels: tuple[str, ...]  # ranges come in ascending order
    train: np.ndarray  # (training rows,) an index into `labels`, or -1 for a level that has none
    evaluated: np.ndarray  # (evaluated rows,) likewise

    def pooled(self, least_rows: int) -> "Division":
        """With one level in place of all those that have fewer evaluated rows, whose errors would else go unseen."""
        rows = np.bincount(self.evaluated[self.evaluated >= 0], minlength=len(self.labels))
        rare = [k for k, label in enumerate(self.labels) if rows[k] < least_rows and label != MISSING]
        label = RARE
        if 1 < len(rare) <= MOST_NAMED and min(self.train.min(), self.evaluated.min()) >= 0:
            label = ", ".join(self.labels[k] for k in rare[:-1]) + f" or {self.labels[rare[-1]]}"
        train, evaluated = (
            np.where(np.isin(c, [-1, *rare]), len(self.labels), c) for c in (self.train, self.evaluated)
        )
        return Division((*self.labels, label), train, evaluated)


def divide(train: pd.Series, evaluated: pd.Series, n_ranges: int) -> Division:
    if column_kind(train) == "category":
        counts = train.value_counts()
        levels = pd.Index(sorted(counts.index[counts > 0], key=lambda level: (-counts[level], level))[:MOST_LEVELS])
        labels = [str(level) for level in levels]
        codes = np.concatenate([side.cat.set_categories(levels).cat.codes.to_numpy(int) for side in (train, evaluated)])
    else:
        both = pd.concat([train, evaluated], ignore_index=True)
        values = as_numbers(both)
        codes = np.searchsorted(range_edges(values[: len(train)], n_ranges), values)
        bounds = both.groupby(codes).agg(["min", "max"]).dropna()
        codes = np.searchsorted(bounds.index, codes)
        write = writer(both, apart=bounds["max"])
        labels = [" to ".join(dict.fromkeys(map(write, pair))) for pair in bounds.itertuples(index=False)]
    codes[np.concatenate([train.isna(), evaluated.isna()])] = len(labels)
    return Division((*labels, MISSING), codes[: len(train)], codes[len(train) :])


def range_edges(values: np.ndarray, n_ranges: int) -> np.ndarray:
    """The highest value of each range but the last. A value that fills a range by itself, such as 0, gets its own."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) <= n_ranges:
        return distinct[:-1]
    shares = counts.cumsum() / counts.sum()
    cuts = np.searchsorted(shares, np.arange(1, n_ranges) / n_ranges)
    crowded = np.flatnonzero(counts >= counts.sum() / n_ranges)
    cuts = np.unique(np.concatenate([cuts, crowded - 1, crowded]))
    return distinct[cuts[(cuts >= 0) & (cuts < len(distinct) - 1)]]


def writer(column: pd.Series, apart: pd.Series | None = None) -> Callable[[Any], str]:
    """How to write the column's values: briefly, but with the digits that tell the values in `apart` apart."""
    kind, present = column_kind(column), column.dropna()
    if kind == "date":
        pattern = "%Y-%m-%d" if (present == present.dt.normalize()).all() else "%Y-%m-%d %H:%M"
        return lambda value: MISSING if pd.isna(value) else pd.Timestamp(value).strftime(pattern)
    if kind == "category":
        return lambda value: MISSING if pd.isna(value) else str(value)
    distinct = present.quantile([0.25, 0.5, 0.75]).unique() if apart is None else apart.unique()
    digits = next((d for d in range(4, 17) if len({_number(v, d) for v in distinct}) == len(distinct)), 17)
    comma = "," if present.abs().max() >= 10_000 else ""  # a year gets none
    return lambda value: MISSING if pd.isna(value) else _number(value, digits, comma)


def _number(value: float, digits: int, comma: str = "") -> str:
    """Rounding never touches the whole part."""
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:{comma}.0f}"
    return f"{value + 0.0:.{digits}g}"
