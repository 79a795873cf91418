"""Every kind of baseline, what its search tries, and how one is fitted from its settings."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from netgain.data.features import Encoded
from netgain.models import scratch
from netgain.models.fitted import Fitted
from netgain.models.interface import Family, Model
from netgain.models.learner import Learner
from netgain.models.linear import Dummy, Linear, SklearnMlp
from netgain.models.target_scale import TargetScale
from netgain.models.trees import Boosting, Forest
from netgain.results.baselines import BaselineSettings, Setting
from netgain.task import Task

Options = Mapping[str, Setting]

ABSOLUTE_METRICS = ("mae", "mape")  # the median minimizes these, and the mean the others
BALANCED_METRICS = ("macro_f1", "balanced_accuracy")  # a rare class counts as much as a common one
BATCH_ROWS = 20_000


def _dummy_label(task: Task) -> str:
    return "majority class" if task.is_classification else "constant prediction"


def _dummy_objectives(task: Task, metric: str) -> Sequence[Options]:
    if task.is_classification:
        return [{}]
    return [{"strategy": "median" if metric in ABSOLUTE_METRICS else "mean"}]


def _losses(task: Task, metric: str) -> Sequence[Options]:
    return [{"loss": "squared_error"}, {"loss": "absolute_error"}] if metric in ABSOLUTE_METRICS else [{}]


def _linear_objectives(task: Task, metric: str) -> Sequence[Options]:
    # A binary model needs no weights: its threshold is chosen afterwards.
    if task.kind == "multiclass" and metric in BALANCED_METRICS:
        return [{}, {"class_weight": "balanced"}]
    return _losses(task, metric)


FAMILIES: dict[str, Family] = {
    "dummy": Family(_dummy_label, Dummy, lambda task: [{}], objectives=_dummy_objectives),
    "linear": Family(
        lambda task: "logistic regression" if task.is_classification else "linear regression",
        Linear,
        lambda task: [{"penalty": penalty} for penalty in (1.0, 10.0, 0.03, 100.0, 1000.0)],
        objectives=_linear_objectives,
    ),
    "boosting": Family(
        lambda task: "gradient boosting",
        Boosting,
        lambda task: [
            {"leaves": 31, "leaf_rows": 20, "column_share": 1.0, "learning_rate": 0.1},
            {"leaves": 63, "leaf_rows": 5, "column_share": 0.3, "learning_rate": 0.05},
            {"leaves": 8, "leaf_rows": 10, "column_share": 0.3, "learning_rate": 0.1},
        ],
        objectives=_losses,
        takes_blocks=True,
    ),
    "forest": Family(
        lambda task: "random forest",
        Forest,
        lambda task: [
            {"leaf_rows": 3, "column_share": 0.33},
            {"leaf_rows": 1, "column_share": 0.5},
            {"leaf_rows": 10, "column_share": 0.33},
        ],
        takes_blocks=True,
    ),
    "sklearn_mlp": Family(
        lambda task: "scikit-learn's MLP",
        SklearnMlp,
        lambda task: [{"penalty": 1e-4}, {"penalty": 0.03}, {"penalty": 1.0}],
    ),
    **{name: replace(family, takes_blocks=True) for name, family in scratch.FAMILIES.items()},
}


@dataclass(frozen=True)
class FittedBaseline:
    settings: BaselineSettings
    model: Fitted | Model
    scale: TargetScale | None  # regression: what the model learned instead of the target itself
    class_rows: np.ndarray  # (classes,) training rows

    def predict(self, x: np.ndarray) -> np.ndarray:
        """Return scores in the shape that `netgain.task` describes, on the target's original scale."""
        batches = np.array_split(x, max(1, len(x) // BATCH_ROWS))
        scores = np.concatenate([self.model.predict(batch) for batch in batches])
        if self.scale is not None:
            return self.scale.inverse(scores)
        if not np.isfinite(scores).all():  # a model that diverged knows no more than the class shares
            shares = self.class_rows / self.class_rows.sum()
            scores = np.where(np.isfinite(scores), scores, shares if scores.ndim == 2 else shares[1])
        return rebalance(scores, self.class_rows, self.settings.balance)


def rebalance(probabilities: np.ndarray, class_rows: np.ndarray, power: float) -> np.ndarray:
    """At power 1, the probabilities that would hold if all classes were equally common."""
    if power == 0:
        return probabilities
    weighted = probabilities / np.maximum(class_rows, 1) ** power
    return weighted / weighted.sum(axis=1, keepdims=True)


def fit_baseline(settings: BaselineSettings, task: Task, data: Encoded, seed: int) -> FittedBaseline:
    """Fit on the training rows; the validation rows only decide when to stop."""
    family = FAMILIES[settings.name]
    blocks = {"one_hot": data.one_hot} if family.takes_blocks else {}
    y_train, y_validation, scale = data.y_train, data.y_validation, None
    if not task.is_classification and settings.name != "dummy":
        scale = TargetScale.fit(y_train, log=settings.log_target)
        y_train, y_validation = scale.forward(y_train), scale.forward(y_validation)
    model = family.build(task, seed, **settings.options, **blocks)
    model.fit(np.asarray(data.x_train), np.asarray(y_train), (np.asarray(data.x_validation), np.asarray(y_validation)))
    class_rows = np.array([np.sum(data.y_train == index) for index in range(len(task.classes))])
    return FittedBaseline(settings, model.fitted if isinstance(model, Learner) else model, scale, class_rows)
