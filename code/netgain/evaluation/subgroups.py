"""The network's error in each subgroup of the evaluated rows, and the evidence for why it is high there."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from netgain.data.eda import column_kind, rows_at_ceiling
from netgain.data.parts import Part
from netgain.evaluation.intervals import clipped, mean_interval, standard_deviation
from netgain.evaluation.metrics import row_errors
from netgain.evaluation.predictions import Evaluated
from netgain.evaluation.ranges import Division, divide
from netgain.results.analysis import Evidence, Subgroup
from netgain.results.evaluation import Interval
from netgain.task import Task

MOST_COLUMNS = 30
MOST_RANGES = 5
MOST_PATTERNS = 4
LEAST_ROWS = 10
OFTEN_MISSING = 0.25  # where this share of a column is missing, one more gap explains nothing
WIDER = 1.2  # a spread or a size counts as larger than another from this ratio on


@dataclass(frozen=True)
class Errors:
    """Each evaluated row's error, beside the training rows that might explain it."""

    task: Task
    train: Part
    evaluated: Evaluated

    @cached_property
    def network(self) -> np.ndarray:
        prediction = self.evaluated.network
        return row_errors(self.task, self.evaluated.rows.target, prediction.scores, prediction.threshold)

    @cached_property
    def baseline(self) -> np.ndarray:
        prediction = self.evaluated.baseline
        return row_errors(self.task, self.evaluated.rows.target, prediction.scores, prediction.threshold)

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
        return max(LEAST_ROWS, round(len(self.network) ** 0.5))

    def is_few(self, training_rows: int) -> bool:
        return training_rows < np.clip(0.02 * len(self.train), min(30, len(self.train) / 5), 1000)

    def is_minority(self, labels: np.ndarray) -> bool:
        """Whether each of these classes has at most half the training rows of the commonest one."""
        counts = np.bincount(self.train.target, minlength=len(self.task.classes))
        return bool(counts[labels].max() <= counts.max() / 2)

    @cached_property
    def grow_with_size(self) -> bool:
        """Whether the larger half of a regression's predictions errs clearly more than the smaller."""
        sizes = np.abs(self.evaluated.network.scores)
        larger = sizes > np.median(sizes)
        return larger.any() and self.mean(self.network, larger).low > WIDER * self.network[~larger].mean()

    def mean(self, values: np.ndarray, members: np.ndarray, *, share: bool = False, level: float = 0.95) -> Interval:
        groups = self.evaluated.rows.groups
        return mean_interval(values[members], None if groups is None else groups[members], share=share, level=level)

    def mean_error(self, errors: np.ndarray, members: np.ndarray, level: float = 0.95) -> Interval:
        return clipped(self.mean(errors, members, share=self.task.is_classification, level=level), 0, np.inf)


@dataclass(frozen=True)
class Candidate:
    column: str
    division: Division
    index: int
    of_target: bool

    @property
    def members(self) -> np.ndarray:
        return self.division.evaluated == self.index


def target_spread(task: Task, y: np.ndarray) -> float:
    """The share outside the commonest class, or the standard deviation."""
    return float(1 - np.bincount(y).max() / len(y)) if task.is_classification else standard_deviation(y)


def rank_subgroups(errors: Errors, columns: Sequence[str]) -> tuple[tuple[Subgroup, ...], tuple[Subgroup, ...]]:
    """Those that are large enough, worst first, and the distinct patterns among them. Useful columns come first."""
    candidates = [
        candidate
        for candidate in _candidates(errors, columns[:MOST_COLUMNS])
        if errors.minimum_rows <= candidate.members.sum() < len(errors.network)
    ]
    ranked = sorted(
        ((_describe(errors, candidate, len(candidates)), candidate) for candidate in candidates),
        key=lambda pair: (-pair[0].error.mean, -pair[0].rows),
    )
    patterns = ranked[:1]
    for subgroup, candidate in ranked[1:]:
        is_new = len(patterns) < MOST_PATTERNS and not any(_repeats(candidate, worse) for _, worse in patterns)
        if is_new and subgroup.error.mean > errors.network.mean():
            patterns.append((subgroup, candidate))
    return tuple(subgroup for subgroup, _ in ranked), tuple(subgroup for subgroup, _ in patterns)


