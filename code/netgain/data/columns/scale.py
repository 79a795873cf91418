"""Telling new rows in another unit from rows that have merely drifted."""

from typing import Self

import numpy as np

from netgain.base.record import Record

MIN_TRAINING_VALUES = 10
MIN_NEW_VALUES = 3  # distinct ones: fewer may be odd rows, or a code for missing
MANY_NEW_VALUES = 20
MEDIAN_FACTOR = 8  # units differ tenfold or more
BULK_FACTOR = 4


class Scale(Record):
    """Quantiles of a column's training values, without their signs and zeros."""

    least: float
    p1: float
    p5: float
    median: float
    p95: float
    p99: float
    most: float
    percent: bool = False  # they are written with %

    @classmethod
    def of(cls, numbers: np.ndarray, *, percent: bool) -> Self | None:
        sizes = _sizes(numbers)
        if len(sizes) < MIN_TRAINING_VALUES or sizes.min() == sizes.max():
            return None
        least, p1, p5, median, p95, p99, most = np.quantile(sizes, [0, 0.01, 0.05, 0.5, 0.95, 0.99, 1]).tolist()
        return cls(least=least, p1=p1, p5=p5, median=median, p95=p95, p99=p99, most=most, percent=percent)

    def mismatch(self, numbers: np.ndarray, *, percent: bool) -> str:
        """Why these new values are plainly on another scale, if they are."""
        sizes = _sizes(numbers)
        if not len(sizes):
            return ""
        low, median, high = np.quantile(sizes, [0.25, 0.5, 0.75])
        if self.percent and not percent and median > max(1, 2 * self.most):
            return f"has values such as {median:.6g}, but the training rows had percentages. Add the % sign."
        if percent and not self.percent and self.median > 1 and median < self.median / MEDIAN_FACTOR:
            return f"has percentages, but the training rows had values such as {self.median:.6g}. Remove the % sign."
        count = len(np.unique(sizes))
        floor, ceiling = (self.p1, self.p99) if count >= MANY_NEW_VALUES else (self.least, self.most)
        is_above = median > max(ceiling, MEDIAN_FACTOR * self.median) and low > BULK_FACTOR * self.p95
        is_below = median < min(floor, self.median / MEDIAN_FACTOR) and high < self.p5 / BULK_FACTOR
        if count >= MIN_NEW_VALUES and (is_above or is_below):
            return (
                f"is on another scale than in training: its typical size is {median:.6g}, where the training rows' "
                f"was {self.median:.6g} and none was {'above' if is_above else 'below'} "
                f"{self.most if is_above else self.least:.6g}. Write it in the training rows' unit."
            )
        return ""

    def count_far_above(self, numbers: np.ndarray) -> int:
        return int((_sizes(numbers) > MEDIAN_FACTOR * self.most).sum())


def _sizes(numbers: np.ndarray) -> np.ndarray:
    return np.abs(numbers[np.isfinite(numbers) & (numbers != 0)])
