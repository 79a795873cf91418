"""Backpropagation: stochastic gradient descent, with momentum, on the network of `feedforward`.

With `batch_size: 1` and no momentum this is Zaki and Meira's Algorithm 25.1 (one hidden layer) or 25.2 (several):
random weights and biases, a fresh order each epoch, one update a row, and all deltas computed before any update.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from netgain.models.scratch.feedforward import NODES, ROWS, Activation, Design, Network, Output
from netgain.models.scratch.network_model import NetworkModel, NetworkOptions, Step


class BackpropOptions(NetworkOptions):
    learning_rate: PositiveFloat | Literal["1/t"] = 0.1
    """A constant, or `1/t`, where t counts the epochs from 1."""
    momentum: float = Field(0, ge=0, lt=1)
    """The share of the last update that is added to the next."""
    batch_size: int = Field(32, ge=1)
    """Rows to an update; their gradients are averaged."""
    epochs: int = Field(50, ge=1)
    """The most passes over the training rows."""


class Backprop(NetworkModel[BackpropOptions]):
    options_type = BackpropOptions
    unit = "epochs"

    def train(self, design: Design, x: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> Iterator[Step]:
        options, n_rows = self.options, x.shape[ROWS]
        parameters = self.random_parameters(design, 1)[0]
        network = Network(design, parameters)
        update = np.zeros_like(parameters)
        x = np.asfortranarray(x)  # the same matrix, laid out in memory so that its columns shuffle quickly
        yield 0, parameters

        for epoch in range(1, options.epochs + 1):
            learning_rate = 1 / epoch if options.learning_rate == "1/t" else options.learning_rate
            order = rng.permutation(n_rows)
            shuffled_x, shuffled_targets = x[:, order], targets[:, order]
            for start in range(0, n_rows, options.batch_size):
                batch = slice(start, start + options.batch_size)
                layers = network.forward(shuffled_x[:, batch])
                deltas = backward(network, layers, shuffled_targets[:, batch])
                update = options.momentum * update - learning_rate * gradient(layers, deltas)
                parameters += update
            yield epoch, parameters


def backward(network: Network, layers: list[np.ndarray], targets: np.ndarray) -> list[np.ndarray]:
    """The deltas of every layer above the input. A node's delta is ∂loss/∂net, where net is its weighted input."""
    design, outputs = network.design, layers[-1]
    if design.loss == "cross_entropy":  # its derivative cancels that of a sigmoid or a softmax
        output_delta = outputs - targets
    else:
        output_delta = chain_rule(design.output, outputs, outputs - targets)

    deltas = [output_delta]
    for hidden in range(len(layers) - 2, 0, -1):
        # A hidden node takes the deltas of the nodes above it, each times the weight that leads there.
        from_above = network.weights[hidden] @ deltas[0]
        hidden_delta = chain_rule(design.activation, layers[hidden], from_above)
        deltas.insert(0, hidden_delta)
    return deltas


def chain_rule(function: Activation | Output, layer: np.ndarray, layer_gradient: np.ndarray) -> np.ndarray:
    """From ∂loss/∂layer to ∂loss/∂net, where layer = function(net)."""
    match function:
        case "sigmoid":
            return layer_gradient * layer * (1 - layer)
        case "relu":
            return layer_gradient * (layer > 0)
        case "softmax":  # each net input moves every node
            return layer * (layer_gradient - (layer_gradient * layer).sum(axis=NODES, keepdims=True))
        case "linear":
            return layer_gradient


def gradient(layers: list[np.ndarray], deltas: list[np.ndarray]) -> np.ndarray:
    """∂loss/∂parameters, as a mean over the rows, in the order of the network's vector."""
    gradients = []
    for below, delta in zip(layers[:-1], deltas, strict=True):
        weight_gradient = below.dot(delta.T)  # the node that a weight comes from, times the delta where it leads
        bias_gradient = delta.sum(axis=ROWS)
        gradients += [weight_gradient.ravel(), bias_gradient]
    return np.concatenate(gradients) / layers[0].shape[ROWS]
