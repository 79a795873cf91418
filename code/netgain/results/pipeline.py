"""Stage 00: the table, its split, what the training rows look like, and the criterion."""

from collections.abc import Sequence
from typing import Any, Literal, cast

from pydantic import field_validator, model_validator

from netgain.base.fact import VERBATIM, Fact, StoredFact
from netgain.base.record import Record, StageResult
from netgain.base.task import METRICS, Criterion, Task

MIN_ROWS_FOR_PERFECT = 150  # on fewer, an easy table can give a perfect score by luck
ALMOST_PERFECT = {"roc_auc": 0.0005, "average_precision": 0.001, "r2": 0.001, "mae": 0.02, "rmse": 0.03}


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


class Finding(Fact):
    """Something that was changed on reading, or that the audit noticed."""

    limits_result: bool = False  # whether it also belongs among the report's limitations
    stops: bool = False  # whether it stops a study that has no recorded look

    @property
    def columns(self) -> tuple[str, ...]:
        return cast(tuple[str, ...], self.values.get("columns", ()))

    @model_validator(mode="before")
    @classmethod
    def _from_sentence(cls, old: Any) -> Any:
        """Release 0.2.0 stored the words, and the columns beside them."""
        if not isinstance(old, dict) or "message" not in old:
            return old
        new = dict(old)
        new["values"] = {VERBATIM: new.pop("message"), "columns": new.pop("columns", ())}
        return new


class Leak(Record):
    """Something that makes the test rows easier than new rows, with a quick model's two scores on training rows."""

    kind: Literal["copies", "groups", "drift"]
    column: str | None  # of the groups or the times
    metric: str
    flattered: float  # on rows held out as the split holds them out
    honest: float  # on rows without a copy, on new groups, or on the latest rows

    @property
    def scores(self) -> Fact:
        return Fact.of("leak_scores", leak=self.kind, **self.model_dump(exclude={"kind"}))


class ColumnSummary(Record):
    name: str
    kind: Literal["number", "category", "date", "text"]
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
    description: StoredFact  # of what each numeric column becomes

    @property
    def keeps_every_column(self) -> bool:
        return self.description.kind != "strongest_only"


class PipelineResult(StageResult):
    """Every summary is of the training rows."""

    stage = "00"
    identity: Identity
    task: Task
    task_reason: StoredFact | None = None  # how the task was inferred; None if the config states it
    metric_reason: Fact | None = None  # why the default metric is not the usual one
    criterion: Criterion
    seed: int
    rows: Rows  # with several folds, those of fold 0
    folds: int = 1
    out_of_fold_rows: int | None = None  # all the folds' validation rows, if there are several folds
    split: SplitSummary
    dropped: tuple[str, ...]  # by the config; what the audit left out is among the findings
    findings: tuple[Finding, ...]
    leaks: tuple[Leak, ...] = ()  # the worst first
    columns: tuple[ColumnSummary, ...]  # those that the models get, strongest first
    class_counts: tuple[int, ...]  # in the order of `task.classes`
    numeric_target: NumericTarget | None
    transformer: str | None  # the team's own, as `file.py:name`
    encodings: tuple[EncodingSummary, ...]  # the plain one first: z-scores and one-hot, or the team's transformer

    @field_validator("task_reason", mode="before")
    @classmethod
    def _none_if_empty(cls, old: Any) -> Any:
        return old or None  # release 0.2.0 stored an empty sentence

    @property
    def target_leakage(self) -> list[Finding]:
        """Columns that the models get although they give the target away, or seem to."""
        return [finding for finding in self.findings if finding.kind in ("disguised_target", "likely_leak")]

    def is_too_good(self, scores: Sequence[float], rows: int) -> bool:
        """Whether one of these scores on the main metric is all but perfect, and the audit has found no cause."""
        if self.leaks or self.target_leakage or rows < MIN_ROWS_FOR_PERFECT:
            return False
        metric, target = self.criterion.metric, self.numeric_target
        scale = target.std if target and metric in ("mae", "rmse") else 1
        allowed = scale * ALMOST_PERFECT.get(metric, 0.005)
        return any(abs(METRICS[metric].perfect - score) <= allowed for score in scores)
