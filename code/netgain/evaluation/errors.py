"""A model's error on each evaluated row, and what the subgroups and the worst examples both ask about those errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.data.eda import rows_at_ceiling
from netgain.data.parts import Part
from netgain.evaluation.intervals import clipped, mean_interval, standard_deviation
from netgain.evaluation.metrics import predicted_labels, row_errors
from netgain.evaluation.predictions import Evaluated
from netgain.results.evaluation import Interval

LEAST_ROWS = 10
OFTEN_MISSING = 0.25  # where this share of a column is missing, one more gap explains nothing
WIDER = 1.2  # a spread, a size or an error counts as larger than another from this ratio on


@dataclass(frozen=True)
class Errors:
    """Each evaluated row's error, beside the training rows that might explain it."""

    task: Task
    train: Part
    evaluated: Evaluated

    @cached_property
    def model(self) -> np.ndarray:
        prediction = self.evaluated.model
        return row_errors(self.task, self.evaluated.rows.target, prediction.scores, prediction.threshold)

    @cached_property
    def rival(self) -> np.ndarray:
        prediction = self.evaluated.rival
        return row_errors(self.task, self.evaluated.rows.target, prediction.scores, prediction.threshold)

    @cached_property
    def rival_alike(self) -> np.ndarray:
        """The rival's errors at the model's threshold. What only its own threshold gets right is no insight."""
        evaluated = self.evaluated
        return row_errors(self.task, evaluated.rows.target, evaluated.rival.scores, evaluated.model.threshold)

    @cached_property
    def accepted(self) -> np.ndarray:
        """Errors of the threshold's making: the model finds the actual class the likelier one."""
        if self.task.kind != "binary":
            return np.zeros(len(self.model), bool)
        return self.model > row_errors(self.task, self.evaluated.rows.target, self.evaluated.model.scores, 0.5)

    @cached_property
    def predicted(self) -> np.ndarray:
        return predicted_labels(self.task, self.evaluated.model.scores, self.evaluated.model.threshold)

    def relative(self, members: np.ndarray | slice = slice(None)) -> float | None:
        """The MAE as a share of the mean target. That means nothing for a target that can be negative."""
        y = self.evaluated.rows.target
        if self.task.is_classification or min(y.min(), self.train.target.min()) < 0 or not y[members].any():
            return None
        return float(self.model[members].mean() / y[members].mean())

    @cached_property
    def target_spread(self) -> float:
        return target_spread(self.task, self.train.target)

    @cached_property
    def incomplete(self) -> np.ndarray:
        """Rows that lack a value which most rows have."""
        return self.evaluated.rows.features.loc[:, self.usually_present].isna().any(axis=1).to_numpy()

    @cached_property
    def usually_present(self) -> pd.Series:
        return self.train.features.isna().mean() < OFTEN_MISSING

    @cached_property
    def capped(self) -> np.ndarray:
        """Rows at a ceiling: the highest training target, if far more rows sit on it than on the values below."""
        is_capped = not self.task.is_classification and rows_at_ceiling(self.train.target) > 0
        return (self.evaluated.rows.target == self.train.target.max()) & is_capped

    @property
    def minimum_rows(self) -> int:
        """It grows with the rows, as a larger table has more small subgroups that can look bad by chance."""
        return max(LEAST_ROWS, round(len(self.model) ** 0.5))

    def is_few(self, training_rows: int) -> bool:
        return training_rows < np.clip(0.02 * len(self.train), min(30, len(self.train) / 5), 1000)

    def is_outnumbered(self, members: np.ndarray | list[int]) -> bool:
        """Whether these rows are of classes with at most half the commonest one's rows, and most go to larger ones."""
        counts = np.bincount(self.train.target, minlength=len(self.task.classes))
        actual, predicted = counts[self.evaluated.rows.target[members]], counts[self.predicted[members]]
        return bool(actual.max() <= counts.max() / 2 and (predicted > actual).sum() > self.model[members].sum() / 2)

    @cached_property
    def grow_with_size(self) -> bool:
        """Whether the larger half of a regression's predictions errs clearly more than the smaller."""
        sizes = np.abs(self.evaluated.model.scores)
        larger = sizes > np.median(sizes)
        return larger.any() and self.mean(self.model, larger).low > WIDER * self.model[~larger].mean()

    def mean(self, values: np.ndarray, members: np.ndarray, *, share: bool = False, level: float = 0.95) -> Interval:
        groups = self.evaluated.rows.groups
        return mean_interval(values[members], None if groups is None else groups[members], share=share, level=level)

    def mean_error(self, errors: np.ndarray, members: np.ndarray, level: float = 0.95) -> Interval:
        return clipped(self.mean(errors, members, share=self.task.is_classification, level=level), 0, np.inf)


def target_spread(task: Task, y: np.ndarray) -> float:
    """The share outside the commonest class, or the standard deviation."""
    return float(1 - np.bincount(y).max() / len(y)) if task.is_classification else standard_deviation(y)
