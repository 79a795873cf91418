"""A small forest that shows in a fraction of a second how well held-out training rows can be predicted."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

from netgain.base.task import Task
from netgain.data.eda import as_numbers, column_kind, summarize_columns
from netgain.data.parts import Part

MAX_ROWS = 2_000
MAX_COLUMNS = 30
FOLDS = 3
TREES = 16
LATEST = 0.2  # the share of the rows that stands for the future


@dataclass(frozen=True)
class Holdout:
    """How rows are held out: by whole groups, as the latest, both, or else at random."""

    groups: np.ndarray | None = None
    times: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Holdout":
        return Holdout(*(None if values is None else values[rows] for values in (self.groups, self.times)))


def strongest_columns(train: Part, task: Task, rng: np.random.Generator) -> list[str]:
    if train.features.shape[1] <= MAX_COLUMNS:
        return list(train.features)
    sample = train.take(rng.permutation(len(train))[:MAX_ROWS])
    return [column.name for column in summarize_columns(sample, task)[:MAX_COLUMNS]]


def as_matrix(frame: pd.DataFrame) -> np.ndarray:
    """(rows, inputs) ranks, with 0 for missing. A date also gives its place in the year, the week and the day."""
    inputs = [as_numbers(column) for _, column in frame.items()]
    for _, column in frame.items():
        if column_kind(column) == "date":
            inputs += [part.to_numpy(float) for part in (column.dt.day_of_year, column.dt.day_of_week, column.dt.hour)]
    return pd.DataFrame(np.column_stack(inputs or [np.zeros(len(frame))])).rank(pct=True).fillna(0).to_numpy()


def out_of_fold(
    x: np.ndarray, y: np.ndarray, task: Task, holdout: Holdout, *, seed: int, identifier: np.ndarray | None = None
) -> np.ndarray:
    """(rows, outputs) predictions by forests that did not see the row. Rows that are never held out get NaN.

    A forest learns little from the arbitrary codes of an `identifier`, so it gets each code's mean target.
    """
    groups, times = holdout.groups, holdout.times
    is_later = is_earlier = np.ones(len(y), bool)
    if times is not None:
        is_later = times >= max(np.quantile(times, 1 - LATEST), times[times > times.min()].min(initial=np.inf))
        is_earlier = ~is_later
    pairs = [(is_earlier, is_later)]
    if groups is not None or times is None:
        fold = _folds(np.arange(len(y)) if groups is None else groups, seed)
        pairs = [(is_earlier & (fold != k), is_later & (fold == k)) for k in range(FOLDS)]

    predicted = np.full((len(y), len(task.classes) or 1), np.nan)
    for fitted, held_out in pairs:
        if fitted.sum() < 10 or not held_out.any():
            continue
        inputs = x
        if identifier is not None:
            encoder, means = TargetEncoder(target_type="continuous"), np.zeros((len(y), 1))
            shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(fitted))
            inner = [(shuffled[known], shuffled[new]) for known, new in KFold(5).split(shuffled)]
            for known, new in (*inner, (shuffled, held_out)):  # no row's mean holds its own target
                means[new] = encoder.fit(identifier[known, None], y[known]).transform(identifier[new, None])
            inputs = np.hstack([x, means])
        kind = ExtraTreesClassifier if task.is_classification else ExtraTreesRegressor
        forest = kind(TREES, max_features=0.7, random_state=seed).fit(inputs[fitted], y[fitted])
        if task.is_classification:
            predicted[held_out] = 0
            predicted[np.ix_(held_out, forest.classes_)] = forest.predict_proba(inputs[held_out])
        else:
            predicted[held_out, 0] = forest.predict(inputs[held_out])
    return predicted


def _folds(groups: np.ndarray, seed: int) -> np.ndarray:
    """(rows,) the groups dealt out in turn, largest first, so that the folds are of like size."""
    sizes = pd.Series(groups).value_counts().sample(frac=1, random_state=seed)
    return sizes.sort_values(ascending=False, kind="stable").index.get_indexer(pd.Index(groups)) % FOLDS


def row_losses(y: np.ndarray, predicted: np.ndarray, task: Task) -> np.ndarray:
    """(rows,) the Brier score, or the absolute error."""
    if task.is_classification:
        return ((predicted - np.eye(len(task.classes))[y]) ** 2).sum(axis=1)
    return np.abs(predicted[:, 0] - y)


def ranking_losses(y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """(rows,) values whose mean is 1 - ROC-AUC, and whose standard error is DeLong's."""
    scores = pd.Series(predicted[:, 1])
    class_rows, n_rows = scores.groupby(y).transform("count"), scores.count()
    below = (scores.rank() - scores.groupby(y).rank()) / (n_rows - class_rows)  # the share of the other class
    misranked = below.where(y == 0, 1 - below)
    return (misranked.mean() + (misranked - misranked.mean()) * n_rows / class_rows).to_numpy()


_OF_LABELS = {"accuracy": metrics.accuracy_score, "macro_f1": partial(metrics.f1_score, average="macro")}
# The metrics that need no tuned threshold and no calibration. The first of each kind decides what is material.
SCORERS: dict[str, dict[str, Callable[[np.ndarray, np.ndarray], float]]] = {
    "binary": {"roc_auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score},
    "multiclass": _OF_LABELS,
    "regression": {"mae": metrics.mean_absolute_error, "rmse": metrics.root_mean_squared_error, "r2": metrics.r2_score},
}


def score(metric: str, y: np.ndarray, predicted: np.ndarray, task: Task) -> float:
    """Over the rows that have a prediction."""
    scored = ~np.isnan(predicted[:, 0])
    answers = predicted[scored].argmax(axis=1) if task.kind == "multiclass" else predicted[scored, -1]
    return float(SCORERS[task.kind][metric](y[scored], answers))
