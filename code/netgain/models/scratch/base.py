"""What the from-scratch models share: their options, and how a task's targets and scores look as matrices."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, Self, TypeVar

import numpy as np

from netgain.config.section import Section
from netgain.task import Kind, Task

Options = TypeVar("Options", bound=Section)
T = TypeVar("T")
Rows = tuple[np.ndarray, np.ndarray]  # x (rows, features) and y (rows,)


class ScratchModel(Generic[Options]):
    """A `netgain.models.interface.Model`. Where the settings of a grid can share work, `*_together` shares it."""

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

    @classmethod
    def fit_together(cls, models: Sequence[Self], x: np.ndarray, y: np.ndarray) -> None:
        """Fit models of one task and one seed to the same rows."""
        for model in models:
            model.fit(x, y)

    @classmethod
    def predict_together(cls, models: Sequence[Self], x: np.ndarray) -> list[np.ndarray]:
        """The scores of models that were fitted together."""
        return [model.predict(x) for model in models]


def target_matrix(task: Task, y: np.ndarray) -> np.ndarray:
    """(rows, classes) one-hot, or (rows, 1) values: the mean of any of its rows is a prediction."""
    return np.eye(len(task.classes))[y] if task.is_classification else y[:, None].astype(float)


def as_scores(task: Task, predictions: np.ndarray) -> np.ndarray:
    """From the shape of `target_matrix` to the one that `netgain.task` describes."""
    return predictions if task.kind == "multiclass" else predictions[:, -1]


def grouped(items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups: dict[Hashable, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())
