"""Stages 02 and 03: the starting network, and how it trained."""

from typing import Literal

from netgain.record import Record, StageResult

MEASURED_ROWS = 2048  # the training loss of a larger table is measured on this many evenly spaced rows


class NetworkSettings(Record):
    """One configuration: with the objective and a seed, enough to train the same network again."""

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
    members: int = 1  # networks of this shape that train apart and whose outputs are averaged
    averaging: float = 0  # epochs that a running average of the weights spans; 0 for none


class Objective(Record):
    """What the network minimizes."""

    loss: Literal["bce", "cross_entropy", "mse", "mae", "huber"]
    loss_reason: Literal["task", "config", "metric", "outliers", "no_outliers"]
    class_weights: tuple[float, ...] | None = None  # in the order of `task.classes`
    balance: float = 0  # multiclass: as for a baseline; stage 04 chooses it for the decision
    log_target: bool = False
    outlier_share: float | None = None  # of the target as it is trained on


class NetworkResult(StageResult):
    stage = "02"
    settings: NetworkSettings
    objective: Objective
    inputs: int
    parameters: int
    initialization: Literal["he", "xavier"]
    first_loss: float  # before any update
    trivial_loss: float  # of the best constant prediction
    first_loss_ok: bool
    memorized_rows: int
    memorized_steps: int
    memorized_loss: float
    memorized_ok: bool


class Curves(Record):
    """One value an epoch, from epoch 1. Both are the same loss, measured without dropout."""

    train_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]
    best_epoch: int
    stop_epoch: int
    stopped_early: bool  # patience ran out before the epoch limit
    converged: bool
    overfits_from: int | None  # the epoch after which validation loss is no lower, while training loss still falls


class TrainingResult(StageResult):
    stage = "03"
    settings: NetworkSettings
    curves: Curves
    score: float  # the main metric on validation, with the best weights restored
