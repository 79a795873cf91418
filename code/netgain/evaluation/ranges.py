"""Dividing a column into levels or ranges that a person can name. The training rows decide where the cuts fall."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from netgain.data.columns.free_text import word_counts
from netgain.data.eda import as_numbers, column_kind
from netgain.results.analysis import Cell, Condition

MOST_LEVELS = 20  # the rarer levels of a category get no subgroup of their own
MOST_NAMED = 4
SHOWN_CHARACTERS = 60  # of a text
MISSING, RARE = Condition(kind="missing"), Condition(kind="rare")


@dataclass(frozen=True)
class Division:
    conditions: tuple[Condition, ...]  # ranges come in ascending order
    train: np.ndarray  # (training rows,) an index into `conditions`, or -1 for a level that has none
    evaluated: np.ndarray  # (evaluated rows,) likewise

    def pooled(self, least_rows: int, keep: Collection[int] = ()) -> "Division":
        """With one level in place of all those that have fewer evaluated rows, whose errors would else go unseen."""
        rows = np.bincount(self.evaluated[self.evaluated >= 0], minlength=len(self.conditions))
        rare = [k for k, one in enumerate(self.conditions) if rows[k] < least_rows and one != MISSING and k not in keep]
        pool = RARE
        if 1 < len(rare) <= MOST_NAMED and min(self.train.min(), self.evaluated.min()) >= 0:
            pool = levels(*(self.conditions[k].values[0] for k in rare))
        train, evaluated = (
            np.where(np.isin(codes, [-1, *rare]), len(self.conditions), codes) for codes in (self.train, self.evaluated)
        )
        return Division((*self.conditions, pool), train, evaluated)


def levels(*values: Cell) -> Condition:
    return Condition(kind="levels", values=values)


def divide(train: pd.Series, evaluated: pd.Series, n_ranges: int) -> Division:
    if column_kind(train) == "text":
        by_length = divide(word_counts(train), word_counts(evaluated), n_ranges)
        lengths = (Condition(kind="words", values=one.values) for one in by_length.conditions[:-1])
        return replace(by_length, conditions=(*lengths, MISSING))
    if column_kind(train) == "category":
        counts = train.value_counts()
        common = pd.Index(sorted(counts.index[counts > 0], key=lambda level: (-counts[level], level))[:MOST_LEVELS])
        conditions = [levels(str(level)) for level in common]
        codes = np.concatenate([side.cat.set_categories(common).cat.codes.to_numpy(int) for side in (train, evaluated)])
    else:
        both = pd.concat([train, evaluated], ignore_index=True)
        values = as_numbers(both)
        codes = np.searchsorted(range_edges(values[: len(train)], n_ranges), values)
        bounds = both.groupby(codes).agg(["min", "max"]).dropna()
        codes = np.searchsorted(bounds.index, codes)
        shorten = shortener(both, apart=bounds["max"])
        conditions = [
            Condition(kind="range", values=(shorten(low), shorten(high))) for _, low, high in bounds.itertuples()
        ]
    codes[np.concatenate([train.isna(), evaluated.isna()])] = len(conditions)
    return Division((*conditions, MISSING), codes[: len(train)], codes[len(train) :])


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


def shortener(column: pd.Series, apart: pd.Series | None = None) -> Callable[[Any], Cell]:
    """How to show the column's values: briefly, but with the digits that tell the values in `apart` apart."""
    kind, present = column_kind(column), column.dropna()
    if kind == "date":
        pattern = "%Y-%m-%d" if (present == present.dt.normalize()).all() else "%Y-%m-%d %H:%M"
        return lambda value: None if pd.isna(value) else pd.Timestamp(value).strftime(pattern)
    if kind == "text":
        return lambda value: None if pd.isna(value) else _opening(value)
    if kind == "category":
        return lambda value: None if pd.isna(value) else str(value)
    distinct = present.quantile([0.25, 0.5, 0.75]).unique() if apart is None else apart.unique()
    digits = next((d for d in range(4, 17) if len({_rounded(v, d) for v in distinct}) == len(distinct)), 17)
    return lambda value: None if pd.isna(value) else _rounded(value, digits)


def _opening(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= SHOWN_CHARACTERS else f"{line[:SHOWN_CHARACTERS].rstrip()}…"


def _rounded(value: float, digits: int) -> float:
    """Rounding never touches the whole part."""
    return float(round(value) if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value + 0.0:.{digits}g}")
