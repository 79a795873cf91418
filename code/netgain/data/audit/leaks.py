"""Whether groups, copies or drift make the split too easy.

A quick model is scored twice on the training rows: held out as the split holds them out, and held out by whole groups,
without their copies, or as the latest. A leak is a second score that is much worse than the first.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from netgain.base.task import METRICS, Task
from netgain.data.audit import quick_model, suspects
from netgain.data.audit.near_copies import near_copies
from netgain.data.audit.quick_model import Holdout
from netgain.data.audit.suspects import Suspect
from netgain.data.audit.times import time_columns
from netgain.data.parts import Part
from netgain.results.pipeline import Leak

MIN_ROWS = 50
MIN_SCORED_ROWS = 10
SAMPLED_GROUPS = 300
# A leak is material if all three hold.
MIN_GROWTH = 0.2  # of the error: the MAE, or the distance of ROC-AUC or accuracy from 1
MIN_DROP = 0.04  # in ROC-AUC or accuracy, or in MAE as a share of the target's mean absolute deviation
MIN_STANDARD_ERRORS = 3  # of the rise in the rows' mean loss


def respecting(holdout: Holdout, suspect: Suspect) -> Holdout:
    if suspect.kind == "drift":
        return replace(holdout, times=suspect.values)
    return replace(holdout, groups=suspect.values)


def _rises(easy: np.ndarray, hard: np.ndarray, groups: np.ndarray | None = None) -> bool:
    """Whether the rows' losses rise. With `groups`, the rise must not come from one or two of them."""
    before, after = pd.Series(easy), pd.Series(hard)
    rise = after - before
    if rise.count() < MIN_SCORED_ROWS:
        return False
    if groups is not None:
        totals = rise.groupby(groups).sum()
        if totals.nlargest(2).sum() > 0.75 * totals.sum():
            return False
    row_by_row = rise.mean() / (rise.sem() or np.inf)
    overall = (after.mean() - before.mean()) / (np.hypot(after.sem(), before.sem()) or np.inf)
    return bool(max(row_by_row, overall) > MIN_STANDARD_ERRORS)


