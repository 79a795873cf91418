"""What the ledger holds: for each table, its criteria and every look at its test rows."""

from typing import Any, Literal

from netgain.record import Record
from netgain.results.evaluation import Interval, Spread
from netgain.results.tuning import Decision
from netgain.task import Criterion


class StatedCriterion(Record):
    date: str
    target: str
    criterion: Criterion
    trained: bool = False  # whether any model has been trained since it was stated
    looks_before: int = 0


class Outcome(Record):
    date: str
    software: str  # a digest of the code and dependencies that gave it
    metric: str
    network: Spread
    best_baseline: str
    baseline_score: float
    gap: Interval
    verdict: Literal["network", "tie", "baseline"]
    criterion_met: bool


class Look(Record):
    """One evaluation on test rows."""

    date: str
    reason: str | None  # None for a table's first look
    table_digest: str
    split_digest: str
    module_digest: str | None
    settings: dict[str, Any]  # the deciding keys that the user wrote
    decision: Decision
    outcomes: tuple[Outcome, ...] = ()  # the first result, then each revision; none if the run was interrupted


class TableHistory(Record):
    name: str
    target: str
    columns: tuple[str, ...]
    rows: int
    criteria: tuple[StatedCriterion, ...] = ()
    looks: tuple[Look, ...] = ()


class Ledger(Record):
    format: Literal[1] = 1
    tables: tuple[TableHistory, ...]
