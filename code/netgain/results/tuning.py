"""Stage 04: the regularizers, the search and the choice."""

import statistics
from typing import Any, Literal, Self

from pydantic import model_validator

from netgain.base.record import Record, StageResult
from netgain.results.baselines import BaselineSettings, BaselinesResult
from netgain.results.network import NetworkSettings, Objective

Regularizer = Literal["none", "gate_penalty", "weight_decay", "dropout", "batch_norm", "layer_norm"]


class Trial(Record):
    settings: NetworkSettings
    widths: tuple[int, ...]  # of the hidden linear layers that the module made
    parameters: int
    score: float | None  # the main metric on validation; None if training diverged
    validation_loss: float | None
    best_epoch: int
    stop_epoch: int


class RegularizerResult(Record):
    name: Regularizer
    settings: NetworkSettings
    score: float | None  # the seeds' mean; None if training diverged
    validation_curves: tuple[tuple[float, ...], ...]  # one a seed; none if training diverged

    @property
    def losses(self) -> list[float]:
        """Each seed's validation loss at its best epoch."""
        return [min(curve) for curve in self.validation_curves]

    @property
    def loss(self) -> float | None:
        return statistics.fmean(self.losses) if self.losses else None


class Finalist(Record):
    settings: NetworkSettings
    scores: tuple[float, ...]  # one a seed
    mean: float
    std: float
    unfinished: bool = False  # every seed was at its best in its last epochs


class Decision(Record):
    """Everything that is chosen before the test rows are opened. The ledger stores it with the look."""

    network: NetworkSettings
    objective: Objective
    baselines: tuple[BaselineSettings, ...]  # simplest first
    plain_linear: BaselineSettings
    best_baseline: str
    preference: tuple[str, ...]  # the order in which the baselines would be shipped

    @classmethod
    def of(cls, baselines: BaselinesResult, tuning: "TuningResult") -> Self:
        return cls(
            network=tuning.network,
            objective=tuning.objective,
            baselines=tuple(baseline.settings for baseline in baselines.baselines),
            plain_linear=baselines.plain_linear.settings,
            best_baseline=baselines.best,
            preference=baselines.preference,
        )

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, old: Any) -> Any:
        """It named only the first baseline to ship, and kept the network's balance with its objective."""
        if not isinstance(old, dict) or "simplest_baseline" not in old:
            return old
        new = old | {"objective": dict(old["objective"])}
        names = [new.pop("simplest_baseline"), old["best_baseline"], *(one["name"] for one in old["baselines"])]
        network = old["network"] | {"balance": new["objective"].pop("balance", 0)}
        return new | {"network": network, "preference": [name for name in dict.fromkeys(names) if name != "dummy"]}


class TuningResult(StageResult):
    stage = "04"
    rows: int  # the training rows that the search used
    regularizers: tuple[RegularizerResult, ...]  # "none" first
    # By how much two regularizers' losses must differ to count, going by their seeds; None with one seed each.
    noticeable_loss: float | None = None
    trials: tuple[Trial, ...]  # best first, diverged last
    finalists: tuple[Finalist, ...]  # the winner first
    longer: tuple[Finalist, ...]  # the winner again with twice the epochs, and twice those, while it was unfinished
    on_edge: tuple[str, ...]  # the settings in which the winner has the lowest or highest value that was tried
    network: NetworkSettings  # the chosen one
    objective: Objective
