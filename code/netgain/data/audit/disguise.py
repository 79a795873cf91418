"""Columns that are the target under another name, and those that merely predict it well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netgain.config.data import DataConfig
from netgain.data.eda import as_numbers, column_kind
from netgain.data.parts import Part
from netgain.phrases import listed, yaml_list
from netgain.results.pipeline import ColumnSummary, Finding
from netgain.task import Task

MIN_ROWS = 20
MIN_ROWS_FOR_CLASSES = 100  # a few dozen rows of small codes can match a class by a linear rule, and honestly so
SAMPLE_ROWS = 4_000  # an exact relation shows in any sample
LINEAR_TOLERANCE = 1e-3  # of the target's standard deviation: room for rounding, none for noise
STRONG = 0.95


@dataclass(frozen=True)
class Disguise:
    columns: tuple[str, ...]
    evidence: str  # a sentence


def stop_message(disguises: Sequence[Disguise], config: DataConfig) -> str:
    names = [name for disguise in disguises for name in disguise.columns]
    keep = dict.fromkeys([*config.keep, *names])
    return (
        f"{' '.join(disguise.evidence for disguise in disguises)} A model would read the answer, not predict it. "
        f"Under data: in the config, set\n  drop: {yaml_list([*config.drop, *names])}\n"
        f"or, if {'these are' if len(names) > 1 else 'it is'} really known before the target is,\n"
        f"  keep: {yaml_list(keep)}"
    )


def find_disguises(frame: pd.DataFrame, y: np.ndarray, target: str) -> list[Disguise]:
    """`y` holds classes if it is of integers, and else a quantity."""
    if len(y) < MIN_ROWS:
        return []
    order = np.argsort(y, kind="stable")
    sample = order[np.linspace(0, len(y) - 1, min(len(y), SAMPLE_ROWS)).astype(int)]
    found = []
    for name, column in frame.items():
        values, is_number = as_numbers(column), column_kind(column) == "number"
        # The sample rules out nearly every column at little cost; all rows then confirm.
        if _recoding(values[sample], y[sample], is_number) and (how := _recoding(values[order], y[order], is_number)):
            found.append(Disguise((str(name),), f"{name} is the target {target} in disguise: {how}."))
    if y.dtype.kind == "f" or len(y) >= MIN_ROWS_FOR_CLASSES:
        others = frame.iloc[sample].select_dtypes("number").drop(columns=[d.columns[0] for d in found], errors="ignore")
        while terms := _linear_terms(others, y[sample].astype(float)):
            evidence = f"The target {target} is an exact linear function of {listed(terms)} in the training rows."
            found.append(Disguise(terms, evidence))
            others = others.drop(columns=list(terms))
    return found


def _recoding(values: np.ndarray, y: np.ndarray, is_number: bool) -> str | None:
    """How the column restates the target, if it does. The rows are sorted by the target."""
    present = ~np.isnan(values)
    target_steps = np.diff(y) != 0
    if target_steps.sum() == 1 and np.array_equal(np.diff(present), target_steps) and _enough(present, ~present):
        return "it is missing in exactly the training rows of one class"
    if present.sum() < max(MIN_ROWS, len(y) / 2):
        return None
    values, y = values[present], y[present]
    steps, target_steps = np.diff(values), np.diff(y) != 0
    n_targets = 1 + target_steps.sum()
    if n_targets < 2 or steps[~target_steps].any():
        return None
    n_values = len(np.unique(values))
    if n_values == n_targets and n_targets <= len(y) / 4:
        return "in the training rows, each of its values goes with exactly one value of the target, and the reverse"
    if is_number and n_values >= max(10, n_targets / 2) and ((steps >= 0).all() or (steps <= 0).all()):
        return "it puts the training rows in exactly the target's order, or its reverse"
    return None


def _enough(*masks: np.ndarray) -> bool:
    return all(mask.sum() >= 3 for mask in masks)


def _linear_terms(frame: pd.DataFrame, y: np.ndarray) -> tuple[str, ...]:
    """The columns of which the target is an exact linear function, or none."""
    # Columns join, fullest first, for as long as twice as many complete rows as columns are left.
    frame = frame.iloc[:, np.argsort(frame.isna().sum().to_numpy(), kind="stable")]
    complete = np.logical_and.accumulate(frame.notna().to_numpy(), axis=1)
    n_columns = int((complete.sum(axis=0) >= max(MIN_ROWS, len(y) / 4)).sum())
    if n_columns == 0:
        return ()
    rows = complete[:, n_columns - 1]
    x, y = frame.iloc[rows, :n_columns].to_numpy(float), y[rows]
    varies = np.ptp(x, axis=0) > 0
    if np.ptp(y) == 0 or not varies.any():
        return ()
    x, y, names = _standardized(x[:, varies]), _standardized(y), frame.columns[:n_columns][varies]
    closest = np.sort(np.argsort(-np.abs(y @ x), kind="stable")[: len(y) // 2])
    x, names = x[:, closest], names[closest]
    # A trace of ridge, as columns may be copies of each other.
    weights = np.linalg.solve(x.T @ x + 1e-9 * len(y) * np.eye(len(names)), x.T @ y)
    # The median guards against a few huge rows, which would make any fit through them look exact.
    errors, deviations = np.abs(y - x @ weights), np.abs(y - np.median(y))
    if errors.std() > LINEAR_TOLERANCE or np.median(errors) > 0.01 * np.median(deviations[deviations > 0]):
        return ()
    return tuple(names[np.abs(weights) > 10 * errors.max() + 1e-6])


def _standardized(values: np.ndarray) -> np.ndarray:
    return (values - values.mean(axis=0)) / values.std(axis=0)


def strong_columns(
    train: Part, columns: Sequence[ColumnSummary], task: Task, keep: Sequence[str] = ()
) -> list[Finding]:
    """A note at most: some measurements really do settle the target."""
    candidates = [column for column in columns if column.strength >= STRONG / 2 and column.name not in keep]
    separating = [column.name for column in candidates if _separates(train.features[column.name], train.target, task)]
    strong = [column for column in candidates if column.strength >= STRONG and column.name not in separating]
    findings = []
    if separating:
        message = (
            f"Cutting {'any one of ' * (len(separating) > 1)}{listed(separating)} into ranges gives {task.target} "
            "without error in the training rows. Check that the target was not made that way."
        )
        findings.append(Finding(kind="strong_column", columns=tuple(separating), message=message, limits_result=True))
    if strong:
        names, percent = tuple(column.name for column in strong), int(100 * strong[-1].strength)
        claim = "alone accounts" if len(names) == 1 else "each account"
        message = (
            f"{listed(names)} {claim} for {percent}% of the variation of {task.target} in the training rows"
            f"{', or more' * (len(names) > 1 and percent < 100)}. Check that "
            f"{'it is' if len(names) == 1 else 'they are'} known at the time of a prediction."
        )
        findings.append(Finding(kind="strong_column", columns=names, message=message, limits_result=percent >= 99))
    return findings


def _separates(column: pd.Series, y: np.ndarray, task: Task) -> bool:
    """Whether the classes' ranges of a number do not overlap."""
    if not task.is_classification or column_kind(column) != "number" or column.hasnans:
        return False
    ranges = column.groupby(y).agg(["min", "max"]).sort_values("min").to_numpy()
    return bool((ranges[1:, 0] > ranges[:-1, 1]).all())
