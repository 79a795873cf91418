"""Naive Bayes on equal-width bins, with Laplace smoothing, in log space."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import Field

from netgain.config.section import Section
from netgain.models.scratch.base import Rows, ScratchModel, as_scores


class NaiveBayesOptions(Section):
    bins: int = Field(10, ge=2, le=10_000)
    """How many equal-width bins a numeric column gets, between its least and greatest training value."""
    smoothing: float = Field(1, gt=0)
    """Added to every count, so that a value never seen with a class does not rule the class out."""


class NaiveBayes(ScratchModel[NaiveBayesOptions]):
    options_type = NaiveBayesOptions
    kinds = ("binary", "multiclass")

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        is_numeric = np.ones(x.shape[1], dtype=bool)
        for block in self.one_hot:
            is_numeric[block] = False
        # A constant column would tell the classes apart only by how smoothing treats their sizes.
        self.numeric = np.flatnonzero(is_numeric & (x.max(axis=0) > x.min(axis=0)))
        self.low = x[:, self.numeric].min(axis=0).astype(float)
        self.width = (x[:, self.numeric].max(axis=0) - self.low) / self.options.bins

        classes = np.eye(len(self.task.classes))[y]  # (rows, classes)
        self.log_prior = self._log_shares(classes.sum(axis=0))
        self.log_likelihoods = [self._log_shares(levels.T @ classes) for levels in self._variables(x)]
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        log_joint = np.tile(self.log_prior, (len(x), 1))
        for levels, log_likelihood in zip(self._variables(x), self.log_likelihoods, strict=True):
            log_joint += levels @ log_likelihood
        joint = np.exp(log_joint - log_joint.max(axis=1, keepdims=True))
        return as_scores(self.task, joint / joint.sum(axis=1, keepdims=True))

    def _variables(self, x: np.ndarray) -> Iterator[np.ndarray]:
        """Each variable as (rows, levels) of 0 and 1. A row with an unknown level is all 0, and so says nothing."""
        # Scaling in float32 must not drop a value that lies on an edge into the bin below.
        position = (x[:, self.numeric] - self.low) / self.width + 1e-4
        for bins in np.clip(np.floor(position), 0, self.options.bins - 1).T:
            yield bins[:, None] == np.arange(self.options.bins)
        for block in self.one_hot:
            yield x[:, block]

    def _log_shares(self, counts: np.ndarray) -> np.ndarray:
        smoothed = counts + self.options.smoothing
        return np.log(smoothed / smoothed.sum(axis=0))
