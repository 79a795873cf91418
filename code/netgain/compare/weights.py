"""A trained network's weights and biases as JSON, with all that is needed to use them."""

from typing import Literal

import numpy as np

from netgain.data.features import Encoding
from netgain.models.scratch.network_model import NetworkModel
from netgain.record import Record
from netgain.task import Task


class Layer(Record):
    """Its nodes are `activation(nodes below @ weights + biases)`."""

    activation: str
    biases: list[float]  # (nodes,)
    weights: list[list[float]]  # (nodes below, nodes)


class SavedNetwork(Record):
    format: Literal[1] = 1
    task: Task  # the output nodes follow its classes; a binary task's only node is the last class
    target_mean: float  # a regression's prediction is `output * target_std + target_mean`
    target_std: float
    inputs: Encoding  # how the table's columns become the input layer
    layers: tuple[Layer, ...]


def saved_network(model: NetworkModel, inputs: Encoding) -> SavedNetwork:
    network = model.network
    functions = [*[network.design.activation] * (len(network.weights) - 1), network.design.output]
    layers = tuple(
        Layer(activation=function, biases=_shortest(biases[0, :, 0]), weights=_shortest(weights[0]))
        for function, weights, biases in zip(functions, network.weights, network.biases, strict=True)
    )
    return SavedNetwork(
        task=model.task, target_mean=model.target_mean, target_std=model.target_std, inputs=inputs, layers=layers
    )


def _shortest(values: np.ndarray) -> list:
    """With only the digits that tell one float32 from the next."""
    return values.astype(str).astype(float).tolist()
