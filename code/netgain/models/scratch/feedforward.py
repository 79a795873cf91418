"""A fully connected network: its forward pass and its loss.

As in the textbooks, a row of the table is a column vector:

    x          (inputs, rows)
    weights    (nodes below, nodes)
    biases     (nodes, 1)
    a layer    (nodes, rows)          f(weightsᵀ · layer below + biases)

Axes are counted from the end, so that `population` can put an axis of members in front of these.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

Activation = Literal["sigmoid", "relu"]
Output = Literal["sigmoid", "softmax", "linear"]
Loss = Literal["squared_error", "cross_entropy"]

NODES, ROWS = -2, -1  # a layer's axes
TINY = 1e-12  # keeps a logarithm finite


def sigmoid(net: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-net))  # an overflow to ∞ gives the right answer, 0


def relu(net: np.ndarray) -> np.ndarray:
    return np.maximum(net, 0)


def softmax(net: np.ndarray) -> np.ndarray:
    powers = np.exp(net - net.max(axis=NODES, keepdims=True))  # the shift cancels, and prevents an overflow
    return powers / powers.sum(axis=NODES, keepdims=True)


def linear(net: np.ndarray) -> np.ndarray:
    return net


FUNCTIONS = {"sigmoid": sigmoid, "relu": relu, "softmax": softmax, "linear": linear}


@dataclass(frozen=True)
class Design:
    sizes: tuple[int, ...]  # nodes in the input layer, each hidden layer and the output layer
    activation: Activation
    output: Output
    loss: Loss

    @property
    def n_parameters(self) -> int:
        return sum((below + 1) * nodes for below, nodes in pairwise(self.sizes))

    def node_losses(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each output node's part of the loss, as a mean over the rows. The loss is their sum."""
        if self.loss == "squared_error":
            losses = 0.5 * (outputs - targets) ** 2
        elif self.output == "softmax":
            losses = -targets * np.log(outputs + TINY)
        else:  # binary cross-entropy, at each sigmoid node
            losses = -np.log(targets * outputs + (1 - targets) * (1 - outputs) + TINY)
        return losses.sum(axis=ROWS) / losses.shape[ROWS]


class Network:
    """Its weights and biases are views of one vector of parameters: changing the vector changes the network."""

    def __init__(self, design: Design, parameters: np.ndarray) -> None:
        self.design = design
        self.weights: list[np.ndarray] = []  # one matrix for each layer above the input
        self.biases: list[np.ndarray] = []
        start = 0
        for below, nodes in pairwise(design.sizes):
            middle, end = start + below * nodes, start + (below + 1) * nodes
            self.weights.append(parameters[..., start:middle].reshape(*parameters.shape[:-1], below, nodes))
            self.biases.append(parameters[..., middle:end, None])
            start = end

    def forward(self, x: np.ndarray) -> list[np.ndarray]:
        """Every layer, from x to the output."""
        layers = [x]
        for weights, biases in zip(self.weights, self.biases, strict=True):
            function = self.design.output if weights is self.weights[-1] else self.design.activation
            net = weights.mT @ layers[-1] + biases
            layers.append(FUNCTIONS[function](net))
        return layers
