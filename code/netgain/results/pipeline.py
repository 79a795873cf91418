"""Stage 00: the table, its split, what the training rows look like, and the criterion."""

from typing import Literal

from netgain.record import Record, StageResult
from netgain.task import Criterion, Task


class Identity(Record):
    """What the ledger knows a look's data by."""

    name: str  # the file's name without its folder, or the team's module
    columns: tuple[str, ...]  # of the table as read, with the target and the dropped ones
    target: str
    table_digest: str  # of the parsed cells, so another spelling of the same table has the same one
    split_digest: str
    module_digest: str | None  # of the team's own modules


class Rows(Record):
    train: int
    validation: int
    test: int


class SplitSummary(Record):
    rule: Literal["random", "column", "file", "group", "time", "function"]
    source: str | None  # the column, the file's name or the function that the rule follows
    stratified: bool  # of what netgain draws at random: the validation rows, and under rule "random" the test rows
    validation_rule: Literal["random", "column", "group", "time"] = "random"
    validation_source: str | None = None  # its column; None under "group" means that rows with equal features are one


class Finding(Record):
    """Something that was changed on reading, or that the audit noticed."""

    kind: str  # such as "reading", "identifier", "duplicates", "time_order", "sentinel", "small_test"
    columns: tuple[str, ...] = ()
    message: str  # plain sentences, shown both on the terminal and in the report
    limits_result: bool = False  # whether it also belongs among the report's limitations


class ColumnSummary(Record):
    name: str
    kind: Literal["number", "category", "date"]
    missing: int
    distinct: int
    outliers: int | None  # numbers beyond 1.5 interquartile ranges from the quartiles
    strength: float  # the share of the target's variance (of classes: Gini impurity) it explains alone, beyond chance


class NumericTarget(Record):
    mean: float
    median: float
    std: float
    low: float
    high: float
    skew: float
    outliers: int
    edges: tuple[float, ...]  # of the histogram
    counts: tuple[int, ...]


class EncodingSummary(Record):
    name: str
    width: int
    description: str  # a phrase that completes "Each numeric column becomes ..."


class PipelineResult(StageResult):
    """Every summary is of the training rows."""

    stage = "00"
    identity: Identity
    task: Task
    task_reason: str = ""  # a sentence on how the task was inferred; empty if the config states it
    criterion: Criterion
    seed: int
    rows: Rows
    split: SplitSummary
    dropped: tuple[str, ...]  # by the config; what the audit left out is among the findings
    findings: tuple[Finding, ...]
    columns: tuple[ColumnSummary, ...]  # those that the models get, strongest first
    class_counts: tuple[int, ...]  # in the order of `task.classes`
    numeric_target: NumericTarget | None
    transformer: str | None  # the team's own, as `file.py:name`
    encodings: tuple[EncodingSummary, ...]  # the plain one first: z-scores and one-hot, or the team's transformer
