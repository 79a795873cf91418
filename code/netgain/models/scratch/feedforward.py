"""A fully connected network, with both passes written out.

Every array has a leading axis of networks, so one NumPy call advances a whole grid or population. As in the textbooks,
a row of the table is a column vector:

    x          (inputs, rows)               the same for all networks
    weights    (networks, nodes below, nodes)
    biases     (networks, nodes, 1)
    a layer    (networks, nodes, rows)      f(weightsᵀ · layer below + biases)
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

Activation = Literal["sigmoid", "relu"]
Output = Literal["sigmoid", "softmax", "linear"]
Loss = Literal["squared_error", "cross_entropy"]

ALL_INPUTS = slice(None)
ONE = np.array(1, np.float32)  # NumPy would convert a Python number anew for every row
TINY = 1e-12  # keeps a logarithm finite


# These overwrite `net`: for a large stack, a fresh array costs more than the arithmetic.


def sigmoid(net: np.ndarray) -> np.ndarray:
    """1 / (1 + exp(-net)). An overflow to ∞ gives the right answer, 0."""
    np.exp(np.negative(net, out=net), out=net)
    net += ONE
    return np.divide(ONE, net, out=net)


def relu(net: np.ndarray) -> np.ndarray:
    return np.maximum(net, 0, out=net)


def softmax(net: np.ndarray) -> np.ndarray:
    net -= net.max(axis=1, keepdims=True)
    np.exp(net, out=net)
    net /= net.sum(axis=1, keepdims=True)
    return net


def linear(net: np.ndarray) -> np.ndarray:
    return net


FUNCTIONS = {"sigmoid": sigmoid, "relu": relu, "softmax": softmax, "linear": linear}


def through(function: Activation | Output, layer: np.ndarray, layer_gradient: np.ndarray) -> np.ndarray:
    """The chain rule across an activation: from ∂loss/∂layer to ∂loss/∂net, where layer = function(net)."""
    match function:
        case "sigmoid":
            return layer_gradient * layer * (ONE - layer)
        case "relu":
            return layer_gradient * (layer > 0)
        case "softmax":  # each net input moves every node
            return layer * (layer_gradient - (layer_gradient * layer).sum(axis=1, keepdims=True))
        case "linear":
            return layer_gradient


@dataclass(frozen=True)
class Design:
    sizes: tuple[int, ...]  # nodes in the input layer, each hidden layer and the output layer
    activation: Activation
    output: Output
    loss: Loss

    @property
    def n_parameters(self) -> int:
        return sum((below + 1) * nodes for below, nodes in pairwise(self.sizes))


@dataclass(frozen=True)
class Networks:
    design: Design
    weights: list[np.ndarray]  # one array for each layer above the input
    biases: list[np.ndarray]

    @classmethod
    def from_vectors(cls, design: Design, vectors: np.ndarray) -> "Networks":
        """Views of `vectors` (networks, design.n_parameters): changing the one changes the other."""
        weights, biases, start = [], [], 0
        for below, nodes in pairwise(design.sizes):
            middle, end = start + below * nodes, start + (below + 1) * nodes
            weights.append(vectors[:, start:middle].reshape(len(vectors), below, nodes))
            biases.append(vectors[:, middle:end, None])
            start = end
        return cls(design, weights, biases)

    def to_vectors(self) -> np.ndarray:
        arrays = (array for layer in zip(self.weights, self.biases, strict=True) for array in layer)
        return np.concatenate([array.reshape(len(array), -1) for array in arrays], axis=1)

    def forward(self, x: np.ndarray, inputs: np.ndarray | slice = ALL_INPUTS) -> list[np.ndarray]:
        """Every layer, from x to the output. If x holds only some `inputs`, the others count as zero."""
        layers = [x]
        for depth, (weights, biases) in enumerate(zip(self.weights, self.biases, strict=True), start=1):
            net = (weights[:, inputs] if depth == 1 else weights).mT @ layers[-1]
            net += biases
            layers.append(FUNCTIONS[self.design.output if depth == len(self.weights) else self.design.activation](net))
        return layers

    def loss(self, x: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each network's mean loss a row, as (networks,). `targets` is (outputs, rows)."""
        outputs = self.forward(x)[-1]
        if self.design.loss == "squared_error":
            losses = 0.5 * (outputs - targets) ** 2
        elif self.design.output == "softmax":
            losses = -np.log(np.einsum("kr,nkr->nr", targets, outputs)[:, None] + TINY)  # of the true class
        else:
            losses = -np.log(targets * outputs + (1 - targets) * (1 - outputs) + TINY)
        return losses.sum(axis=(1, 2)) / x.shape[1]

    def deltas(self, layers: Sequence[np.ndarray], targets: np.ndarray) -> list[np.ndarray]:
        """The backward pass: each row's ∂loss/∂net, for every layer above the input. It changes no weight."""
        error = layers[-1] - targets
        # Cross-entropy's derivative cancels that of a sigmoid or a softmax, and leaves the error itself.
        output_delta = error if self.design.loss == "cross_entropy" else through(self.design.output, layers[-1], error)
        deltas = [output_delta]
        for hidden, weights_above in zip(layers[-2:0:-1], self.weights[:0:-1], strict=True):
            hidden_gradient = weights_above @ deltas[0]
            deltas.insert(0, through(self.design.activation, hidden, hidden_gradient))
        return deltas

    def gradient(self, x: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """The mean loss's gradient, laid out like `to_vectors`."""
        layers = self.forward(x)
        deltas = self.deltas(layers, targets)
        weight_gradients = [below @ delta.mT for below, delta in zip(layers[:-1], deltas, strict=True)]
        bias_gradients = [delta.sum(axis=2) for delta in deltas]
        return Networks(self.design, weight_gradients, bias_gradients).to_vectors() / x.shape[1]

    def resized(self, sizes: tuple[int, ...]) -> "Networks":
        """A copy with other hidden widths, so that networks of different widths can share a stack.

        An added node has a bias of -∞. Its value and its slope are then 0: it changes nothing and never learns.
        """
        design = replace(self.design, sizes=sizes)
        copy = self.from_vectors(design, np.zeros((len(self.biases[0]), design.n_parameters), self.biases[0].dtype))
        for layer, (below, nodes) in enumerate(pairwise(map(min, sizes, self.design.sizes))):
            copy.weights[layer][:, :below, :nodes] = self.weights[layer][:, :below, :nodes]
            copy.biases[layer][:, :nodes] = self.biases[layer][:, :nodes]
            copy.biases[layer][:, nodes:] = -np.inf
        return copy
