"""Stage 06: where the network errs, and what it relies on."""

from typing import Literal

from netgain.base.record import Record, StageResult
from netgain.results.evaluation import Interval

# Facts about a subgroup or a row that could explain its error. The report words each as a hypothesis.
Evidence = Literal[
    "threshold",  # most of its errors are ones that the threshold accepts, to make fewer of the other kind
    "few_training_rows",
    "baseline_fails_too",
    "baseline_does_better",
    "mixed_classes",  # its training rows are more evenly divided between classes than the table's
    "minority_class",
    "hard_class",  # it holds more than its share of a class that the model often misses
    "confused_classes",  # most of its errors are one and the same mistake
    "wide_target",  # its target varies more than the table's
    "large_target",  # its target is larger than the table's, and its error is only in proportion
    "small_target",  # its error is small, but large for so small a target
    "biased",  # its predictions are mostly too high, or mostly too low
    "extreme_target",  # a range at either end of the target, where predictions are pulled to the middle
    "capped_target",
    "missing_values",
    "unusual_values",  # a row with a value far outside the training rows' bulk
    "chance",  # no check found a cause, and some of so many subgroups are bound to look this bad
    "unexplained",  # no check found a cause, and it is too bad for chance
    "not_worse",  # its error is no higher than that of all rows
]

Cell = float | str | None  # a number, rounded for showing; a level, a text or an ISO date; or a missing value


class Condition(Record):
    """What a subgroup's rows have in one column."""

    kind: Literal["levels", "range", "words", "missing", "rare"]
    values: tuple[Cell, ...] = ()  # any of these levels; or the lowest and the highest number, date or count of words


class Confusion(Record):
    actual: str
    predicted: str
    rows: int
    of: int  # all the subgroup's errors


class HardClass(Record):
    label: str
    share: float  # of the subgroup's rows
    overall: float  # of all evaluated rows


class Overlap(Record):
    column: str
    condition: Condition
    share: float  # of the rows, which lie in that subgroup too


class Subgroup(Record):
    column: str
    condition: Condition
    of_target: bool
    rows: int
    training_rows: int
    error: Interval  # the error rate, or the MAE, of the seeds' average
    baseline_error: float  # of the model that stands beside it
    # On the subgroup's training rows: the share outside its commonest class, or the target's standard deviation.
    target_spread: float | None
    bias: float | None  # regression: mean of predicted minus actual
    stands_out: bool = False  # its error is above the overall one even after allowing for how many were ranked
    evidence: tuple[Evidence, ...]  # the most telling first; never empty
    is_small: bool = False  # a class with too few rows to be ranked, had it not failed
    relative_error: float | None = None  # the MAE over the mean target, if no target is negative
    confusion: Confusion | None = None  # its commonest mistake
    hard_class: HardClass | None = None
    accepted: int = 0  # its errors that a threshold of 0.5 would not make
    overlap: Overlap | None = None  # a worse subgroup that holds most of its rows


class Example(Record):
    row: int
    actual: Cell
    predicted: Cell
    probability: float | None  # that the network gave to the actual class
    baseline: Cell  # the best baseline's prediction
    values: dict[str, Cell]  # of the most important columns, and of any unusual one
    evidence: tuple[Evidence, ...]


class Importance(Record):
    column: str
    mean: float  # how much worse the main metric gets on validation when the column is shuffled
    std: float
    strength_rank: int  # by stage 00's strengths, from 1
    related: str | None  # another column that carries much of the same information


class EngineeredImportance(Record):
    """Of a feature that the team's transformer adds, shuffled while its sources stay as they are."""

    name: str
    is_named: bool  # if their code gives it no name, `name` lists its sources
    sources: tuple[str, ...]
    mean: float
    std: float
    rank: int  # the place that it would take among the columns


class EdaColumn(Record):
    name: str
    status: Literal["column", "engineered", "unused"]
    eda_rank: int  # from 1
    rank: int | None = None  # by importance, among those that the team listed
    mean: float | None = None
    std: float | None = None
    related: str | None = None


class EdaComparison(Record):
    """The team's own ranking, from `analysis.eda_ranking`, beside the network's importances."""

    columns: tuple[EdaColumn, ...]  # in the team's order
    agreement: float | None  # Spearman's correlation
    overlooked: tuple[str, ...]  # among the most important columns, but not listed


class Rate(Record):
    """An error rate or an MAE, with its 95% interval if the rows give one."""

    rows: int
    mean: float
    low: float | None
    high: float | None


class GroupErrors(Record):
    """In one group of a column that `analysis.groups` names. A rate that the group has no rows for is left out."""

    condition: Condition
    error: Rate
    miss: dict[str, Rate]  # by class (of two, the positive one): the share of its rows that are given another
    false_alarm: dict[str, Rate]  # and the share of the other rows that are given this one


Measure = Literal["error", "miss", "false_alarm"]


class Disparity(Record):
    """The two groups of a column that fare most differently."""

    column: str
    measure: Measure
    worst: tuple[Condition, Rate]
    best: tuple[Condition, Rate]
    is_clear: bool  # their intervals do not overlap


class ModelErrors(Record):
    """Of one model's seeds' average, with another model beside it."""

    error: float  # over all evaluated rows
    baseline_error: float  # of that other model
    subgroups: tuple[Subgroup, ...]  # ranked ones, largest error first; none if the rows are too few to divide
    patterns: tuple[Subgroup, ...]  # the worst few that do not hold much the same rows; the first is the worst of all
    examples: tuple[Example, ...]
    importance: tuple[Importance, ...]  # most important first; of a wide table, only the columns that pass a screen
    confusion: tuple[tuple[int, ...], ...] = ()  # classes: [actual][predicted]
    groups: dict[str, tuple[GroupErrors, ...]] = {}  # by named column
    disparities: tuple[Disparity, ...] = ()
    relative_error: float | None = None  # over all evaluated rows
    target_ranges: tuple[Subgroup, ...] = ()  # regression: the ranked ranges of the target, lowest first
    worst_relative: Subgroup | None = None  # the ranked subgroup with the largest relative error


class AnalysisResult(ModelErrors, StageResult):
    """The network's errors, beside those of `beside`."""

    stage = "06"
    beside: str  # the baseline to ship, or else the best one
    shipped: ModelErrors | None = None  # the same for a baseline that is to be shipped, with the network beside it
    target_spread: float  # over all training rows
    minimum_rows: int  # smaller subgroups are not ranked
    importance_rows: int  # in each repeat
    repeats: int
    strength_agreement: float | None  # Spearman's correlation of the importances with stage 00's strengths
    engineered: tuple[EngineeredImportance, ...] = ()  # most important first
    eda: EdaComparison | None = None
