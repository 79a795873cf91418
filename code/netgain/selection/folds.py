"""Dividing the rows outside the test into folds, by the rule that the split follows."""

import warnings

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold

from netgain.base.errors import UserError
from netgain.config.data import DEFAULT_FOLDS, SMALL_TABLE, SplitConfig
from netgain.data.columns import Schema
from netgain.data.folds import NEVER_VALIDATED, Folds
from netgain.data.split import Side, Split


def make_folds(split: Split, schema: Schema, config: SplitConfig, *, seed: int) -> Folds:
    """The split's validation rows are fold 0, and its training rows are divided among the other folds."""
    train, validation = split.train, split.validation
    in_time_order = split.summary.validation_rule == "time"
    others = _count(split, config) - 1
    if others == 0:
        numbers = np.full(len(train.target), NEVER_VALIDATED)
    elif train.groups is not None and in_time_order:
        numbers = deal_by_time(train.groups, others)
    else:
        classes = train.target if split.target.task.is_classification else None
        numbers = 1 + deal_at_random(len(train.target), classes, train.groups, others, seed)

    cells = pd.concat([train.cells, validation.cells])
    groups = None
    if train.groups is not None and validation.groups is not None:  # each side numbers its own from 0
        groups = np.concatenate([train.groups, validation.groups + train.groups.max() + 1])
    rows = Side(cells, np.concatenate([train.target, validation.target]), groups).parse(schema)
    file_order = np.argsort(cells.index)
    return Folds(rows.take(file_order), np.pad(numbers, (0, len(validation.target)))[file_order], in_time_order)


def _count(split: Split, config: SplitConfig) -> int:
    train, rule = split.train, split.summary.validation_rule
    units = len(train.target) if train.groups is None else len(np.unique(train.groups))
    most = 1 if rule == "column" else 1 + (units // 2 if rule == "time" else units if units > 1 else 0)
    if config.folds is None:
        is_small = len(train.target) + len(split.validation.target) <= SMALL_TABLE
        return min(DEFAULT_FOLDS, most) if is_small and "validation" not in config.model_fields_set else 1
    if config.folds > most:
        limit = "split.column names the validation rows" if rule == "column" else "there are too few rows or groups"
        raise UserError(f"split.folds is {config.folds}, but {limit}. Set it to at most {most}, or remove it.")
    return config.folds


def deal_by_time(blocks: np.ndarray, count: int) -> np.ndarray:
    """The later half of the time blocks, the latest in fold 1. The earlier half only trains."""
    numbers = np.full(blocks.max() + 1, NEVER_VALIDATED)
    latest_first = np.arange(len(numbers))[::-1][: len(numbers) // 2]
    for fold, own in enumerate(np.array_split(latest_first, count), start=1):
        numbers[own] = fold
    return numbers[blocks]


def deal_at_random(
    n_rows: int, classes: np.ndarray | None, groups: np.ndarray | None, count: int, seed: int
) -> np.ndarray:
    """(rows,) numbers from 0. Each fold gets its share of every class, as far as whole groups allow."""
    numbers = np.zeros(n_rows, dtype=int)
    if groups is None:  # shuffle, sort by class, and deal the rows out like cards
        order = np.random.default_rng(seed).permutation(n_rows)
        if classes is not None:
            order = order[np.argsort(classes[order], kind="stable")]
        numbers[order] = np.arange(n_rows) % count
    elif count > 1:
        with warnings.catch_warnings(action="ignore"):  # that a class has fewer rows than there are folds
            held_out = []
            if classes is not None and np.bincount(classes).max() >= count:
                splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
                held_out = [rows for _, rows in splitter.split(numbers, classes, groups)]
            if not held_out or min(map(len, held_out)) == 0:
                held_out = [rows for _, rows in GroupKFold(count).split(numbers, groups=groups)]
        for fold, rows in enumerate(held_out):
            numbers[rows] = fold
    return numbers
