"""The network as a model of a task, whichever optimizer finds its weights."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from pydantic import Field

from netgain.config.section import Section
from netgain.models.scratch.base import ScratchModel, as_scores, target_matrix
from netgain.models.scratch.feedforward import TINY, Activation, Design, Loss, Networks, Output
from netgain.task import Kind, Task

USUAL_OUTPUT: dict[Kind, Output] = {"binary": "sigmoid", "multiclass": "softmax", "regression": "linear"}


class NetworkOptions(Section):
    hidden: str = Field("5-5", pattern=r"^(0|[1-9]\d{0,3}(-[1-9]\d{0,3})*)$")
    """The hidden layers' widths, such as `20` or `64-64`; `0` for no hidden layer."""
    activation: Activation = "sigmoid"
    """The hidden layers' activation."""
    output: Output | None = None
    """If absent: `sigmoid` (binary), `softmax` (multiclass) or `linear` (regression)."""
    loss: Loss | None = None
    """If absent: `squared_error` for a linear output, else `cross_entropy`."""
    two_outputs: bool = False
    """Whether a binary task gets a node for each class. With softmax it always does."""
    initial_range: float = Field(0.5, gt=0, le=100)
    """Weights and biases start uniformly at random between minus this and this."""

    @property
    def widths(self) -> tuple[int, ...]:
        return () if self.hidden == "0" else tuple(map(int, self.hidden.split("-")))


Options = TypeVar("Options", bound=NetworkOptions)


class NetworkModel(ScratchModel[Options]):
    network: Networks  # a stack of one
    target_mean = 0.0  # a regression target is learnt as a z-score, so that one learning rate suits any unit
    target_std = 1.0

    def __init__(self, task: Task, seed: int, *, one_hot: Sequence[slice] = (), **options: Any) -> None:
        super().__init__(task, seed, one_hot=one_hot, **options)
        self.output = self.options.output or USUAL_OUTPUT[task.kind]
        self.loss: Loss = self.options.loss or ("squared_error" if self.output == "linear" else "cross_entropy")
        if not task.is_classification and self.output != "linear":
            raise ValueError(f"regression needs output: linear, not {self.output}")
        if self.output == "linear" and self.loss == "cross_entropy":
            raise ValueError("cross_entropy needs a sigmoid or softmax output, not a linear one")
        is_two = task.kind == "binary" and (self.options.two_outputs or self.output == "softmax")
        self.n_outputs = 2 if is_two else task.n_outputs

    def design(self, n_inputs: int) -> Design:
        return Design((n_inputs, *self.options.widths, self.n_outputs), self.options.activation, self.output, self.loss)

    def random_parameters(self, design: Design, count: int, rng: np.random.Generator) -> np.ndarray:
        limit = self.options.initial_range
        return rng.uniform(-limit, limit, (count, design.n_parameters)).astype(np.float32)

    def fit_target_scale(self, y: np.ndarray) -> None:
        if not self.task.is_classification:
            self.target_mean, self.target_std = float(y.mean()), float(y.std()) or 1.0

    def as_columns(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """x as (inputs, rows) and the targets as (outputs, rows). A binary task's only node is the positive class."""
        targets = (target_matrix(self.task, y)[:, -self.n_outputs :] - self.target_mean) / self.target_std
        return np.ascontiguousarray(x.T, np.float32), np.ascontiguousarray(targets.T, np.float32)

    def outputs(self, x: np.ndarray) -> np.ndarray:
        """(outputs, rows) for x as (inputs, rows); not finite if the training diverged."""
        with np.errstate(all="ignore"):
            return self.network.forward(x)[-1][0].astype(float)

    def predict(self, x: np.ndarray) -> np.ndarray:
        outputs = self.outputs(x.T).T * self.target_std + self.target_mean
        if self.task.is_classification:
            outputs = outputs.clip(TINY, 1)
            if self.n_outputs > 1:  # sigmoid and linear nodes need not sum to 1
                outputs /= outputs.sum(axis=1, keepdims=True)
        return as_scores(self.task, outputs)
