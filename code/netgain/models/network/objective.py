"""What the network minimizes, and how its outputs relate to the target. Only here do the tasks differ."""

from typing import Self

import numpy as np
from scipy.special import softmax

from netgain.base.errors import UserError
from netgain.base.record import Record
from netgain.base.task import Task
from netgain.config.network import NetworkConfig
from netgain.models.target_scale import TargetScale, suits_log
from netgain.results.network import Objective

IMBALANCED = 2  # the commonest class has this many times the rows of the rarest
WEIGHT_POWERS = {"none": 0, "auto": 0.5, "balanced": 1}  # a class weighs 1 / rows to this power
MANY_OUTLIERS = 0.01  # a normal target has 0.7% of its rows beyond 1.5 interquartile ranges from the quartiles


def choose_objective(task: Task, metric: str, y: np.ndarray, config: NetworkConfig) -> Objective:
    return _for_classes(task, y, config) if task.is_classification else _for_numbers(metric, y, config)


def _for_classes(task: Task, y: np.ndarray, config: NetworkConfig) -> Objective:
    if config.log_target or (config.loss and not config.own_loss):
        key = "log_target" if config.log_target else f"loss: {config.loss}"
        raise UserError(f"network.{key} is for regression, but {task.target} holds classes. Remove the key.")
    if config.own_loss:
        if config.class_weights == "balanced":
            raise UserError("network.class_weights cannot reach a loss of your own. Weight the classes inside it.")
        return Objective(loss="own", loss_reason="config")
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
    # RMSLE asks for just that, as it is the squared error of log1p(y).
    squared, log = metric in ("rmse", "rmsle", "r2"), config.log_target
    if log is None:
        log = metric == "rmsle" or (suits_log(y) and not squared)
    z = TargetScale.fit(y, log=log).forward(y)
    low, high = np.quantile(z, [0.25, 0.75])
    share = float(np.mean((z < low - 1.5 * (high - low)) | (z > high + 1.5 * (high - low))))
    many = share > MANY_OUTLIERS
    loss, reason = (
        ("mse", "metric" if many else "no_outliers") if squared else ("mae", "outliers" if many else "metric")
    )
    if config.loss:
        loss, reason = "own" if config.own_loss else config.loss, "config"
    return Objective.model_validate({"loss": loss, "loss_reason": reason, "log_target": log, "outlier_share": share})


class Head(Record):
    """The two ends of training: the targets that the loss sees, and the scores that the outputs stand for."""

    outputs: int
    scale: TargetScale | None = None  # regression only
    class_weights: tuple[float, ...] | None = None  # as the loss applies them

    @classmethod
    def fit(cls, task: Task, objective: Objective, y: np.ndarray, class_weights: tuple[float, ...] | None) -> Self:
        if task.is_classification:
            return cls(outputs=task.n_outputs, class_weights=class_weights)
        return cls(outputs=1, scale=TargetScale.fit(y, log=objective.log_target))

    def targets(self, y: np.ndarray) -> np.ndarray:
        """(rows,) a class's index, as a float if there are two; or the standardized value."""
        if self.scale is not None:
            return self.scale.forward(y).clip(-1e15, 1e15).astype(np.float32)
        return y.astype(np.float32 if self.outputs == 1 else np.int64)

    def scores(self, outputs: np.ndarray) -> np.ndarray:
        """(rows, outputs) -> scores as `netgain.base.task` describes them."""
        if self.scale is not None:
            return self.scale.inverse(outputs[:, 0])
        logits = np.nan_to_num(outputs).astype(np.float64)
        if self.outputs == 1:  # one logit is the softmax of zero and itself
            logits = np.hstack([np.zeros_like(logits), logits])
        if self.class_weights:  # subtract the shift that the class weights cause, to get probabilities
            logits = logits - np.log(np.maximum(self.class_weights, 1e-12))
        probabilities = softmax(logits, axis=1)
        return probabilities[:, 1] if self.outputs == 1 else probabilities
