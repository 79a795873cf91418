"""Why the intervals of one evaluation may mislead."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from netgain.base.fact import Fact
from netgain.base.task import Task
from netgain.data.parts import Part
from netgain.evaluation.intervals import Estimate
from netgain.results.pipeline import SplitSummary

FEW_ROWS = 50
FEW_GROUPS = 20
FEW_IN_CLASS = 10
FEW_DEGREES = 5


def resampled_units(rows: Part, split: SplitSummary) -> Literal["rows", "groups", "time blocks"]:
    if rows.groups is None or rows.groups.min() == rows.groups.max():
        return "rows"
    return "time blocks" if split.rule == "time" else "groups"


def caveats(task: Task, rows: Part, lead: Estimate, resampled: str, diverged_seeds: int) -> tuple[Fact, ...]:
    """`lead` is the network's over the best baseline, and `resampled` is as `resampled_units` gives it."""
    found = [*_too_few_units(rows, resampled), *(_too_few_in_class(task, rows) if task.is_classification else ())]
    if lead.row_error == 0:
        # A kind of case as common as this is still absent from 5% of samples of this size.
        found.append(Fact.of("constant_gap", unseen_share=1 - 0.05 ** (1 / lead.units)))
    elif lead.row_freedom < FEW_DEGREES and not found:
        found.append(Fact.of("few_decide", resampled=resampled))
    if diverged_seeds:
        found.append(Fact.of("diverged", count=diverged_seeds, seeds=diverged_seeds + len(lead.by_seed[0])))
    return tuple(found)


def _too_few_units(rows: Part, resampled: str) -> Iterator[Fact]:
    n_groups = None if rows.groups is None else len(np.unique(rows.groups))
    if n_groups == 1:
        yield Fact.of("one_group")
    elif n_groups and n_groups < FEW_GROUPS:
        yield Fact.of("few_units", count=n_groups, resampled=resampled)
    elif len(rows) < FEW_ROWS:
        yield Fact.of("few_units", count=len(rows), resampled="rows")


def _too_few_in_class(task: Task, rows: Part) -> Iterator[Fact]:
    counts = dict(zip(task.classes, np.bincount(rows.target, minlength=len(task.classes)), strict=True))
    if absent := [label for label, count in counts.items() if count == 0]:
        yield Fact.of("classes_not_evaluated", classes=absent)
    if rare := [label for label, count in counts.items() if 0 < count < FEW_IN_CLASS]:
        yield Fact.of("rare_classes", classes=rare, limit=FEW_IN_CLASS)
