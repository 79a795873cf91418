"""Scoring predictions by a metric's name. Targets and scores have the shapes that `netgain.base.task` gives."""

import numpy as np

from netgain.base.errors import UserError
from netgain.base.task import METRICS, METRICS_BY_KIND, Task
from netgain.config.evaluation import CostsConfig
from netgain.evaluation import weighted
from netgain.evaluation.weighted import ClassCounts, Scorer, mean_of
from netgain.results.evaluation import ClassScores

# These judge the predicted labels, so on a binary task they depend on the threshold.
LABEL_METRICS = ("accuracy", "balanced_accuracy", "f1", "macro_f1", "cost", "precision", "recall")
NEAR_ZERO = 0.01  # a target below this share of the median would decide MAPE by itself


def score(
    metric: str,
    task: Task,
    y: np.ndarray,
    scores: np.ndarray,
    *,
    threshold: float | None = None,
    costs: CostsConfig | None = None,
) -> float:
    """One metric. Without a threshold or costs, 0.5 and equal costs apply."""
    require_defined(metric, task, y)
    return float(scorer(metric, task, y, scores, threshold=threshold, costs=costs)(np.ones((1, len(y))))[0])


def all_scores(
    task: Task, y: np.ndarray, scores: np.ndarray, *, threshold: float | None = None, costs: CostsConfig | None = None
) -> dict[str, float]:
    """Each of the task's metrics that exists on these rows; for a binary task, also precision and recall."""
    names = METRICS_BY_KIND[task.kind] + (("precision", "recall") if task.kind == "binary" else ())
    return {
        name: score(name, task, y, scores, threshold=threshold, costs=costs)
        for name in names
        if why_undefined(name, task, y) is None
    }


def predicted_labels(task: Task, scores: np.ndarray, threshold: float | None) -> np.ndarray:
    """Indices into `task.classes`: positive above the threshold, or the likeliest class. Regression values pass."""
    if task.kind == "binary":
        return (np.asarray(scores, dtype=float) > (0.5 if threshold is None else threshold)).astype(np.int64)
    return scores.argmax(axis=1) if task.kind == "multiclass" else scores


def class_probabilities(scores: np.ndarray) -> np.ndarray:
    """(rows, classes), for a binary task too."""
    return scores if scores.ndim == 2 else np.column_stack([1 - scores, scores])


def row_errors(task: Task, y: np.ndarray, scores: np.ndarray, threshold: float | None) -> np.ndarray:
    """(rows,): 1 for a wrong class and 0 for a right one, or the absolute error."""
    predicted = predicted_labels(task, scores, threshold)
    return (predicted != y).astype(float) if task.is_classification else np.abs(predicted - y)


def cost_per_row(y: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, costs: CostsConfig) -> np.ndarray:
    """The cost at each threshold, of calling the rows above it positive."""
    scores = np.asarray(scores, dtype=float)
    positives, negatives = np.sort(scores[y == 1]), np.sort(scores[y == 0])
    missed = np.searchsorted(positives, thresholds, side="right")
    false_alarms = len(negatives) - np.searchsorted(negatives, thresholds, side="right")
    return (costs.false_negative * missed + costs.false_positive * false_alarms) / len(y)


