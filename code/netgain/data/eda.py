"""A short look at the training rows: each column, and the target."""

from typing import Literal

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.data.features import inner_folds, target_columns
from netgain.data.parts import Part
from netgain.data.strength import column_strength, strength
from netgain.data.words import Vocabulary, predict_out_of_fold
from netgain.results.pipeline import ColumnSummary, NumericTarget

HISTOGRAM_BINS = 40
TEXT_ROWS = 10_000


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
        present = values[~np.isnan(values)]
        if kind == "text":
            explained = _text_strength(text_sample(train), str(name), task)
        else:
            explained = column_strength(values, train.target, task, ordered=kind != "category")
        summaries.append(
            ColumnSummary(
                name=name,
                kind=kind,
                missing=len(values) - len(present),
                distinct=len(np.unique(present)),
                outliers=_count_outliers(present) if kind == "number" else None,
                strength=explained,
            )
        )
    return tuple(sorted(summaries, key=lambda summary: -summary.strength))


def _text_strength(train: Part, name: str, task: Task) -> float:
    """That of what its terms predict out of fold: the likeliest class, or for one target column its ranges."""
    texts, targets = train.features[name], target_columns(train.target, task)
    predicted = predict_out_of_fold(texts, Vocabulary.fit(texts), targets, inner_folds(train, seed=0))
    if targets.shape[1] > 1:
        return strength((predicted + targets.mean(axis=0)).argmax(axis=1), train.target, task)
    return column_strength(predicted[:, 0].round(3), train.target, task)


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
