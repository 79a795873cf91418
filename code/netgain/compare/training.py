"""What a comparison keeps of a trained network: how its training went, and its weights."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from netgain.base.record import Record
from netgain.base.task import Task
from netgain.data.features import Encoding
from netgain.models.baselines.trainer import FoldBaseline
from netgain.models.scratch.feedforward import Design
from netgain.models.scratch.network_model import NetworkModel
from netgain.models.seed_model import SeedModel


@dataclass(frozen=True)
class Training:
    unit: str  # "epochs" or "evaluations"
    loss: str  # "cross_entropy" or "squared_error"; "own" for the PyTorch network
    steps: np.ndarray  # (points,) in that unit
    curves: dict[str, np.ndarray]  # "loss" and perhaps "error": (points, 2), on the training and the validation rows
    stopped: str  # "plateau", "early_stopping", "cap" or "diverged"
    still_improving: bool
    # Of a from-scratch network:
    design: Design | None = None
    node_losses: tuple[tuple[float, float], ...] = ()  # each output node's, after the first step and as it was kept
    seconds: float = 0

    @property
    def first_and_last_loss(self) -> np.ndarray:
        """On the training rows, after the first step and after the last."""
        losses = self.curves["loss"][self.steps > 0, 0]
        return losses[[0, -1]] if len(losses) else np.full(2, np.nan)


def training_of(model: SeedModel) -> Training | None:
    """None if the model is no network."""
    if model.run is not None:
        run = model.run.curves
        losses = np.column_stack([run.train_loss, run.validation_loss])
        stopped = "diverged" if model.diverged else "early_stopping" if run.stopped_early else "cap"
        steps = np.arange(1, len(losses) + 1)
        return Training("epochs", "own", steps, {"loss": losses}, stopped, stopped == "cap" and not run.converged)
    (fold,) = model.folds
    if not (isinstance(fold, FoldBaseline) and isinstance(fold.model, NetworkModel)):
        return None
    history, points = fold.model.history, fold.model.history.points
    curves = {"loss": np.array([(point.training_loss, point.validation_loss) for point in points], float)}
    if fold.model.task.is_classification:
        curves["error"] = np.array([(point.training_error, point.validation_error) for point in points], float)
    nodes = tuple(zip(points[:2][-1].node_losses, points[history.kept].node_losses, strict=True))
    steps, design = np.array([point.spent for point in points]), fold.model.network.design
    ending = history.stopped, history.still_improving
    return Training(history.unit, history.loss, steps, curves, *ending, design, nodes, history.seconds)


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


def saved_network(seed_model: SeedModel, inputs: Encoding) -> SavedNetwork:
    (fold,) = seed_model.folds
    assert isinstance(fold, FoldBaseline) and isinstance(fold.model, NetworkModel)
    model, network = fold.model, fold.model.network
    mean, std = (fold.scale.mean, fold.scale.std) if fold.scale else (0, 1)  # the trainer scales the target first
    functions = [*[network.design.activation] * (len(network.weights) - 1), network.design.output]
    layers = tuple(
        Layer(activation=function, biases=_shortest(biases.ravel()), weights=_shortest(weights))
        for function, weights, biases in zip(functions, network.weights, network.biases, strict=True)
    )
    mean, std = mean + std * model.target_mean, std * model.target_std
    return SavedNetwork(task=model.task, target_mean=mean, target_std=std, inputs=inputs, layers=layers)


def _shortest(values: np.ndarray) -> list:
    """With only the digits that tell one float32 from the next."""
    return values.astype(str).astype(float).tolist()
