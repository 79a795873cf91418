"""k-means as a predictor: a row gets the class shares, or the mean target, of its nearest centroid's rows."""

from typing import Self

import numpy as np
from pydantic import Field

from netgain.config.section import Section
from netgain.models.scratch.base import Rows, ScratchModel, as_scores, target_matrix
from netgain.models.scratch.distances import nearest


class KMeansOptions(Section):
    k: int = Field(16, ge=1)
    """How many clusters to start with; one that loses all its rows is dropped."""
    iterations: int = Field(100, ge=1)
    """The most rounds of assigning and averaging, if the clusters do not settle sooner."""


class KMeans(ScratchModel[KMeansOptions]):
    options_type = KMeansOptions

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        self.centroids = x[np.random.default_rng(self.seed).permutation(len(x))[: self.options.k]]
        clusters = np.full(len(x), -1)
        for _ in range(self.options.iterations):
            previous, clusters = clusters, self._assign(x)
            if (clusters == previous).all():
                break
            self.centroids = _cluster_means(x, clusters)
        self.predictions = _cluster_means(target_matrix(self.task, y), clusters)
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        return as_scores(self.task, self.predictions[self._assign(x)])

    def _assign(self, x: np.ndarray) -> np.ndarray:
        positions, _ = nearest(x, self.centroids, 1)
        return positions[:, 0]


def _cluster_means(values: np.ndarray, clusters: np.ndarray) -> np.ndarray:
    """(clusters that have rows, columns)"""
    sizes = np.bincount(clusters)
    sums = np.column_stack([np.bincount(clusters, weights=column) for column in values.T])
    return sums[sizes > 0] / sizes[sizes > 0, None]
