"""What the network minimizes, and how its outputs relate to the target. Only here do the tasks differ."""

from typing import Self

import numpy as np

from netgain.config.network import NetworkConfig
from netgain.errors import UserError
from netgain.models.baselines import rebalance
from netgain.models.target_scale import TargetScale, suits_log
from netgain.record import Record
from netgain.results.network import Objective
from netgain.task import Task

HUBER_DELTA = 1.0  # in standard deviations of the target
IMBALANCED = 2  # the commonest class has this many times the rows of the rarest
WEIGHT_POWERS = {"none": 0, "auto": 0.5, "balanced": 1}  # a class weighs 1 / rows to this power
MANY_OUTLIERS = 0.01  # a normal target has 0.7% of its rows beyond 1.5 interquartile ranges from the quartiles


def choose_objective(task: Task, metric: str, y: np.ndarray, config: NetworkConfig) -> Objective:
    return _for_classes(task, y, config) if task.is_classification else _for_numbers(metric, y, config)


def _for_classes(task: Task, y: np.ndarray, config: NetworkConfig) -> Objective:
    if config.loss or config.log_target:
        key = "loss" if config.loss else "log_target"
        raise UserError(f"network.{key} is for regression, but {task.target} holds classes. Remove the key.")
    counts = np.bincount(y, minlength=len(task.classes)).clip(min=1)
    power, weights = WEIGHT_POWERS[config.class_weights], None
    if power and (config.class_weights != "auto" or counts.max() >= IMBALANCED * counts.min()):
        raw = 1 / counts**power
        weights = tuple(raw / np.average(raw, weights=counts))  # the mean row weighs 1
    return Objective(
        loss="bce" if task.kind == "binary" else "cross_entropy", loss_reason="task", class_weights=weights
    )


def _for_numbers(metric: str, y: np.ndarray, config: NetworkConfig) -> Objective:
    if config.class_weights == "balanced":
        raise UserError("network.class_weights is for classification, but the target is a number. Remove the key.")
    # Squared errors ask for the mean, and the mean of log1p(y) leads back to a value below the mean of y.
    squared = metric in ("rmse", "r2")
    log = (suits_log(y) and not squared) if config.log_target is None else config.log_target
    z = TargetScale.fit(y, log=log).forward(y)
    low, high = np.quantile(z, [0.25, 0.75])
    share = float(np.mean((z < low - 1.5 * (high - low)) | (z > high + 1.5 * (high - low))))
    many = share > MANY_OUTLIERS
    loss, reason = (
        ("mse", "metric" if many else "no_outliers") if squared else ("mae", "outliers" if many else "metric")
    )
    if config.loss:
        loss, reason = config.loss, "config"
    return Objective.model_validate({"loss": loss, "loss_reason": reason, "log_target": log, "outlier_share": share})


class Head(Record):
    """The two ends of training: the targets that the loss sees, and the scores that the outputs stand for."""

    objective: Objective
    outputs: int
    scale: TargetScale | None  # regression only
    class_rows: tuple[int, ...]  # classification only

    @classmethod
    def fit(cls, task: Task, objective: Objective, y: np.ndarray) -> Self:
        if task.is_classification:
            class_rows = np.bincount(y, minlength=len(task.classes)).tolist()
            return cls(objective=objective, outputs=task.n_outputs, scale=None, class_rows=class_rows)
        return cls(objective=objective, outputs=1, scale=TargetScale.fit(y, log=objective.log_target), class_rows=())

    def targets(self, y: np.ndarray) -> np.ndarray:
        """(rows,) float32: a class's index, or the standardized value."""
        return (y if self.scale is None else self.scale.forward(y).clip(-1e15, 1e15)).astype(np.float32)

    def best_constant(self, y: np.ndarray) -> np.ndarray:
        """(outputs,) the trivial model's logits or standardized value."""
        if self.scale is not None:
            return np.array([np.median(self.scale.forward(y)) if self.objective.loss == "mae" else 0.0])
        return self._as_logits(np.maximum(self.class_rows, 0.5)) + self._weight_shift()

    def scores(self, logits: np.ndarray) -> np.ndarray:
        """(rows, outputs) -> scores as `netgain.task` describes them."""
        if self.scale is not None:
            return self.scale.inverse(logits[:, 0])
        logits = np.nan_to_num(logits).astype(np.float64) - self._weight_shift()
        if self.outputs == 1:
            return np.exp(-np.logaddexp(0, -logits[:, 0]))
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return rebalance(odds / odds.sum(axis=1, keepdims=True), np.array(self.class_rows), self.objective.balance)

    def _weight_shift(self) -> np.ndarray | float:
        """A class weight multiplies the odds that the network learns. Without this shift, they are probabilities."""
        weights = self.objective.class_weights
        return 0.0 if weights is None else self._as_logits(np.array(weights))

    def _as_logits(self, odds: np.ndarray) -> np.ndarray:
        return np.log(odds[1:] / odds[0] if self.outputs == 1 else odds / odds.mean())
