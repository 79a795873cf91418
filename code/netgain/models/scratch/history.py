"""How a network's training went."""

from dataclasses import dataclass
from typing import Literal

from netgain.models.scratch.feedforward import Loss

Unit = Literal["epochs", "evaluations"]
Reason = Literal["plateau", "early_stopping", "cap", "diverged"]


@dataclass(frozen=True)
class Point:
    """The network after some epoch, or a population's best member after some generation.

    An error is the share of rows that are misclassified, or for regression the RMSE in the target's unit.
    """

    spent: int  # epochs or evaluations so far
    seconds: float  # processor time so far
    node_losses: tuple[float, ...]  # each output node's part of the training loss
    training_loss: float
    training_error: float
    validation_loss: float | None
    validation_error: float | None


@dataclass(frozen=True)
class History:
    unit: Unit
    loss: Loss  # squared error is ½ (target - output)², and a regression's target is a z-score
    points: tuple[Point, ...]  # the first is from before any learning
    kept: int  # the position of the point whose parameters the model has
    stopped: Reason
    still_improving: bool  # the cap stopped it short of a plateau, so more training might change its score

    @property
    def spent(self) -> int:
        return self.points[-1].spent

    @property
    def seconds(self) -> float:
        return self.points[-1].seconds
