"""The three kinds of task, and the metrics that each can be judged by.

Every model speaks in the same two arrays:

    kind         target                                 scores
    binary       (rows,) int, 1 is the positive class   (rows,) probability of the positive class
    multiclass   (rows,) int, an index into `classes`   (rows, classes) probabilities
    regression   (rows,) float, on the original scale   (rows,) values on the original scale
"""

from dataclasses import dataclass
from typing import Literal

from netgain.base.record import Record

Kind = Literal["binary", "multiclass", "regression"]


@dataclass(frozen=True)
class Metric:
    label: str
    higher_is_better: bool
    perfect: float

    @property
    def sign(self) -> int:
        """Multiply a score by this, and more is always better."""
        return 1 if self.higher_is_better else -1


METRICS = {
    "roc_auc": Metric("ROC-AUC", True, 1),
    "average_precision": Metric("PR-AUC", True, 1),
    "accuracy": Metric("accuracy", True, 1),
    "balanced_accuracy": Metric("balanced accuracy", True, 1),
    "f1": Metric("F1", True, 1),
    "macro_f1": Metric("macro F1", True, 1),
    "log_loss": Metric("log loss", False, 0),
    "brier": Metric("Brier score", False, 0),
    "cost": Metric("cost per row", False, 0),
    "mae": Metric("MAE", False, 0),
    "rmse": Metric("RMSE", False, 0),
    "rmsle": Metric("RMSLE", False, 0),
    "r2": Metric("R²", True, 1),
    "mape": Metric("MAPE", False, 0),
}

_CLASSIFICATION = ("accuracy", "balanced_accuracy", "log_loss", "brier")
# The first metric of each kind is its default, unless the task says otherwise.
METRICS_BY_KIND: dict[Kind, tuple[str, ...]] = {
    "binary": ("roc_auc", "average_precision", "f1", "macro_f1", *_CLASSIFICATION, "cost"),
    "multiclass": ("macro_f1", "roc_auc", "average_precision", *_CLASSIFICATION),
    "regression": ("mae", "rmse", "r2", "mape", "rmsle"),
}


class Task(Record):
    kind: Kind
    target: str
    classes: tuple[str, ...] = ()  # spelled as in the table; for a binary task, the negative and then the positive
    piles_up: bool = False  # a quantity with so many rows at one value that its median hardly varies

    @property
    def default_metric(self) -> str:
        return "rmse" if self.piles_up else METRICS_BY_KIND[self.kind][0]

    @property
    def is_classification(self) -> bool:
        return self.kind != "regression"

    @property
    def name(self) -> str:
        """The course's word for the task, which also names the report's folder."""
        return "classification" if self.is_classification else "regression"

    @property
    def n_outputs(self) -> int:
        return len(self.classes) if self.kind == "multiclass" else 1


class Criterion(Record):
    """Success is a mean gap to the best baseline of at least `margin`."""

    metric: str
    margin: float  # a share of the baseline's score if `relative`, else in the metric's units
    relative: bool
    is_default: bool  # the config gives no margin

    def required_gap(self, baseline_score: float) -> float:
        return self.margin * abs(baseline_score) if self.relative else self.margin

    def required_score(self, baseline_score: float) -> float:
        return baseline_score + METRICS[self.metric].sign * self.required_gap(baseline_score)

    def is_reachable(self, baseline_score: float) -> bool:
        return self.required_gap(baseline_score) <= abs(METRICS[self.metric].perfect - baseline_score)
