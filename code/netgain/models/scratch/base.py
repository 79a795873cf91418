"""What the from-scratch models share: their options, and how a task's targets and scores look as matrices."""

from collections.abc import Sequence
from typing import Any, Generic, Self, TypeVar

import numpy as np

from netgain.base.task import Kind, Task
from netgain.config.section import Section

Options = TypeVar("Options", bound=Section)
Rows = tuple[np.ndarray, np.ndarray]  # x (rows, features) and y (rows,)


class ScratchModel(Generic[Options]):
    """A `netgain.models.interface.Model` whose options are checked when it is built."""

    options_type: type[Options]
    kinds: tuple[Kind, ...] = ("binary", "multiclass", "regression")

    def __init__(self, task: Task, seed: int, *, one_hot: Sequence[slice] = (), **options: Any) -> None:
        self.task = task
        self.seed = seed
        self.one_hot = one_hot  # the ranges of x's columns that each spell out one categorical column
        self.options = self.options_type(**options)

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        raise NotImplementedError

    def predict(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError


def target_matrix(task: Task, y: np.ndarray) -> np.ndarray:
    """(rows, classes) one-hot, or (rows, 1) values: the mean of any of its rows is a prediction."""
    return np.eye(len(task.classes))[y] if task.is_classification else y[:, None].astype(float)


def as_scores(task: Task, predictions: np.ndarray) -> np.ndarray:
    """From the shape of `target_matrix` to the one that `netgain.base.task` describes."""
    return predictions if task.kind == "multiclass" else predictions[:, -1]