@dataclass
class Experiment:
    train: Part
    task: Task
    metric: str
    seed: int
    columns: list[str]
    _predictions: dict[tuple[object, ...], np.ndarray] = field(default_factory=dict)

    def measure(self, suspect: Suspect, usual: Holdout) -> Leak | None:
        """Both scores, if respecting the suspect costs enough to matter."""
        strict = respecting(usual, suspect)
        rows = self._sample(strict.groups) if suspect.sample is None else suspect.sample
        y, groups = self.train.target[rows], suspect.values[rows]
        # Of a handful of groups, one or two may well cause most of the loss.
        spread_over = None if suspect.kind == "drift" or suspect.is_doubtful else groups
        others = [name for name in self.columns if name not in (suspect.column, *suspect.aliases)]
        # A category's own effect is no leak: only recognizing its rows from the other columns is.
        columns = others if suspect.kind == "groups" and not suspect.is_identifier else self.columns
        easy = self._predict(rows, columns, usual, groups if suspect.is_identifier and columns != others else None)
        # The strict score is the better one, with the suspect column or without it.
        attempts = []
        for inputs in (columns, others):
            attempts.append(hard := self._predict(rows, inputs, strict))
            if not self._is_beyond_chance(y, easy, hard, spread_over) or not self._is_material(y, easy, hard):
                return None
        hard = min(attempts, key=lambda predicted: np.nanmean(quick_model.row_losses(y, predicted, self.task)))
        shown = [name for name in quick_model.SCORERS[self.task.kind] if name == self.metric]
        for metric in (*shown, self._deciding_metric):
            flattered, honest = (quick_model.score(metric, y, predicted, self.task) for predicted in (easy, hard))
            if METRICS[metric].sign * (flattered - honest) > 0:
                break
        return Leak(kind=suspect.kind, column=suspect.column, metric=metric, flattered=flattered, honest=honest)

    @property
    def _deciding_metric(self) -> str:
        return next(iter(quick_model.SCORERS[self.task.kind]))

    def _is_beyond_chance(self, y: np.ndarray, easy: np.ndarray, hard: np.ndarray, groups: np.ndarray | None) -> bool:
        if _rises(quick_model.row_losses(y, easy, self.task), quick_model.row_losses(y, hard, self.task), groups):
            return True
        # Where one class takes over with time, the Brier score falls even as the ranking gets worse.
        is_ranked = self.task.kind == "binary" and groups is None
        return is_ranked and _rises(quick_model.ranking_losses(y, easy), quick_model.ranking_losses(y, hard))

    def _is_material(self, y: np.ndarray, easy: np.ndarray, hard: np.ndarray) -> bool:
        if self.task.kind == "binary" and np.ptp(y[~np.isnan(hard[:, 0])]) == 0:
            return False  # no ROC-AUC exists, and no such split could be scored
        metric = self._deciding_metric
        before, after = (
            abs(METRICS[metric].perfect - quick_model.score(metric, y, p, self.task)) for p in (easy, hard)
        )
        scale = 1 if self.task.is_classification else np.abs(y - y.mean()).mean()
        return bool(after - before >= max(MIN_GROWTH * before, MIN_DROP * scale))

    def _sample(self, groups: np.ndarray | None) -> np.ndarray:
        """At most `MAX_ROWS` positions, from few enough groups for a row's companions to come along."""
        rng, rows = np.random.default_rng(self.seed), np.arange(len(self.train))
        if groups is not None:
            share = max(quick_model.MAX_ROWS / len(rows), SAMPLED_GROUPS / (groups.max() + 1))
            rows = rows[rng.random(groups.max() + 1)[groups] < share]
        return np.sort(rng.permutation(rows)[: quick_model.MAX_ROWS])

    def _predict(
        self, rows: np.ndarray, columns: list[str], holdout: Holdout, identifier: np.ndarray | None = None
    ) -> np.ndarray:
        """Suspects often share their usual score, so each is computed once."""
        holdout = holdout.take(rows)
        arrays = (rows, holdout.groups, holdout.times, identifier)
        key = (*columns, *(None if values is None else values.tobytes() for values in arrays))
        if key not in self._predictions:
            x, y = quick_model.as_matrix(self.train.features[columns].iloc[rows]), self.train.target[rows]
            self._predictions[key] = quick_model.out_of_fold(
                x, y, self.task, holdout, seed=self.seed, identifier=identifier
            )
        return self._predictions[key]


def find_leaks(
    train: Part, unused: pd.DataFrame, task: Task, *, metric: str, seed: int, usual: Holdout | None = None
) -> list[tuple[Suspect, Leak]]:
    """At most one leak of each kind of suspect, with its cause. The worst comes first.

    `unused` holds the columns that no model gets: a dropped column still tells whose row it is, or from when. `usual`
    is how the split already holds rows out.
    """
    if len(train) < MIN_ROWS:
        return []
    rng, usual = np.random.default_rng(seed), usual or Holdout()
    table, columns = train.features.join(unused), quick_model.strongest_columns(train, task, rng)
    experiment = Experiment(train, task, metric, seed, columns)
    copies = suspects.copies(train.features, rng)
    groups = suspects.group_columns(table, columns, train.target, task, rng)
    kinds = (
        copies,
        [suspect for suspect in groups if not suspect.is_doubtful],
        time_columns(table, train.target, task) if usual.times is None else [],
        near_copies(train.features[columns], rng),  # late, as a column that names their source gives a better key
        [suspect for suspect in groups if suspect.is_doubtful],  # last, so that they hide no sure leak
    )
    leaks: list[tuple[Suspect, Leak]] = []
    strictest = usual
    for candidates in kinds:
        for suspect in candidates:
            # The same cause must not be named twice: a suspect has to matter beyond the leaks already found.
            if (leak := experiment.measure(suspect, usual)) and (not leaks or experiment.measure(suspect, strictest)):
                leaks.append((suspect, leak))
                strictest = respecting(strictest, suspect)
                break
    return sorted(leaks, key=lambda pair: (pair[1].metric != metric, METRICS[pair[1].metric].sign * pair[1].honest))
