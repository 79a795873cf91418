"""What a binary model's errors cost, where one kind is dearer than the other."""

from typing import NamedTuple

from netgain.report.results import Results
from netgain.results.analysis import Subgroup


class Costly(NamedTuple):
    subgroup: Subgroup
    misses: int
    false_alarms: int
    cost: float  # a row


def are_unequal(results: Results) -> bool:
    return results.pipeline.task.kind == "binary" and results.costs.false_positive != results.costs.false_negative


def costliest(results: Results) -> Costly | None:
    """Of the columns' ranked subgroups. The errors that are not the commonest mistake are of the other kind."""
    found = []
    for one in results.analysis.subgroups if are_unequal(results) else ():
        if one.confusion and not one.of_target:
            rows, errors = one.confusion.rows, one.confusion.of
            misses = rows if one.confusion.actual == results.pipeline.task.classes[1] else errors - rows
            total = misses * results.costs.false_negative + (errors - misses) * results.costs.false_positive
            found.append(Costly(one, misses, errors - misses, total / one.rows))
    return max(found, key=lambda one: one.cost, default=None)
