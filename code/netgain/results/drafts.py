"""A draft on record: what the team tried, and how it scored on validation."""

from typing import Any, Literal

from netgain.base.fact import StoredFact
from netgain.base.record import Record
from netgain.base.task import Task
from netgain.results.evaluation import Spread

FORMAT = 1


class Draft(Record):
    format: Literal[1] = 1
    time: str  # UTC, in ISO 8601
    looks_before: int  # at this table's test rows
    table: str
    table_digest: str
    split_digest: str
    code: dict[str, str]  # a digest of each piece of the team's code
    software: str  # a digest of netgain and its dependencies
    written: dict[str, Any]  # the deciding keys, by dotted name
    in_use: dict[str, Any]  # written or not
    task: Task
    metric: str
    network: Spread
    seed_scores: tuple[float, ...]  # the network's
    best_baseline: float


class ListedDraft(Record):
    """A draft as the report and `netgain drafts` show it."""

    number: int
    date: str
    changes: tuple[StoredFact, ...]  # from the draft listed before it
    metric: str
    network: Spread
    best_baseline: float
