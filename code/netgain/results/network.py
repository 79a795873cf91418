"""Stages 02 and 03: the starting network, and how it trained."""

from collections.abc import Sequence
from typing import Any, Literal, Self

from netgain.base.record import Record, StageResult

# The settings that reach the team's module, each with its value for a module that does not take it.
MODULE_OPTIONS: dict[str, Any] = {"hidden": (), "activation": "", "dropout": 0.0, "norm": "none"}
# PyTorch's function, and its usual name.
ACTIVATIONS = {
    **{"relu": "ReLU", "gelu": "GELU", "tanh": "tanh", "prelu": "PReLU", "leaky_relu": "Leaky ReLU", "elu": "ELU"},
    **{"selu": "SELU", "celu": "CELU", "silu": "SiLU", "mish": "Mish", "softplus": "Softplus", "glu": "GLU"},
    **{"sigmoid": "Sigmoid", "softmax": "Softmax", "hardtanh": "Hardtanh", "hardswish": "Hardswish", "rrelu": "RReLU"},
}
LAST_EPOCHS = 0.1  # a run whose best epoch is among this share of its last ones has not shown that it is finished
FLAT = 0.01  # losses within this share of each other count as level

Initialization = Literal["he", "xavier", "pytorch"]


class NetworkSettings(Record):
    """One configuration: with the team's code, the objective and a seed, enough to train the same network again."""

    encoding: str
    hidden: tuple[int, ...]
    activation: str
    norm: Literal["none", "batch", "layer"]
    dropout: float
    optimizer: Literal["sgd", "adam", "adamw"]
    learning_rate: float
    weight_decay: float
    schedule: str  # "constant" or "one_cycle"
    batch_size: int
    epochs: int  # at most
    patience: int
    gate_penalty: float = 0  # times the sum of the input gates' sizes, added to the loss
    members: int = 1  # networks in each fold whose outputs are averaged
    averaging: float = 0  # if above 1, the epochs that a running average of the weights spans
    balance: float = 0  # multiclass: as for a baseline

    def value_of(self, setting: str) -> Any:
        if setting == "width":
            return self.hidden[0] if self.hidden else 0
        return len(self.hidden) if setting == "depth" else getattr(self, setting)

    def changed(self, **values: Any) -> Self:
        """A new `width` or `depth` makes all hidden layers equally wide."""
        shape = self.value_of("width"), self.value_of("depth")
        width, depth = values.pop("width", shape[0]), values.pop("depth", shape[1])
        return self.model_copy(update=values | ({} if (width, depth) == shape else {"hidden": (width,) * depth}))


class Objective(Record):
    """What the network is asked to minimize."""

    loss: Literal["bce", "cross_entropy", "mse", "mae", "huber", "own"]
    loss_reason: Literal["task", "config", "metric", "outliers", "no_outliers"]
    class_weights: tuple[float, ...] | None = None  # in the order of `task.classes`
    log_target: bool = False
    outlier_share: float | None = None  # of the target as it is trained on


class Layer(Record):
    """One step of the forward pass."""

    kind: str  # such as "Linear", "ReLU", "Dropout" or "Sum"
    name: str = ""  # in the module, if it has parameters
    units: int  # values for one row, after this step
    parameters: int = 0
    rate: float = 0  # of dropout
    sources: tuple[int, ...] = ()  # the steps whose results it takes, from 1; 0 is the input


class Architecture(Record):
    """What the team's module was seen to do."""

    name: str
    file: str
    inputs: int
    parameters: int
    layers: tuple[Layer, ...]
    is_chain: bool  # each step takes the output of the one before, and nothing else
    initialization: Initialization | None  # None if the hidden layers' weights fit no rule that netgain knows

    @property
    def widths(self) -> tuple[int, ...]:
        """Of the hidden linear layers: those that feed another, as a shortcut to the output does not."""
        feeding: set[int] = set()
        for step, layer in reversed(list(enumerate(self.layers, 1))):
            if layer.kind == "Linear" or step in feeding:
                feeding.update(layer.sources)
        return tuple(one.units for step, one in enumerate(self.layers, 1) if one.kind == "Linear" and step in feeding)

    @property
    def is_perceptron(self) -> bool:
        """A chain that starts and ends with a linear layer, but for any gates on its inputs."""
        kinds = [layer.kind for layer in self.layers if layer.kind != "Gate"]
        return self.is_chain and kinds[:1] == kinds[-1:] == ["Linear"]

    @property
    def kinds(self) -> list[str]:
        return list(dict.fromkeys(layer.kind for layer in self.layers))

    @property
    def activations(self) -> list[str]:
        return [kind for kind in self.kinds if kind in ACTIVATIONS.values()]


class Optimization(Record):
    """What the team's loop was seen to do."""

    optimizer: str  # the class's name
    lowest_rate: float
    highest_rate: float
    weight_decay: float
    updates: int  # in an epoch


class Curves(Record):
    """One value an epoch, from epoch 1. Both are the same loss, measured without dropout."""

    train_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]
    best_epoch: int
    stop_epoch: int
    stopped_early: bool  # before the epoch limit
    converged: bool  # validation loss stopped falling with epochs to spare, and not only as the learning rate ran out
    overfits_from: int | None  # the epoch after which validation loss is no lower, while training loss still falls
    folds: int = 1  # the losses are means over this many

    @classmethod
    def read(cls, train: Sequence[float], validation: Sequence[float], *, limit: int) -> Self:
        best = validation.index(min(validation)) + 1 if validation else 0
        since_best = train[best - 1 :]
        overfits = len(since_best) > 2 and since_best[-1] < since_best[0] * (1 - FLAT)
        return cls(
            train_loss=tuple(train),
            validation_loss=tuple(validation),
            best_epoch=best,
            stop_epoch=len(validation),
            stopped_early=len(validation) < limit,
            converged=best < (1 - LAST_EPOCHS) * len(validation),
            overfits_from=best if overfits else None,
        )


class TrainingRun(Record):
    """The training of one seed's network."""

    architecture: Architecture
    optimization: Optimization
    curves: Curves
    diverged: bool  # if so, its weights and scores are of no use


class NetworkResult(StageResult):
    stage = "02"
    settings: NetworkSettings
    searchable: tuple[
        str, ...
    ]  # those of width, depth, dropout, norm and gate_penalty that the module lets the search set
    objective: Objective
    architecture: Architecture
    loss: str  # the class's name
    class_weights: tuple[float, ...] | None  # as that loss applies them
    first_loss: float  # before any update
    trivial_loss: float  # of an output of zero, which knows nothing
    first_loss_ok: bool
    memorized_rows: int
    memorized_steps: int
    memorized_loss: float
    memorized_ok: bool


class TrainingResult(StageResult):
    stage = "03"
    settings: NetworkSettings
    optimization: Optimization
    curves: Curves
    score: float  # the main metric on validation, with the best weights restored
