"""A comparison's table: read as the pipeline reads it, cut into folds and audited."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.config.compare import CompareConfig
from netgain.config.study import Study
from netgain.data.audit.checks import why_stop
from netgain.data.audit.screening import screen_columns
from netgain.data.audit.times import is_sorted, time_columns
from netgain.data.columns import infer_schema
from netgain.data.split import blocks, holdout, read_groups, read_times
from netgain.data.study_rows import StudyRows, read_rows
from netgain.data.target import Target, fit_target
from netgain.selection.folds import deal_at_random, deal_by_time

MIN_FITTING_ROWS = 4


@dataclass(frozen=True)
class Fold:
    """Positions in the table. `fitting` and `tuning` together are `train`; `held_out` is in none of them."""

    train: np.ndarray
    held_out: np.ndarray
    fitting: np.ndarray
    tuning: np.ndarray


@dataclass(frozen=True)
class Dataset:
    name: str
    study: Study  # the table and the team's code, in the pipeline's terms
    file_name: str
    digest: str
    task: Task
    metric: str
    cells: pd.DataFrame  # the predictors, still as text: each fold infers their types from its own training rows
    y: np.ndarray
    folds: tuple[Fold, ...]
    units: np.ndarray | None  # of the held-out rows, what is resampled as one: a fold, a group or a stretch of time
    notes: tuple[str, ...]  # what was left out or changed, and what the audit noticed


def load_dataset(name: str, study: Study, config: CompareConfig) -> Dataset:
    rows = read_rows(study.root, study.config)
    cells, data, time = rows.cells, rows.data, rows.split.time
    target = fit_target(cells, data)
    y, task = target.encode(cells), target.task
    groups, times = read_groups(cells, rows.split, data), None if time is None else read_times(cells, time, data)
    folds = make_folds(y, target.strata(y), groups, times, config, study.config.seed)
    units = blocks(folds[0].held_out, groups, times)
    if len(folds) > 1:
        units = np.repeat(np.arange(len(folds)), [len(fold.held_out) for fold in folds])

    predictors = [column for column in rows.features if column != time or column in data.keep]
    notes = _audit(rows, predictors, target, folds[0].train)
    study = Study(study.root, study.config.model_copy(update={"data": data, "split": rows.split}))
    metric = config.classification_metric if task.is_classification else config.regression_metric
    return Dataset(name, study, rows.name, rows.digest, task, metric, cells[predictors], y, folds, units, notes)


def make_folds(
    y: np.ndarray,
    classes: np.ndarray | None,
    groups: np.ndarray | None,
    times: np.ndarray | None,
    config: CompareConfig,
    seed: int,
) -> tuple[Fold, ...]:
    """The tuning rows are set apart by the same rule as the held-out rows."""
    rows, count = np.arange(len(y)), config.folds
    stretches = blocks(rows, groups, times)
    most = len(y) if stretches is None else (stretches.max() + 1) // (1 if times is None else 2)
    if config.holdout is not None:
        splits = [holdout(rows, config.holdout, seed=seed, strata=classes, groups=groups, times=times)]
    elif count > most:
        fix = f"Set compare.folds to {most}" if most > 2 else "Split by a column with more values, or bring more rows"
        raise UserError(f"There are too few rows, groups or times for {count} folds. {fix}.")
    elif times is not None and stretches is not None:
        numbers = deal_by_time(stretches, count)  # the latest rows get 1
        splits = [(rows[times < times[numbers == n].min()], rows[numbers == n]) for n in range(count, 0, -1)]
    else:
        deciles = y.argsort(kind="stable").argsort() * 10 // len(y)
        numbers = deal_at_random(len(y), deciles if classes is None else classes, groups, count, seed)
        splits = [(rows[numbers != n], rows[numbers == n]) for n in range(count)]

    folds = []
    for number, (train, held_out) in enumerate(splits):
        own_seed = (seed + number) % 2**32
        fitting, tuning = holdout(train, config.tuning, seed=own_seed, strata=classes, groups=groups, times=times)
        if len(fitting) < MIN_FITTING_ROWS:
            raise UserError(f"A fold leaves {len(fitting)} rows to fit on, and needs {MIN_FITTING_ROWS}. Bring more.")
        folds.append(Fold(*map(np.sort, (train, held_out, fitting, tuning))))
    return tuple(folds)


def _audit(rows: StudyRows, predictors: list[str], target: Target, train: np.ndarray) -> tuple[str, ...]:
    """On the first fold's training rows. It chooses nothing: each fold finds its own useless columns."""
    cells, data = rows.cells.iloc[train], rows.data
    schema = infer_schema(cells.drop(columns=data.target), data)
    typed, y = schema.parse(cells)[0], target.encode(cells)
    _, findings = screen_columns(typed[predictors], target.numbers(cells) if data.bins else y, data)
    if stop := why_stop(findings):
        raise UserError(stop)
    _, changes = schema.select(predictors).parse(rows.cells)
    notes = [str(fact).replace("data.keep", "`keep`") for fact in (*rows.notes, *changes, *findings)]
    if rows.split.rule == "random":
        row_numbers = [name for name, column in typed.select_dtypes("number").items() if column.is_unique]
        times = time_columns(typed.drop(columns=row_numbers), y, target.task)
        if in_order := [time.column for time in times if is_sorted(time.values, tolerance=0.1)]:
            notes.append(
                f"The rows follow {in_order[0]} but are split at random, so each model learns from the rows "
                "just before and after those that it is scored on."
            )
    return tuple(notes)
