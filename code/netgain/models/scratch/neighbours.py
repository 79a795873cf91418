"""k-nearest neighbours: a plurality vote, or for regression a mean weighted by an RBF kernel."""

from collections.abc import Sequence
from typing import Self, TypeVar

import numpy as np
from pydantic import Field

from netgain.config.section import Section
from netgain.models.scratch.base import Rows, ScratchModel, as_scores, grouped, target_matrix
from netgain.models.scratch.distances import nearest


class NeighboursOptions(Section):
    k: int = Field(5, ge=1)
    """How many neighbours count; all rows if there are fewer."""
    sigma: float = Field(1, ge=1e-9)
    """Regression: a neighbour at distance d weighs exp(-d² / (2 sigma²))."""


Options = TypeVar("Options", bound=NeighboursOptions)


class Voting(ScratchModel[Options]):
    """Predicts from the rows that `fit` stored."""

    points: np.ndarray  # (rows, features)
    targets: np.ndarray  # as `target_matrix` gives them

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.predict_together([self], x)[0]

    @classmethod
    def predict_together(cls, models: Sequence[Self], x: np.ndarray) -> list[np.ndarray]:
        """Models that store the same rows need one search between them, for the largest k."""
        scores = {}
        for group in grouped(models, lambda model: id(model.points)):
            points = group[0].points
            positions, distances = nearest(x, points, min(max(model.options.k for model in group), len(points)))
            for model in group:
                scores[model] = model._vote(positions[:, : model.options.k], distances[:, : model.options.k])
        return [scores[model] for model in models]

    def _vote(self, positions: np.ndarray, distances: np.ndarray) -> np.ndarray:
        if self.task.is_classification:
            weights = np.ones_like(distances)
        else:  # relative to the nearest, so that a far row's weights cannot all round to zero
            weights = np.exp((distances[:, :1] - distances) / (2 * self.options.sigma**2))
        votes = (weights[:, :, None] * self.targets[positions]).sum(axis=1)
        return as_scores(self.task, votes / weights.sum(axis=1, keepdims=True))


class Neighbours(Voting[NeighboursOptions]):
    options_type = NeighboursOptions

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        self.points, self.targets = x, target_matrix(self.task, y)
        return self
