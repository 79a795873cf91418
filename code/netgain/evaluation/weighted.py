"""Each metric's formula, written once, as a function of how often each row counts.

A formula looks at the targets and predictions once (sorting them if it must) and returns a `Scorer`, which turns
weights (draws, rows) into values (draws,). One row of ones gives the ordinary metric; many rows of resampling counts
give the bootstrap. A value is NaN where the metric does not exist, such as ROC-AUC with one class.
"""

from collections.abc import Callable

import numpy as np

Scorer = Callable[[np.ndarray], np.ndarray]


def ratio(top: np.ndarray, bottom: np.ndarray, otherwise: float = np.nan) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(np.shape(top), otherwise, dtype=float), where=bottom > 0)


def mean_of(values: np.ndarray) -> Scorer:
    """The mean of one number a row, such as its absolute error."""
    values = values.astype(float)
    return lambda weights: np.einsum("dr,r->d", weights.astype(float), values) / weights.sum(axis=1)


def root_mean_square(errors: np.ndarray) -> Scorer:
    mean_square = mean_of(errors**2)
    return lambda weights: np.sqrt(mean_square(weights))


def r2(y: np.ndarray, predicted: np.ndarray) -> Scorer:
    centred = y - np.median(y)
    error, mean, mean_square = mean_of((y - predicted) ** 2), mean_of(centred), mean_of(centred**2)

    def scorer(weights: np.ndarray) -> np.ndarray:
        square = mean_square(weights)
        variance = square - mean(weights) ** 2
        # Rounding can leave a constant target a tiny variance.
        return 1 - ratio(error(weights), np.where(variance > 1e-12 * square, variance, 0))

    return scorer


def roc_auc(positive: np.ndarray, scores: np.ndarray) -> Scorer:
    """The share of (positive, negative) pairs in which the positive scores higher; a tie counts half."""
    positives, negatives = _best_first(positive, scores), _best_first(~positive, scores)
    above = np.searchsorted(-scores[negatives], -scores[positives], side="left")
    above_or_tied = np.searchsorted(-scores[negatives], -scores[positives], side="right")

    def scorer(weights: np.ndarray) -> np.ndarray:
        own, others = weights.take(positives, axis=1), _running_total(weights, negatives)
        lost = np.einsum("dr,dr->d", own, others.take(above, axis=1) + others.take(above_or_tied, axis=1)) / 2
        return 1 - ratio(lost, own.sum(axis=1) * others[:, -1])

    return scorer


def average_precision(positive: np.ndarray, scores: np.ndarray) -> Scorer:
    """The mean, over the positive rows, of the precision among the rows that score at least as high."""
    positives, negatives = _best_first(positive, scores), _best_first(~positive, scores)
    right = np.searchsorted(-scores[positives], -scores[positives], side="right")
    wrong = np.searchsorted(-scores[negatives], -scores[positives], side="right")

    def scorer(weights: np.ndarray) -> np.ndarray:
        own = weights.take(positives, axis=1)
        hits = _running_total(weights, positives).take(right, axis=1)
        false_alarms = _running_total(weights, negatives).take(wrong, axis=1)
        return ratio(np.einsum("dr,dr->d", own, ratio(hits, hits + false_alarms, 0)), own.sum(axis=1))

    return scorer


def each_against_the_rest(
    formula: Callable[[np.ndarray, np.ndarray], Scorer], y: np.ndarray, scores: np.ndarray
) -> Scorer:
    """A ranking metric for scores (rows,) of the positive class, or its mean over the classes of (rows, classes)."""
    if scores.ndim == 1:
        return formula(y == 1, scores)
    scorers = [formula(y == label, scores[:, label]) for label in np.unique(y)]

    def scorer(weights: np.ndarray) -> np.ndarray:
        values = np.column_stack([one(weights) for one in scorers])
        return _mean_where(values, ~np.isnan(values))

    return scorer


class ClassCounts:
    """Precision, recall and F1 of each class, as (draws, classes). As in scikit-learn, 0/0 counts as 0."""

    def __init__(self, y: np.ndarray, predicted: np.ndarray, n_classes: int) -> None:
        self.n_classes = n_classes
        cells = y * n_classes + predicted
        self.order = np.argsort(cells, kind="stable")
        occupied, self.starts = np.unique(cells[self.order], return_index=True)
        self.actual, self.predicted = np.divmod(occupied, n_classes)

    def totals(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """How many rows of each class are right, are there, and are predicted."""
        cells = np.add.reduceat(weights.take(self.order, axis=1), self.starts, axis=1)  # of the confusion matrix
        right, actual, predicted = np.zeros((3, self.n_classes, len(weights)))
        np.add.at(right, self.actual, (cells * (self.actual == self.predicted)).T)
        np.add.at(actual, self.actual, cells.T)
        np.add.at(predicted, self.predicted, cells.T)
        return right.T, actual.T, predicted.T

    def precision(self, weights: np.ndarray) -> np.ndarray:
        right, _, predicted = self.totals(weights)
        return ratio(right, predicted, 0)

    def recall(self, weights: np.ndarray) -> np.ndarray:
        right, actual, _ = self.totals(weights)
        return ratio(right, actual, 0)

    def f1(self, weights: np.ndarray) -> np.ndarray:
        right, actual, predicted = self.totals(weights)
        return ratio(2 * right, actual + predicted, 0)

    def macro_f1(self, weights: np.ndarray) -> np.ndarray:
        """Over the classes that occur or are predicted."""
        right, actual, predicted = self.totals(weights)
        return _mean_where(ratio(2 * right, actual + predicted), actual + predicted > 0)

    def balanced_accuracy(self, weights: np.ndarray) -> np.ndarray:
        """The mean recall of the classes that occur."""
        right, actual, _ = self.totals(weights)
        return _mean_where(ratio(right, actual), actual > 0)


def _best_first(chosen: np.ndarray, scores: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(chosen)
    return rows[np.argsort(-scores[rows])]


def _running_total(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """(draws, len(rows) + 1): column k holds the weight of the first k of `rows`."""
    return np.pad(weights.take(rows, axis=1).cumsum(axis=1), ((0, 0), (1, 0)))


def _mean_where(values: np.ndarray, counted: np.ndarray) -> np.ndarray:
    return ratio(np.where(counted, values, 0).sum(axis=1), counted.sum(axis=1))
