"""What a baseline or a from-scratch model must offer to be searched, compared and shipped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from netgain.results.baselines import Setting
from netgain.task import Kind, Task


class Model(Protocol):
    def fit(self, x: np.ndarray, y: np.ndarray, validation: tuple[np.ndarray, np.ndarray] | None = None) -> Self:
        """Learn from x (rows, features) and y (rows,). `validation` rows may only decide when to stop."""

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Return scores in the shape that `netgain.task` describes."""


@dataclass(frozen=True)
class Family:
    """One kind of model."""

    label: Callable[[Task], str]  # its name in a sentence, such as "logistic regression"
    build: Callable[..., Model]  # build(task, seed, **options)
    grid: Callable[[Task], Sequence[Mapping[str, Setting]]]  # the options that a small search tries, likeliest first
    kinds: tuple[Kind, ...] = ("binary", "multiclass", "regression")
    # The losses or class weights that suit a task and a metric, as options; the search settles these first.
    objectives: Callable[[Task, str], Sequence[Mapping[str, Setting]]] = lambda task, metric: ({},)
    takes_blocks: bool = False  # whether `build` also wants `one_hot`, the column ranges of the one-hot blocks
