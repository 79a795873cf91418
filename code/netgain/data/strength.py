"""How much of the target one column explains by itself."""

import numpy as np

from netgain.base.task import Task

MAX_BINS = 32
MIN_LEVEL_ROWS = 5
CLIPPED = 0.01  # the share of a target's rows, at either end, that a strength pulls in to the rest


def column_strength(values: np.ndarray, y: np.ndarray, task: Task, *, ordered: bool = True) -> float:
    """Its levels are ranges of numbers, or categories with the rare ones pooled. Missing is a level of its own."""
    present = np.sort(values[~np.isnan(values)])
    distinct = np.unique(present)
    n_bins = int(np.clip(np.sqrt(len(present)), 2, MAX_BINS))
    edges = distinct
    if ordered and len(distinct) > n_bins:
        # Edges among the distinct values too, or a column of mostly zeros would get one range for all the rest.
        steps = np.linspace(0, 1, n_bins + 1)[1:]
        edges = np.union1d(*(side[(steps * (len(side) - 1)).astype(int)] for side in (present, distinct)))
    levels = np.searchsorted(edges, values)  # NaN sorts last
    if not ordered:
        levels[np.bincount(levels)[levels] < min(MIN_LEVEL_ROWS, n_bins // 2)] = len(edges) + 1
    return strength(levels, y, task)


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
