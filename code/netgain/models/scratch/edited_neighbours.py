"""Edited k-NN: drop each training row that its nearest other row predicts wrongly, then run k-NN on the rest."""

from typing import Self

import numpy as np
from pydantic import Field

from netgain.models.scratch.base import Rows
from netgain.models.scratch.distances import nearest
from netgain.models.scratch.neighbours import Neighbours, NeighboursOptions


class EditedNeighboursOptions(NeighboursOptions):
    epsilon: float = Field(1, ge=0)
    """Regression: a prediction is right if it misses by at most this many standard deviations of the target."""


class EditedNeighbours(Neighbours):
    options_type = EditedNeighboursOptions
    options: EditedNeighboursOptions

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        positions, _ = nearest(x, x, 1, skip_self=True)
        predicted = y[positions[:, 0]]
        if self.task.is_classification:
            is_right = predicted == y
        else:
            is_right = np.abs(predicted - y) <= self.options.epsilon * y.std()
        if not is_right.any():  # nothing would be left to predict from
            return super().fit(x, y)
        return super().fit(x[is_right], y[is_right])
