"""What the libraries' baselines have in common: each is fitted once and then lives on as plain arrays."""

import warnings
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from netgain.base.task import Task
from netgain.models.baselines.arrays import ArrayModel, Form, Layers, Link

Rows = tuple[np.ndarray, np.ndarray]  # x (rows, width) and y (rows,)


@dataclass
class Learner:
    """A `Model` whose subclass says how to learn. Its further fields are the options that a search may set."""

    task: Task
    seed: int
    fitted: ArrayModel = field(init=False, repr=False)

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[Form, Link]:
        raise NotImplementedError

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        from scipy.linalg import LinAlgWarning
        from sklearn.exceptions import ConvergenceWarning

        seen = np.isin(np.arange(len(self.task.classes)), y)
        if np.ptp(y) == 0 or not np.ptp(x, axis=0).any():  # there is nothing to learn, and some libraries refuse to try
            answer = np.unique_counts(y).counts / len(y) if self.task.is_classification else np.array([y.mean()])
            self.fitted = ArrayModel(constant(x, answer), "identity", seen)
            return self
        if validation is not None and self.task.is_classification:
            known = seen[validation[1]]  # a class without training rows has no loss to stop on
            validation = (validation[0][known], validation[1][known]) if known.any() else None
        with warnings.catch_warnings():
            # A fit that converged poorly is judged like any other: by its validation score.
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.simplefilter("ignore", LinAlgWarning)
            self.fitted = ArrayModel(*self.learn(x, y, validation), seen)
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.fitted.predict(x)

    def link(self, outputs: int) -> Link:
        """The link of a model that gives logits for classes, and plain values for regression."""
        if not self.task.is_classification:
            return "identity"
        return "logistic" if outputs == 1 else "softmax"


def constant(x: np.ndarray, outputs: np.ndarray) -> Layers:
    return Layers((np.zeros((x.shape[1], len(outputs))),), (outputs.astype(float),))
