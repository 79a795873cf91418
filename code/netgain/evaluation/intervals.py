"""How far a score, or a difference between two, would move with other rows and other seeds."""

from collections.abc import Sequence

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import scorer
from netgain.evaluation.threshold import choose_threshold
from netgain.evaluation.weighted import Scorer
from netgain.task import Task

CHUNK = 2**16  # weights held at a time: few enough to stay in the processor's cache


def bootstrap(scorers: Sequence[Scorer], units: np.ndarray, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """(scorers, resamples). Every scorer gets the same resamples, which is what makes a difference paired."""
    n_units, step = units.max() + 1, max(1, CHUNK // len(units))
    values = []
    for start in range(0, resamples, step):
        draws = min(step, resamples - start)
        drawn = rng.integers(n_units, size=(draws, n_units)) + n_units * np.arange(draws)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        weights = counts.take(units, axis=1).astype(float)
        values.append([one(weights) for one in scorers])
    return np.concatenate(values, axis=1)


def paired_standard_error(
    metric: str,
    task: Task,
    y: np.ndarray,
    scores_a: np.ndarray,
    scores_b: np.ndarray,
    *,
    costs: CostsConfig,
    groups: np.ndarray | None,
    rng: np.random.Generator,
) -> float:
    """Of the difference between two models on validation rows, each at the threshold that those rows choose."""
    scorers = [
        scorer(metric, task, y, scores, threshold=choose_threshold(task, y, scores, costs), costs=costs)
        for scores in (scores_a, scores_b)
    ]
    units = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
    a, b = bootstrap(scorers, units, 200, rng)
    return float(np.nanstd(a - b, ddof=1))
