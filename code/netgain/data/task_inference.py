"""What a target's values say where the config does not: classes or a quantity, and the metric that suits."""

from typing import Literal

import numpy as np
import pandas as pd

from netgain.base.fact import Fact

FEW_VALUES = 10
MAX_CODES = 50
MAX_CLASSES = 200
MIN_CLASS_ROWS = 3  # one each for training, validation and test


def infer_task(values: pd.Series, target: str, unit: str = "") -> tuple[Literal["classification", "regression"], Fact]:
    """The task, and the reason for it."""
    if not pd.api.types.is_float_dtype(values):
        return "classification", Fact.of("target_of_labels", target=target)
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2:
        return "classification", Fact.of("target_of_two_values", target=target)
    if unit or (distinct % 1).any() or not _could_be_codes(distinct, counts):
        may_be_codes = not (distinct % 1).any() and len(distinct) <= MAX_CLASSES and counts.min() >= MIN_CLASS_ROWS
        return "regression", Fact.of("target_of_numbers", target=target, count=len(distinct), may_be_codes=may_be_codes)
    written = [f"{value:.0f}" for value in distinct]
    if _is_a_count(distinct, counts):
        return "regression", Fact.of("target_of_counts", target=target, distinct=written)
    if _is_a_scale(distinct, counts):
        return "regression", Fact.of("target_of_scores", target=target, distinct=written)
    return "classification", Fact.of("target_of_codes", target=target, distinct=written)


def pile_up(values: pd.Series, target: str) -> Fact | None:
    """Why MAE does not suit this quantity, if it does not: the best answer under MAE is the median."""
    distinct, counts = np.unique(values, return_counts=True)
    commonest = int(counts.argmax())
    if counts[commonest] < (0.3 if commonest == 0 and distinct[0] == 0 else 0.5) * len(values):
        return None
    return Fact.of("pile_up", target=target, value=distinct[commonest], share=counts[commonest] / len(values))


def _could_be_codes(distinct: np.ndarray, counts: np.ndarray) -> bool:
    """A few values that repeat, or more that are numbered from 0 or 1 with sizes that follow no trend."""
    if len(distinct) <= FEW_VALUES:
        return bool(np.median(counts) >= 3)
    numbered = distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    is_percentage = distinct[0] == 0 and distinct[-1] == 100
    if not numbered or is_percentage or len(distinct) > MAX_CLASSES:
        return False
    is_even = counts.min() >= max(5, counts.max() / 3)
    if is_even and len(distinct) <= MAX_CODES:
        return True
    # A quantity's neighbouring values are about equally common. Neighbouring codes have nothing to do with each other.
    has_no_trend = np.mean(np.diff(counts) ** 2) >= 1.3 * np.var(counts)  # 2 if independent, near 0 if smooth
    has_no_spike = counts.max() <= 5 * np.median(counts)
    return bool(len(distinct) >= 20 and has_no_trend and has_no_spike and counts.min() >= MIN_CLASS_ROWS)


def _is_a_count(distinct: np.ndarray, counts: np.ndarray) -> bool:
    """Counts start at 0 or 1 and thin out into a tail. Class codes end where the classes do."""
    if len(distinct) < 4 or distinct[0] not in (0, 1) or (np.diff(distinct[:4]) != 1).any():
        return False
    tail = counts[1 + int(counts[1:].argmax()) :]  # the first value may have a peak of its own
    falls = len(tail) >= 3 and (np.diff(tail) <= 2 * np.sqrt(tail[:-1])).all()  # but for chance
    thins_out = counts[-1] < max(MIN_CLASS_ROWS, counts.max() / 20)
    steepness = 3 if len(distinct) > 4 else 10  # so few values say little, unless they fall fast
    return bool(falls and thins_out and tail[-2] < counts.max() / 3 and tail[-1] < tail[0] / steepness)


def _is_a_scale(distinct: np.ndarray, counts: np.ndarray) -> bool:
    """Class codes are arbitrary, so they seldom rise to one peak and fall away on both sides, as ratings do."""
    peak = int(counts.argmax())
    one_peak = (np.diff(counts[: peak + 1]) >= 0).all() and (np.diff(counts[peak:]) <= 0).all()
    rare_ends = max(counts[0], counts[-1]) < counts[peak] / 2
    return bool(len(distinct) >= 5 and (np.diff(distinct) == 1).all() and one_peak and rare_ends)
