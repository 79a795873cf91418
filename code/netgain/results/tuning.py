"""Stage 04: the regularizers, the search and the frozen decision."""

from typing import Literal

from netgain.record import Record, StageResult
from netgain.results.baselines import BaselineSettings
from netgain.results.network import NetworkSettings, Objective


class Trial(Record):
    settings: NetworkSettings
    parameters: int
    score: float | None  # the main metric on validation; None if training diverged
    validation_loss: float | None
    best_epoch: int
    stop_epoch: int


class RegularizerResult(Record):
    name: Literal["none", "weight_decay", "dropout", "batch_norm", "layer_norm"]
    best: Trial  # at its own best learning rate
    learning_rates: tuple[float, ...]  # those that were tried
    validation_curve: tuple[float, ...]


class Finalist(Record):
    settings: NetworkSettings
    scores: tuple[float, ...]  # one a seed that did not diverge
    mean: float
    std: float


class Decision(Record):
    """Everything that is chosen before the test rows are opened. The ledger stores it with the look."""

    network: NetworkSettings
    objective: Objective
    baselines: tuple[BaselineSettings, ...]  # simplest first
    plain_linear: BaselineSettings
    best_baseline: str
    simplest_baseline: str


class TuningResult(StageResult):
    stage = "04"
    rows: int  # the training rows that the search used
    regularizers: tuple[RegularizerResult, ...]  # "none" first
    trials: tuple[Trial, ...]  # best first, diverged last
    finalists: tuple[Finalist, ...]  # the chosen one first
    on_edge: tuple[str, ...]  # the settings in which the winner has the lowest or highest value that was tried
    threshold: float | None  # of the winner's first seed; each final network gets its own by the same rule
    decision: Decision
