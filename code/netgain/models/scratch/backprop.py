"""Backpropagation: stochastic gradient descent on the network of `feedforward`.

With `batch_size: 1` and no momentum this is Zaki and Meira's Algorithm 25.1 (one hidden layer) or 25.2 (several):
random weights and biases, a fresh order each epoch, one update a row, and all deltas computed before any update.
"""

import time
from collections.abc import Hashable, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat

from netgain.models.scratch.base import Rows, grouped
from netgain.models.scratch.feedforward import Design, Networks
from netgain.models.scratch.network_model import NetworkModel, NetworkOptions

STOPPING_SHARE = 0.15  # of the training rows, set aside to decide when to stop if no validation rows are given


class BackpropOptions(NetworkOptions):
    learning_rate: PositiveFloat | Literal["1/t"] = 0.1
    """A constant, or `1/t`, where t counts the epochs from 1."""
    momentum: float = Field(0, ge=0, lt=1)
    """The share of the last update that is added to the next."""
    batch_size: int = Field(32, ge=1)
    """Rows to an update; their gradients are averaged."""
    epochs: int = Field(50, ge=1)
    """The most passes over the training rows."""
    patience: int | None = Field(None, ge=1)
    """Stop after this many epochs with no lower loss on set-aside rows, and keep the best epoch's weights."""

    def rate(self, epoch: int) -> float:
        return 1 / epoch if self.learning_rate == "1/t" else self.learning_rate

    @property
    def is_row_by_row(self) -> bool:
        return self.batch_size == 1 and self.momentum == 0