def _candidates(errors: Errors, columns: Sequence[str]) -> Iterator[Candidate]:
    task, train, rows = errors.task, errors.train, errors.evaluated.rows
    n_ranges = int(np.clip(len(rows) / (1.4 * errors.minimum_rows), 2, MOST_RANGES))
    if task.is_classification:
        target = Division(task.classes, train.target, rows.target).pooled(errors.minimum_rows)
    else:
        target = divide(pd.Series(train.target), pd.Series(rows.target), n_ranges)
    yield from (Candidate(task.target, target, index, True) for index in range(len(target.labels)))
    for column in columns:
        division = divide(train.features[column], rows.features[column], n_ranges)
        if column_kind(train.features[column]) == "category":
            division = division.pooled(errors.minimum_rows)
        yield from (Candidate(column, division, index, False) for index in range(len(division.labels)))


def _repeats(candidate: Candidate, worse: Candidate) -> bool:
    """Whether it tells much the same story: the same column, mostly the same rows, or a part of the worse one."""
    ours, theirs = candidate.members, worse.members
    shared = (ours & theirs).sum()
    return candidate.division is worse.division or shared > (ours | theirs).sum() / 2 or shared > 0.8 * ours.sum()


def _describe(errors: Errors, candidate: Candidate, n_ranked: int) -> Subgroup:
    task, evaluated, members = errors.task, errors.evaluated, candidate.members
    y_train = errors.train.target[candidate.division.train == candidate.index]
    overall = errors.network.mean()
    return Subgroup(
        column=candidate.column,
        label=candidate.division.labels[candidate.index],
        of_target=candidate.of_target,
        rows=int(members.sum()),
        training_rows=len(y_train),
        error=errors.mean_error(errors.network, members),
        baseline_error=errors.baseline[members].mean(),
        target_spread=target_spread(task, y_train) if len(y_train) > 1 else None,
        bias=None if task.is_classification else (evaluated.network.scores - evaluated.rows.target)[members].mean(),
        # The worst of many subgroups is bound to look bad, so they share the 5% between them.
        stands_out=errors.mean_error(errors.network, members, level=1 - 0.05 / n_ranked).low > overall,
        evidence=tuple(_evidence(errors, candidate, y_train)) if errors.network[members].mean() > overall else (),
    )


def _evidence(errors: Errors, candidate: Candidate, y_train: np.ndarray) -> Iterator[Evidence]:
    """Each check that the subgroup passes. Causes come first, and then what the baseline says about them."""
    members, task, y = candidate.members, errors.task, errors.evaluated.rows.target
    if _is_concentrated(errors.capped, members, at_least=0.1):
        yield "capped_target"
    if candidate.of_target and task.is_classification and errors.is_minority(y[members]):
        yield "minority_class"
    if candidate.of_target and not task.is_classification and _is_pulled_inwards(errors, candidate):
        yield "extreme_target"
    if not task.is_classification and errors.grow_with_size and np.abs(y[members]).mean() > WIDER * np.abs(y).mean():
        yield "large_target"
    is_wide = len(y_train) >= LEAST_ROWS and target_spread(task, y_train) > WIDER * errors.target_spread
    if is_wide and not candidate.of_target:  # a part of the target has the spread that its cuts gave it
        yield "mixed_classes" if task.is_classification else "wide_target"
    if errors.is_few(len(y_train)):
        yield "few_training_rows"
    if _is_concentrated(errors.incomplete, members, at_least=0.5):
        yield "missing_values"
    if errors.mean(errors.network - errors.baseline, members).low > 0:
        yield "baseline_does_better"
    elif errors.mean_error(errors.baseline, members).low > errors.baseline.mean():
        yield "baseline_fails_too"


def _is_concentrated(flags: np.ndarray, members: np.ndarray, at_least: float) -> bool:
    """Whether flagged rows are common in the subgroup, and twice as common as outside it."""
    return bool(flags[members].mean() >= max(at_least, 2 * flags[~members].mean()))


def _is_pulled_inwards(errors: Errors, candidate: Candidate) -> bool:
    """Whether this is the target's lowest range and is overestimated, or its highest and is underestimated."""
    bias = errors.mean(errors.evaluated.network.scores - errors.evaluated.rows.target, candidate.members)
    ranges = candidate.division.evaluated
    return (candidate.index == ranges.min() and bias.low > 0) or (candidate.index == ranges.max() and bias.high < 0)
