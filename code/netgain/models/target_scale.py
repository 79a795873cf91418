"""The scale that a regression target is trained on, and the way back to the original one."""

from typing import Self

import numpy as np

from netgain.base.errors import UserError
from netgain.base.record import Record
from netgain.data.encodings import FENCE


class TargetScale(Record):
    """z = (y - mean) / std, of log1p(y) if `log`."""

    log: bool
    mean: float
    std: float
    low: float  # predictions are held between these two values of z
    high: float

    @classmethod
    def fit(cls, y: np.ndarray, *, log: bool, standardize: bool = True) -> Self:
        if log and y.min() < 0:
            raise UserError(
                f"Training on log1p needs a target that is never negative, but its lowest value is {y.min():g}. "
                "Remove `network.log_target` from the config."
            )
        values = np.log1p(y) if log else y
        mean, std = (float(values.mean()), float(values.std()) or 1.0) if standardize else (0.0, 1.0)
        # A model may extrapolate as far as its inputs can. After a logarithm, exp() would magnify any overshoot.
        reach = np.ptp(y) * (1 if log else FENCE)
        ends = np.array([y.min() - reach, y.max() + reach], np.float64)
        low, high = ((np.log1p(ends.clip(min=0)) if log else ends) - mean) / std
        return cls(log=log, mean=mean, std=std, low=low, high=high)

    def forward(self, y: np.ndarray) -> np.ndarray:
        """With `log`, a negative value outside the training rows counts as 0."""
        return ((np.log1p(np.maximum(y, 0)) if self.log else y) - self.mean) / self.std

    def inverse(self, z: np.ndarray) -> np.ndarray:
        """Always finite."""
        values = np.nan_to_num(np.asarray(z, np.float64)).clip(self.low, self.high) * self.std + self.mean
        return np.expm1(values) if self.log else values


def suits_log(y: np.ndarray) -> bool:
    """Whether the target has a long right tail that log1p evens out."""
    return bool(y.min() >= 0 and _skew(y) > 1 and abs(_skew(np.log1p(y))) < _skew(y) / 2)


def _skew(values: np.ndarray) -> float:
    return float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3))
