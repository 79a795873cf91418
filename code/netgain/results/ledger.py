"""What the ledger holds: for each table, its criteria and every look at its test rows."""

from typing import Any, Literal

from netgain.base.record import Record
from netgain.base.task import Criterion
from netgain.results.evaluation import Interval, Spread
from netgain.results.tuning import Decision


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
    ship: str | None = None  # None in format 1


class Look(Record):
    """One evaluation on test rows."""

    date: str
    reason: str | None  # None if its ledger held no earlier look at the table
    table_digest: str
    split_digest: str
    module_digest: str | None
    code: dict[str, str] = {}  # a digest of each piece of the team's own code; what is netgain's has no entry
    settings: dict[str, Any]  # the deciding keys that the user wrote
    in_use: dict[str, Any] = {}  # every deciding key's value, written or inferred; empty in format 1
    decision: Decision
    outcomes: tuple[Outcome, ...] = ()  # the first result, then each revision; none if the run was interrupted


class TableHistory(Record):
    name: str
    target: str
    columns: tuple[str, ...]
    rows: int
    criteria: tuple[StatedCriterion, ...] = ()
    looks: tuple[Look, ...] = ()

    @property
    def revisions(self) -> int:
        return sum(len(look.outcomes[1:]) for look in self.looks)

    def number_of(self, look: Look) -> int:
        """From 1. Of two equal looks, the later one."""
        return len(self.looks) - self.looks[::-1].index(look)

    def is_same_table(self, other: "TableHistory") -> bool:
        """Mostly the same columns, or the same target over as many rows: an edit must not pass for a new table."""
        ours, theirs = ({name.casefold() for name in table.columns} for table in (self, other))
        mostly_shared = len(ours & theirs) > min(len(ours), len(theirs)) / 2
        return mostly_shared or (self.target, self.rows) == (other.target, other.rows)


class Ledger(Record):
    format: Literal[1, 2] = 2  # format 1 lacks the fields that have a default above
    tables: tuple[TableHistory, ...]