def confusion_matrix(task: Task, y: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """Counts as [actual, predicted]."""
    n = len(task.classes)
    return np.bincount(y.astype(np.int64) * n + predicted, minlength=n * n).reshape(n, n)


def per_class_scores(task: Task, y: np.ndarray, predicted: np.ndarray) -> tuple[ClassScores, ...]:
    counts, once = ClassCounts(y.astype(np.int64), predicted, len(task.classes)), np.ones((1, len(y)))
    rows = np.bincount(y, minlength=len(task.classes))
    precision, recall, f1 = counts.precision(once)[0], counts.recall(once)[0], counts.f1(once)[0]
    return tuple(
        ClassScores(label=label, rows=int(rows[k]), precision=precision[k], recall=recall[k], f1=f1[k])
        for k, label in enumerate(task.classes)
    )


def why_undefined(metric: str, task: Task, y: np.ndarray) -> str | None:
    """Why the metric does not exist for these targets, whatever the model; None if it does."""
    if metric in ("roc_auc", "average_precision") and y.min() == y.max():
        return f"all {len(y):,} rows are of class {task.classes[int(y[0])]!r}, so there is nothing to rank"
    if metric == "r2" and y.min() == y.max():
        return f"{task.target!r} is {y[0]:g} in all {len(y):,} rows, so there is no variance to explain"
    if metric == "rmsle" and y.min() < 0:
        return f"it takes the logarithm of {task.target!r}, which can be negative ({y.min():g})"
    if metric == "mape" and np.abs(y).min() <= NEAR_ZERO * np.median(np.abs(y)):
        return f"it divides by {task.target!r}, which comes too near zero ({y[np.abs(y).argmin()]:g})"
    if metric == "mape" and y.min() < 0 < y.max():
        return f"it divides by {task.target!r}, which lies on both sides of zero"
    return None


def require_defined(metric: str, task: Task, y: np.ndarray, rows: str = "the rows being scored") -> None:
    if reason := why_undefined(metric, task, y):
        other = "accuracy" if task.is_classification else "mae"
        fix = "" if metric in ("mape", "rmsle") else ", or change `split` so that each part has varied targets"
        raise UserError(
            f"{METRICS[metric].label} cannot be computed on {rows}: {reason}. "
            f"Set goal.metric to another metric, such as {other}{fix}."
        )


def scorer(
    metric: str,
    task: Task,
    y: np.ndarray,
    scores: np.ndarray,
    *,
    threshold: float | None = None,
    costs: CostsConfig | None = None,
) -> Scorer:
    """The metric as a function of row weights; see `weighted`."""
    scores = np.asarray(scores, dtype=float)
    if len(scores) != len(y) or not np.isfinite(scores).all():
        raise ValueError(f"{metric} needs finite scores for each of {len(y)} rows, but got others: {scores!r}")
    if not task.is_classification:
        return _value_scorer(metric, np.asarray(y, dtype=float), scores)
    y = np.asarray(y, dtype=np.int64)
    if metric in LABEL_METRICS:
        predicted = predicted_labels(task, scores, threshold)
        return _label_scorer(metric, y, predicted, len(task.classes), costs or CostsConfig())
    return _probability_scorer(metric, y, scores)


def _value_scorer(metric: str, y: np.ndarray, predicted: np.ndarray) -> Scorer:
    match metric:
        case "mae":
            return mean_of(np.abs(y - predicted))
        case "rmse":
            return weighted.root_mean_square(y - predicted)
        case "rmsle":  # a negative prediction counts as 0
            return weighted.root_mean_square(np.log1p(y) - np.log1p(predicted.clip(min=0)))
        case "r2":
            return weighted.r2(y, predicted)
        case "mape":
            return mean_of(np.abs((y - predicted) / y))
    raise ValueError(f"{metric} is not a regression metric")


def _probability_scorer(metric: str, y: np.ndarray, scores: np.ndarray) -> Scorer:
    match metric:
        case "roc_auc":
            return weighted.each_against_the_rest(weighted.roc_auc, y, scores)
        case "average_precision":
            return weighted.each_against_the_rest(weighted.average_precision, y, scores)
        case "log_loss":
            tiny = np.finfo(float).eps
            return mean_of(-np.log(class_probabilities(scores)[np.arange(len(y)), y].clip(tiny, 1 - tiny)))
        case "brier" if scores.ndim == 1:
            return mean_of((scores - y) ** 2)
        case "brier":
            return mean_of(((scores - (y[:, None] == np.arange(scores.shape[1]))) ** 2).sum(axis=1))
    raise ValueError(f"{metric} is not a classification metric")


def _label_scorer(metric: str, y: np.ndarray, predicted: np.ndarray, n_classes: int, costs: CostsConfig) -> Scorer:
    if metric == "accuracy":
        return mean_of(predicted == y)
    if metric == "cost":
        return mean_of(costs.false_positive * (predicted > y) + costs.false_negative * (predicted < y))
    counts = ClassCounts(y, predicted, n_classes)
    if metric == "balanced_accuracy":
        return counts.balanced_accuracy
    if metric == "macro_f1" or (metric == "f1" and n_classes > 2):
        return counts.macro_f1
    # The positive class's; of more than two classes, the mean over those that occur or are predicted.
    classes = [1] if n_classes == 2 else np.union1d(y, predicted)
    of_each_class = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}[metric]
    return lambda weights: of_each_class(weights)[:, classes].mean(axis=1)
