"""Plain sentences on why the intervals of one evaluation may mislead."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from netgain.data.parts import Part
from netgain.evaluation.intervals import Estimate
from netgain.phrases import listed
from netgain.results.pipeline import SplitSummary
from netgain.task import Task

FEW_ROWS = 50
FEW_GROUPS = 20
FEW_IN_CLASS = 10
FEW_DEGREES = 5


def resampled_units(rows: Part, split: SplitSummary) -> Literal["rows", "groups", "time blocks"]:
    if rows.groups is None or rows.groups.min() == rows.groups.max():
        return "rows"
    return "time blocks" if split.rule == "time" else "groups"


def caveats(task: Task, rows: Part, lead: Estimate, resampled: str, diverged_seeds: int) -> tuple[str, ...]:
    """`lead` is the network's over the best baseline, and `resampled` the plural name of what was resampled."""
    found = [*_too_few_units(rows, resampled), *(_too_few_in_class(task, rows) if task.is_classification else ())]
    if lead.row_error == 0:
        found.append(
            f"The gap to the best baseline was the same in every resample, as happens when both models are perfect "
            f"or both predict the same. Its interval is therefore too narrow: a kind of case that none of "
            f"{lead.units:,} {resampled} showed may still make up {1 - 0.05 ** (1 / lead.units):.2%} of new ones."
        )
    elif lead.row_freedom < FEW_DEGREES and not found:
        found.append(
            f"One or two {resampled} account for most of the gap's uncertainty, so its interval is a rough guide."
        )
    if diverged_seeds:
        found.append(
            f"Training diverged with {diverged_seeds} of the {diverged_seeds + len(lead.by_seed)} final seeds. The "
            "network's scores are those of the other seeds, so they hold only for a run that does not diverge."
        )
    return tuple(found)


def _too_few_units(rows: Part, resampled: str) -> Iterator[str]:
    n_groups = None if rows.groups is None else len(np.unique(rows.groups))
    if n_groups == 1:
        yield (
            "All evaluated rows belong to one group, which cannot be resampled. The intervals treat the rows as "
            "independent, and say nothing about other groups."
        )
    elif n_groups and n_groups < FEW_GROUPS:
        yield f"With only {n_groups} {resampled} to resample, the intervals are only approximate."
    elif len(rows) < FEW_ROWS:
        yield f"With only {len(rows)} rows to resample, the intervals are only approximate."


def _too_few_in_class(task: Task, rows: Part) -> Iterator[str]:
    counts = dict(zip(task.classes, np.bincount(rows.target, minlength=len(task.classes)), strict=True))
    if absent := [f"“{label}”" for label, count in counts.items() if count == 0]:
        yield f"The evaluated rows lack {_classes(absent)}, so the scores do not show how such rows fare."
    if rare := [f"“{label}” ({count})" for label, count in counts.items() if 0 < count < FEW_IN_CLASS]:
        yield (
            f"There are fewer than {FEW_IN_CLASS} evaluated rows of {_classes(rare)}. That is too few to resample "
            "well, so the intervals may be too narrow."
        )


def _classes(names: list[str]) -> str:
    return f"{'class' if len(names) == 1 else 'the classes'} {listed(names)}"
