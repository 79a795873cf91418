"""Conformal prediction intervals: a new row's residual is taken to be like the out-of-fold ones."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from netgain.base.files import atomic
from netgain.results.evaluation import Coverage

RESIDUALS = "residuals.npz"  # in the saved model's folder
REPORTED_LEVEL = 0.9
ROUNDING = 1e-12  # relative; keeps a value that lies exactly on an end inside, as many do if the target has ties


def rows_needed(level: float) -> int:
    """With n residuals, even the largest is exceeded by one new row in n + 1."""
    return math.ceil(round(level / (1 - level), 6))


@dataclass(frozen=True)
class Residuals:
    """The sizes of one model's out-of-fold residuals."""

    sizes: np.ndarray  # (rows,) ascending
    log: bool  # measured on log1p of the target, so that an interval grows with its prediction
    never_negative: bool

    @classmethod
    def of(cls, y: np.ndarray, predicted: np.ndarray) -> Self:
        """On the target's own scale or on log1p, whichever gives these rows the better intervals."""
        never_negative = bool(y.min() >= 0)
        plain = cls(np.sort(np.abs(y - predicted)), log=False, never_negative=never_negative)
        if not never_negative or len(y) < rows_needed(REPORTED_LEVEL):
            return plain
        logged = cls(np.sort(np.abs(np.log1p(y) - np.log1p(predicted.clip(min=0)))), log=True, never_negative=True)
        return min(plain, logged, key=lambda residuals: residuals.interval_score(y, predicted))

    def interval(self, predicted: np.ndarray, level: float) -> tuple[np.ndarray, np.ndarray]:
        """The low and the high ends. There must be `rows_needed(level)` residuals."""
        rank = np.clip(math.ceil(round((len(self.sizes) + 1) * level, 9)), 1, len(self.sizes))
        centre = np.log1p(predicted.clip(min=0)) if self.log else predicted
        reach = self.sizes[rank - 1] + ROUNDING * (self.sizes[rank - 1] + np.abs(centre))
        low, high = centre - reach, centre + reach
        if self.log:
            low, high = np.expm1(low), np.expm1(high)
        return (low.clip(min=0), high.clip(min=0)) if self.never_negative else (low, high)

    def interval_score(self, y: np.ndarray, predicted: np.ndarray) -> float:
        """Winkler's score, which is lower for better intervals: the width, plus a penalty for the size of a miss."""
        low, high = self.interval(predicted, REPORTED_LEVEL)
        return float(np.mean(high - low + 2 / (1 - REPORTED_LEVEL) * np.abs(y - y.clip(low, high))))

    def coverage(self, y: np.ndarray, predicted: np.ndarray) -> Coverage:
        low, high = self.interval(predicted, REPORTED_LEVEL)
        return Coverage(share=float(np.mean((low <= y) & (y <= high))), width=float(np.mean(high - low)), log=self.log)


def save_residuals(by_model: Mapping[str, Residuals], path: Path) -> None:
    with atomic(path) as temporary:
        np.savez(
            temporary,
            models=list(by_model),
            sizes=[one.sizes for one in by_model.values()],
            log=[one.log for one in by_model.values()],
            never_negative=[one.never_negative for one in by_model.values()],
        )


def read_residuals(path: Path) -> dict[str, Residuals]:
    with np.load(path) as file:
        columns = file["models"].tolist(), file["sizes"], file["log"].tolist(), file["never_negative"].tolist()
    return {model: Residuals(*fields) for model, *fields in zip(*columns, strict=True)}
