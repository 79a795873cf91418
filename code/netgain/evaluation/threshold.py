"""Choosing a binary model's threshold on validation rows, by what its errors cost."""

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import LABEL_METRICS, score
from netgain.task import Task


def choose_threshold(task: Task, y: np.ndarray, scores: np.ndarray, costs: CostsConfig) -> float | None:
    """The threshold with the lowest cost on these rows; None unless the task is binary.

    Among equally cheap ones, the nearest to `break_even` wins. Constant scores rank nothing, so they get `break_even`
    itself: under equal costs the trivial model then predicts the training rows' majority class.
    """
    if task.kind != "binary":
        return None
    distinct = np.unique(np.asarray(scores, dtype=float))
    if len(distinct) == 1:
        return break_even(costs)
    edges = np.concatenate([[0], distinct, [1]])
    candidates = np.append((edges[:-1] + edges[1:]) / 2, break_even(costs))
    cost = cost_per_row(y, scores, candidates, costs)
    cheapest = candidates[cost <= cost.min() * (1 + 1e-12)]
    return float(cheapest[np.abs(cheapest - break_even(costs)).argmin()])


def break_even(costs: CostsConfig) -> float:
    """The true probability at which both answers have the same expected cost."""
    return costs.false_positive / (costs.false_positive + costs.false_negative)


def cost_per_row(y: np.ndarray, scores: np.ndarray, thresholds: np.ndarray, costs: CostsConfig) -> np.ndarray:
    """The cost at each threshold, of calling the rows above it positive."""
    scores = np.asarray(scores, dtype=float)
    positives, negatives = np.sort(scores[y == 1]), np.sort(scores[y == 0])
    missed = np.searchsorted(positives, thresholds, side="right")
    false_alarms = len(negatives) - np.searchsorted(negatives, thresholds, side="right")
    return (costs.false_negative * missed + costs.false_positive * false_alarms) / len(y)


def validation_score(metric: str, task: Task, y: np.ndarray, scores: np.ndarray, costs: CostsConfig) -> float:
    """The metric at the threshold that these same rows choose. Never use it on test rows."""
    threshold = choose_threshold(task, y, scores, costs) if metric in LABEL_METRICS else None
    return score(metric, task, y, scores, threshold=threshold, costs=costs)
