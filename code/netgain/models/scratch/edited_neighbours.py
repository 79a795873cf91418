"""Edited k-NN: drop each training row that its nearest other row predicts wrongly, then run k-NN on the rest."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field

from netgain.models.scratch.base import Rows, grouped, target_matrix
from netgain.models.scratch.distances import nearest
from netgain.models.scratch.neighbours import NeighboursOptions, Voting


class EditedNeighboursOptions(NeighboursOptions):
    epsilon: float = Field(1, ge=0)
    """Regression: a prediction is right if it misses by at most this many standard deviations of the target."""


class EditedNeighbours(Voting[EditedNeighboursOptions]):
    options_type = EditedNeighboursOptions

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        self.fit_together([self], x, y)
        return self

    @classmethod
    def fit_together(cls, models: Sequence[Self], x: np.ndarray, y: np.ndarray) -> None:
        """A row's nearest neighbour depends on no option, so a whole grid needs one search."""
        task = models[0].task
        positions, _ = nearest(x, x, 1, skip_self=True)
        miss = np.abs(y[positions[:, 0]] - y)
        for group in grouped(models, lambda model: model.options.epsilon):
            kept = miss <= (0 if task.is_classification else group[0].options.epsilon * y.std())
            if not kept.any():  # nothing would be left to predict from
                kept = ~kept
            points, targets = x[kept], target_matrix(task, y[kept])
            for model in group:
                model.points, model.targets = points, targets
