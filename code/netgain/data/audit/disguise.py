"""Columns that are the target under another name, and those that merely predict it well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netgain.base.fact import Fact
from netgain.base.phrases import yaml_list
from netgain.base.task import Task
from netgain.config.data import DataConfig
from netgain.data.audit.formulas import linear_terms, product_terms
from netgain.data.eda import as_numbers, column_kind
from netgain.data.parts import Part
from netgain.results.pipeline import ColumnSummary, Finding

MIN_ROWS = 20
MIN_ROWS_FOR_CLASSES = 100  # a few dozen rows of small codes can match a class by a linear rule, and honestly so
SAMPLE_ROWS = 4_000  # an exact relation shows in any sample
STRONG = 0.95


@dataclass(frozen=True)
class Disguise:
    columns: tuple[str, ...]
    evidence: Fact
    is_product: bool = False


def stop_message(disguises: Sequence[Disguise], config: DataConfig) -> str:
    names = [name for disguise in disguises for name in disguise.columns]
    keep = dict.fromkeys([*config.keep, *names])
    return (
        f"{' '.join(str(disguise.evidence) for disguise in disguises)} A model would read the answer, not predict "
        f"it. Under data: in the config, set\n  drop: {yaml_list([*config.drop, *names])}\n"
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
            found.append(Disguise((str(name),), Fact.of(how, column=str(name), target=target)))
    if y.dtype.kind == "f" or len(y) >= MIN_ROWS_FOR_CLASSES:
        others = frame.iloc[sample].select_dtypes("number").drop(columns=[d.columns[0] for d in found], errors="ignore")
        while terms := linear_terms(others, y[sample].astype(float)):
            found.append(Disguise(tuple(terms), Fact.of("linear_formula", columns=terms, target=target)))
            others = others.drop(columns=terms)
        while y.dtype.kind == "f" and (terms := product_terms(others, y[sample])):
            evidence = Fact.of("product_formula", columns=terms, target=target)
            found.append(Disguise(tuple(terms), evidence, is_product=True))
            others = others.drop(columns=terms)
    return found


def _recoding(values: np.ndarray, y: np.ndarray, is_number: bool) -> str | None:
    """How the column restates the target, if it does, as a fact's kind. The rows are sorted by the target."""
    present = ~np.isnan(values)
    target_steps = np.diff(y) != 0
    if target_steps.sum() == 1 and np.array_equal(np.diff(present), target_steps) and _enough(present, ~present):
        return "missing_in_one_class"
    if present.sum() < max(MIN_ROWS, len(y) / 2):
        return None
    values, y = values[present], y[present]
    steps, target_steps = np.diff(values), np.diff(y) != 0
    n_targets = 1 + target_steps.sum()
    if n_targets < 2 or steps[~target_steps].any():
        return None
    n_values = len(np.unique(values))
    if n_values == n_targets and n_targets <= len(y) / 4:
        return "one_to_one"
    if is_number and n_values >= max(10, n_targets / 2) and ((steps >= 0).all() or (steps <= 0).all()):
        return "same_order"
    return None


def _enough(*masks: np.ndarray) -> bool:
    return all(mask.sum() >= 3 for mask in masks)


def strong_columns(
    train: Part, columns: Sequence[ColumnSummary], task: Task, keep: Sequence[str] = ()
) -> list[Finding]:
    """A note at most: some measurements really do settle the target."""
    candidates = [column for column in columns if column.strength >= STRONG / 2 and column.name not in keep]
    separating = [column.name for column in candidates if _separates(train.features[column.name], train.target, task)]
    strong = [column for column in candidates if column.strength >= STRONG and column.name not in separating]
    findings = []
    if separating:
        findings.append(Finding.of("separating_column", columns=separating, target=task.target, limits_result=True))
    if strong:
        names, share = [column.name for column in strong], strong[-1].strength
        findings.append(
            Finding.of("strong_column", columns=names, target=task.target, share=share, limits_result=share >= 0.99)
        )
    return findings


def _separates(column: pd.Series, y: np.ndarray, task: Task) -> bool:
    """Whether the classes' ranges of a number do not overlap."""
    if not task.is_classification or column_kind(column) != "number" or column.hasnans:
        return False
    ranges = column.groupby(y).agg(["min", "max"]).sort_values("min").to_numpy()
    return bool((ranges[1:, 0] > ranges[:-1, 1]).all())
