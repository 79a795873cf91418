"""k-nearest neighbours: a plurality vote, or for regression a mean weighted by an RBF kernel."""

from typing import Self

import numpy as np
from pydantic import Field

from netgain.config.section import Section
from netgain.models.scratch.base import Rows, ScratchModel, as_scores, target_matrix
from netgain.models.scratch.distances import nearest


class NeighboursOptions(Section):
    k: int = Field(5, ge=1)
    """How many neighbours count; all rows if there are fewer."""
    sigma: float = Field(1, ge=1e-9)
    """Regression: a neighbour at distance d weighs exp(-d² / (2 sigma²))."""


class Neighbours(ScratchModel[NeighboursOptions]):
    options_type: type[NeighboursOptions] = NeighboursOptions

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        self.points, self.targets = x, target_matrix(self.task, y)
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        positions, squared_distances = nearest(x, self.points, min(self.options.k, len(self.points)))
        if self.task.is_classification:
            weights = np.ones_like(squared_distances)
        else:  # relative to the nearest, so that a far row's weights cannot all round to zero
            weights = np.exp((squared_distances[:, :1] - squared_distances) / (2 * self.options.sigma**2))
        votes = (weights[:, :, None] * self.targets[positions]).sum(axis=1)
        return as_scores(self.task, votes / weights.sum(axis=1, keepdims=True))