class Backprop(NetworkModel[BackpropOptions]):
    options_type = BackpropOptions

    epochs_run: int
    best_epoch: int  # the one whose weights are kept
    first_errors: np.ndarray  # (outputs,) each output node's mean squared error on the training rows, after epoch 1
    last_errors: np.ndarray  # the same with the weights that are kept
    seconds: float  # its share of the processor time of the stack that it was trained in

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        _train_stack([self], x, y, validation)
        return self

    @classmethod
    def fit_together(cls, models: Sequence[Self], x: np.ndarray, y: np.ndarray) -> None:
        for stack in grouped(models, _stack_key):
            _train_stack(stack, x, y, None)

    def keep(self, padded: Design, vector: np.ndarray, x: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Take one member of a stack as this model's network, and return its output nodes' errors."""
        self.network = Networks.from_vectors(padded, vector[None]).resized(self.design(len(x)).sizes)
        return ((self.outputs(x) - targets) ** 2).mean(axis=1)


def epoch_by_rows(
    stack: Networks, x: np.ndarray, targets: np.ndarray, order: np.ndarray, rates: np.ndarray
) -> np.ndarray:
    """Update after every row, and return the new vectors. A weight's gradient is its delta times the node below."""
    # Copies of the same numbers, laid out so that each update below runs over long stretches of memory.
    by_input = stack.weights[0].swapaxes(0, 1).copy()  # (inputs, networks, nodes)
    by_node = [weights.mT.copy() for weights in stack.weights[1:]]  # (networks, nodes, nodes below)
    biases = [bias.copy() for bias in stack.biases]
    stack = Networks(stack.design, [by_input.swapaxes(0, 1), *(weights.mT for weights in by_node)], biases)
    node_rates = [np.ones_like(bias) * rates[:, None] for bias in biases]

    for row, target in zip(x.T[order], targets.T[order, :, None], strict=True):
        inputs = row.nonzero()[0]  # a zero input moves none of its weights, and most one-hot inputs are zero
        layers = stack.forward(row[inputs][:, None], inputs)
        for depth, delta in enumerate(stack.deltas(layers, target)):
            step = node_rates[depth] * delta
            biases[depth] -= step
            if depth == 0:
                by_input[inputs] -= layers[0][:, None] * step[:, :, 0]
            else:
                by_node[depth - 1] -= step * layers[depth].mT
    return stack.to_vectors()


def stopping_split(n_rows: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The rows to learn from, and those that decide when to stop."""
    return np.split(rng.permutation(n_rows), [-max(1, round(STOPPING_SHARE * n_rows))])


def _stack_key(model: Backprop) -> Hashable:
    """Models can share a stack if they see the same rows in the same batches and compute the same functions."""
    options = model.options
    functions = len(options.widths), options.activation, model.output, model.loss, model.n_outputs
    return functions, options.batch_size, options.is_row_by_row, options.patience is None


def _path_key(model: Backprop) -> Hashable:
    """Models that differ only in when they stop pass through the same weights, so they are trained once."""
    options = model.options
    return options.hidden, options.initial_range, options.learning_rate, options.momentum


def _initial_stack(models: Sequence[Backprop], n_inputs: int) -> tuple[Design, np.ndarray]:
    """Each network starts as it would alone, and is padded to the widest."""
    designs = [model.design(n_inputs) for model in models]
    widest = tuple(max(sizes) for sizes in zip(*(design.sizes for design in designs), strict=True))
    padded = []
    for model, design in zip(models, designs, strict=True):
        vector = model.random_parameters(design, 1, np.random.default_rng([model.seed, 0]))
        padded.append(Networks.from_vectors(design, vector).resized(widest))
    return padded[0].design, np.concatenate([network.to_vectors() for network in padded])


@np.errstate(all="ignore")  # a network that diverges ends with scores that are not finite, and harms no other
def _train_stack(models: Sequence[Backprop], x: np.ndarray, y: np.ndarray, validation: Rows | None) -> None:
    started = time.process_time()
    first, size = models[0], models[0].options.batch_size
    rng = np.random.default_rng([first.seed, 1])
    if first.options.patience and validation is None:
        rest, aside = stopping_split(len(x), rng)
        x, y, validation = x[rest], y[rest], (x[aside], y[aside])
    for model in models:
        model.fit_target_scale(y)
    stopping_rows = first.as_columns(*validation) if first.options.patience and validation else None
    x, targets = first.as_columns(x, y)

    paths = grouped(models, _path_key)
    design, vectors = _initial_stack([path[0] for path in paths], len(x))
    stack = Networks.from_vectors(design, vectors)
    momentum = np.array([[path[0].options.momentum] for path in paths], np.float32)
    velocity = np.zeros_like(vectors)
    best_vectors, best_losses = vectors.copy(), np.full(len(paths), np.inf)
    best_epochs = np.zeros(len(paths), dtype=int)
    running = {model: member for member, path in enumerate(paths) for model in path}
    epoch = 0
    while running:
        epoch += 1
        order = rng.permutation(len(y))
        rates = np.array([[path[0].options.rate(epoch)] for path in paths], np.float32)
        if first.options.is_row_by_row:
            vectors[:] = epoch_by_rows(stack, x, targets, order, rates)
        else:
            for start in range(0, len(order), size):
                batch = order[start : start + size]
                velocity = momentum * velocity - rates * stack.gradient(x[:, batch], targets[:, batch])
                vectors += velocity

        # Without early stopping, the latest epoch always counts as the best.
        losses = stack.loss(*stopping_rows) if stopping_rows else np.full(len(paths), -epoch)
        better = losses < best_losses
        best_vectors[better], best_losses[better] = vectors[better], losses[better]
        best_epochs[better] = epoch
        for model, member in list(running.items()):
            if epoch == 1:
                model.first_errors = model.keep(design, vectors[member], x, targets)
            if epoch == model.options.epochs or epoch - best_epochs[member] == model.options.patience:
                model.last_errors = model.keep(design, best_vectors[member], x, targets)
                model.epochs_run, model.best_epoch = epoch, int(best_epochs[member])
                model.seconds = (time.process_time() - started) / len(paths)
                del running[model]
