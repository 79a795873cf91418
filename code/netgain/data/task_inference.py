"""Whether a target holds classes or a quantity, when the config does not say."""

from typing import Literal

import numpy as np
import pandas as pd

from netgain.phrases import listed

FEW_VALUES = 10
MAX_CODES = 50


def infer_task(values: pd.Series, target: str) -> tuple[Literal["classification", "regression"], str]:
    """The task, and a sentence that gives the reason and, where there is a choice, how to make the other one."""
    if not pd.api.types.is_float_dtype(values):
        return "classification", f"The task is classification, as {target} holds labels."
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2:
        return "classification", f"The task is classification, as {target} has two values."
    if (distinct % 1).any() or not _could_be_codes(distinct, counts):
        return "regression", f"The task is regression, as {target} is a number with {len(distinct):,} different values."
    shown = listed((f"{value:.0f}" for value in distinct), FEW_VALUES)
    if _is_a_scale(distinct, counts):
        return "regression", (
            f"The task is regression, as the values of {target} ({shown}) are commonest in the middle, like a score. "
            "If they are classes, set data.task: classification."
        )
    return "classification", (
        f"The task is classification, as {target} has only {len(distinct)} whole values ({shown}), like class codes. "
        "If they are a quantity, set data.task: regression."
    )


def _could_be_codes(distinct: np.ndarray, counts: np.ndarray) -> bool:
    """A few values that repeat, or more that are numbered from 0 or 1 and about equally common."""
    if len(distinct) <= FEW_VALUES:
        return bool(np.median(counts) >= 3)
    numbered = distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
    return bool(numbered and len(distinct) <= MAX_CODES and counts.min() >= max(5, counts.max() / 3))


def _is_a_scale(distinct: np.ndarray, counts: np.ndarray) -> bool:
    """Class codes are arbitrary, so they seldom rise to one peak and fall away on both sides, as ratings do."""
    peak = int(counts.argmax())
    one_peak = (np.diff(counts[: peak + 1]) >= 0).all() and (np.diff(counts[peak:]) <= 0).all()
    rare_ends = max(counts[0], counts[-1]) < counts[peak] / 2
    return bool(len(distinct) >= 5 and (np.diff(distinct) == 1).all() and one_peak and rare_ends)
