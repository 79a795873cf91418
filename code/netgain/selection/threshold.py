"""Choosing a binary model's threshold on validation rows, by what its errors cost."""

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import cost_per_row

LEAST_RECALL = 1 / 3  # of the rarer class, where nobody has said what an error costs


def choose_threshold(y: np.ndarray, scores: np.ndarray, costs: CostsConfig, least_recall: float = 0) -> float:
    """The threshold nearest to `break_even`, among those whose cost is within one standard error of the lowest.

    The very cheapest threshold owes much to a few rows, so it is followed only as far as the evidence goes. Constant
    scores rank nothing and get `break_even`: under equal costs the trivial model then predicts the majority class.
    """
    scores = np.asarray(scores, dtype=float)
    distinct = np.unique(scores)
    if len(distinct) == 1:
        return break_even(costs)
    edges = np.concatenate([[0], distinct, [1]])
    candidates = np.append((edges[:-1] + edges[1:]) / 2, break_even(costs))
    missed = np.searchsorted(np.sort(scores[y == 1]), candidates, side="right")
    cleared = np.searchsorted(np.sort(scores[y == 0]), candidates, side="right")
    positives, negatives = np.sum(y == 1), np.sum(y == 0)
    allowed = (
        1 - missed / positives >= least_recall if 0 < positives <= negatives else cleared >= least_recall * negatives
    )

    cost = cost_per_row(y, scores, candidates, costs) * len(y)
    allowed = allowed if allowed.any() else ~allowed
    cheapest = np.argmin(np.where(allowed, cost, np.inf))
    # Two thresholds disagree only on the rows between them, so the noise of their difference comes from those.
    variance = costs.false_negative**2 * np.abs(missed - missed[cheapest]) + costs.false_positive**2 * np.abs(
        cleared - cleared[cheapest]
    )
    as_cheap = candidates[allowed & (cost <= cost[cheapest] * (1 + 1e-12) + np.sqrt(variance))]
    return float(as_cheap[np.abs(as_cheap - break_even(costs)).argmin()])


def break_even(costs: CostsConfig) -> float:
    """The true probability at which both answers have the same expected cost."""
    return costs.false_positive / (costs.false_positive + costs.false_negative)
