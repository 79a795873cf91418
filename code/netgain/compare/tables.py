"""A comparison's table: read, labelled, cut into folds and audited."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from netgain.compare.folds import Fold, make_folds
from netgain.config.compare import CompareConfig, TableConfig
from netgain.data.audit import useless_columns
from netgain.data.audit.disguise import find_disguises, stop_message
from netgain.data.audit.rows import time_order
from netgain.data.columns import infer_schema
from netgain.data.columns.text import find_column
from netgain.data.reading import read_table
from netgain.data.split import read_times
from netgain.data.target import fit_target, labelled_rows
from netgain.errors import UserError
from netgain.task import Task


@dataclass(frozen=True)
class Dataset:
    name: str
    config: TableConfig
    file_name: str
    digest: str
    task: Task
    cells: pd.DataFrame  # the predictors, still as text: each fold infers their types from its own training rows
    y: np.ndarray
    times: np.ndarray | None
    folds: tuple[Fold, ...]
    notes: tuple[str, ...]  # what was left out or changed, and what the audit noticed


def load_dataset(name: str, config: CompareConfig, *, root: Path, seed: int) -> Dataset:
    own = config.tables[name]
    table = read_table(own.path, own, root=root, expected=[own.target])
    own = _with_exact_names(own, list(table.cells.columns))
    cells, label_notes = labelled_rows(table.cells, own)
    target = fit_target(cells, own)
    y = target.encode(cells)
    times = None if own.time is None else read_times(cells, own.time, own)
    folds = make_folds(y, target.strata(y), times, config, seed)

    left_out = [own.target, *own.drop, *([own.time] if own.time and own.time not in own.keep else [])]
    predictors = cells.loc[:, ~cells.columns.isin(left_out)]
    if predictors.columns.empty:
        raise UserError("No column is left to predict from. Check `drop`.")
    audit_notes = _audit(cells.drop(columns=own.target), y, folds[0], list(predictors), target.task, own, seed)
    notes = (*table.notes, *label_notes, *audit_notes)
    return Dataset(name, own, table.name, table.digest, target.task, predictors, y, times, folds, notes)


def _with_exact_names(config: TableConfig, columns: list[str]) -> TableConfig:
    exact = {
        "target": find_column(columns, config.target, key="`target`"),
        "time": config.time and find_column(columns, config.time, key="`time`"),
        "drop": tuple(find_column(columns, name, key="`drop`") for name in config.drop),
        "keep": tuple(find_column(columns, name, key="`keep`") for name in config.keep),
    }
    return config.model_copy(update=exact)


def _audit(
    cells: pd.DataFrame, y: np.ndarray, fold: Fold, predictors: list[str], task: Task, config: TableConfig, seed: int
) -> list[str]:
    """On the first fold's training rows. It chooses nothing: each fold finds its own useless columns."""
    frame, _ = infer_schema(cells.iloc[fold.train], config).parse(cells)
    typed, held_out, y = frame.iloc[fold.train], frame.iloc[fold.held_out], y[fold.train]
    notes = list(infer_schema(cells[predictors].iloc[fold.train], config).parse(cells)[1])
    useless = useless_columns(typed[predictors], config.keep)
    notes += [finding.message.replace("data.keep", "`keep`") for finding in useless]
    trusted = [*config.keep, *(name for finding in useless for name in finding.columns)]
    if disguises := find_disguises(typed[predictors].drop(columns=trusted, errors="ignore"), y, task.target):
        raise UserError(stop_message(disguises, config))
    if config.time is None:
        for finding in time_order(typed, held_out, y, task, can_resplit=True, rng=np.random.default_rng(seed)):
            notes.append(
                f"The rows follow {finding.columns[0]} but are split at random, so each model learns from the rows "
                "just before and after those that it is scored on."
            )
    return notes
