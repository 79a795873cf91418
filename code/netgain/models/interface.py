"""What a baseline or a from-scratch model must offer to be searched, compared and shipped."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, Self

import numpy as np

from netgain.base.task import Kind, Task
from netgain.results.baselines import Setting


class Model(Protocol):
    def fit(self, x: np.ndarray, y: np.ndarray, validation: tuple[np.ndarray, np.ndarray] | None = None) -> Self:
        """Learn from x (rows, features) and y (rows,). `validation` rows may only decide when to stop."""

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Return scores in the shape that `netgain.base.task` describes."""


@dataclass(frozen=True)
class Family:
    """One kind of model."""

    build: Callable[..., Model]  # build(task, seed, **options)
    grid: Callable[[Task], Sequence[Mapping[str, Setting]]]  # the options worth trying, likeliest first
    kinds: tuple[Kind, ...] = ("binary", "multiclass", "regression")
    # The losses or class weights that suit a task and a metric, as options; the search settles these first.
    objectives: Callable[[Task, str], Sequence[Mapping[str, Setting]]] = lambda task, metric: ({},)
    # For some options, all the values in order along which stage 01 may walk, in place of those in the grid.
    ladders: Mapping[str, Sequence[Setting]] = field(default_factory=dict)
    blocks: tuple[str, ...] = ()  # the fields of `Encoded` that `build` also wants, which say where its blocks lie
    uses_seed: bool = True
