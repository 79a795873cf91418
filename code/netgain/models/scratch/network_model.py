"""The network as a model of a task, whichever method finds its parameters."""

import time
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
from pydantic import Field

from netgain.base.task import Kind, Task
from netgain.models.scratch.base import Rows, ScratchModel, as_scores, target_matrix
from netgain.models.scratch.feedforward import NODES, ROWS, TINY, Activation, Design, Loss, Network, Output
from netgain.models.scratch.history import History, Point, Unit
from netgain.models.scratch.stopping import StoppingOptions, StoppingRule, stopping_split

Step = tuple[int, np.ndarray]  # the epochs or evaluations spent so far, and the parameters that they led to

USUAL_OUTPUT: dict[Kind, Output] = {"binary": "sigmoid", "multiclass": "softmax", "regression": "linear"}


class NetworkOptions(StoppingOptions):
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


class Measures(NamedTuple):
    node_losses: tuple[float, ...]
    loss: float
    error: float


class NetworkModel(ScratchModel[Options]):
    unit: Unit
    network: Network
    history: History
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

    def train(self, design: Design, x: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> Iterator[Step]:
        """Yield the start, and then each epoch or generation up to the cap. `fit` may stop asking for more."""
        raise NotImplementedError

    @np.errstate(all="ignore")  # a network that diverges ends with scores that are not finite
    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        """Without `patience`, validation rows are only measured, and change no parameter."""
        started, rng = time.thread_time(), np.random.default_rng([self.seed, 1])
        if self.options.patience and validation is None:
            rest, aside = stopping_split(len(x), rng)
            x, y, validation = x[rest], y[rest], (x[aside], y[aside])
        if not self.task.is_classification:
            self.target_mean, self.target_std = float(y.mean()), float(y.std()) or 1.0
        design = self.design(x.shape[1])
        x, targets = self._as_columns(x, y)
        validation = self._as_columns(*validation) if validation else None

        constant_loss = design.node_losses(targets.mean(axis=ROWS, keepdims=True), targets).sum()
        rule, points = StoppingRule(self.options, self.unit, float(constant_loss)), []
        for step, (spent, parameters) in enumerate(self.train(design, x, targets, rng)):
            network = Network(design, parameters.copy())
            measured = self._measure(network, x, targets)
            validated = self._measure(network, *validation) if validation else None
            points.append(
                Point(
                    spent=spent,
                    seconds=time.thread_time() - started,
                    node_losses=measured.node_losses,
                    training_loss=measured.loss,
                    training_error=measured.error,
                    validation_loss=validated.loss if validated else None,
                    validation_error=validated.error if validated else None,
                )
            )
            rule.add(validated.loss if validated and self.options.patience else measured.loss)
            if rule.kept == step:
                self.network = network
            if rule.reason:
                break
        self.history = History(
            self.unit, self.loss, tuple(points), rule.kept, rule.reason or "cap", rule.still_improving
        )
        return self

    @np.errstate(all="ignore")
    def predict(self, x: np.ndarray) -> np.ndarray:
        outputs = self.network.forward(x.T)[-1].T.astype(float) * self.target_std + self.target_mean
        if self.task.is_classification:
            outputs = outputs.clip(TINY, 1)
            if self.n_outputs > 1:  # sigmoid and linear nodes need not sum to 1
                outputs /= outputs.sum(axis=1, keepdims=True)
        return as_scores(self.task, outputs)

    def design(self, n_inputs: int) -> Design:
        return Design((n_inputs, *self.options.widths, self.n_outputs), self.options.activation, self.output, self.loss)

    def random_parameters(self, design: Design, count: int) -> np.ndarray:
        """(count, parameters). The same seed and `initial_range` give every method the same start."""
        limit, rng = self.options.initial_range, np.random.default_rng([self.seed, 0])
        return rng.uniform(-limit, limit, (count, design.n_parameters)).astype(np.float32)

    def _measure(self, network: Network, x: np.ndarray, targets: np.ndarray) -> Measures:
        outputs = network.forward(x)[-1]
        if not self.task.is_classification:
            error = self.target_std * np.sqrt(np.mean((outputs - targets) ** 2))
        elif self.n_outputs == 1:
            error = np.mean((outputs > 0.5) != targets)
        else:
            error = np.mean(outputs.argmax(axis=NODES) != targets.argmax(axis=NODES))
        node_losses = tuple(network.design.node_losses(outputs, targets).tolist())
        return Measures(node_losses, sum(node_losses), float(error))

    def _as_columns(self, x: np.ndarray, y: np.ndarray) -> Rows:
        """x as (inputs, rows) and the targets as (outputs, rows). A binary task's only node is the positive class."""
        targets = (target_matrix(self.task, y)[:, -self.n_outputs :] - self.target_mean) / self.target_std
        return np.ascontiguousarray(x.T, np.float32), np.ascontiguousarray(targets.T, np.float32)
