"""Stage 06: where the network errs, and what it relies on."""

from typing import Literal

from netgain.record import Record, StageResult
from netgain.results.evaluation import Interval

# Facts about a subgroup or a row that could explain its error. The report words each as a hypothesis.
Evidence = Literal[
    "few_training_rows",
    "baseline_fails_too",
    "baseline_does_better",
    "mixed_classes",  # its training rows are more evenly divided between classes than the table's
    "minority_class",
    "wide_target",  # its target varies more than the table's
    "large_target",  # its target is larger than the table's, and errors grow with the prediction
    "extreme_target",  # a range at either end of the target, where predictions are pulled to the middle
    "capped_target",
    "missing_values",
    "unusual_values",  # a row with a value far outside the training rows' bulk
]


class Subgroup(Record):
    column: str
    label: str  # a level, a range such as "25 to 34", or rare levels together, such as "3, 5 or 7"
    of_target: bool
    rows: int
    training_rows: int
    error: Interval  # the error rate, or the MAE, of the average of the seeds' networks
    baseline_error: float
    # On the subgroup's training rows: the share outside its commonest class, or the target's standard deviation.
    target_spread: float | None
    bias: float | None  # regression: mean of predicted minus actual
    stands_out: bool = False  # its error is above the overall one even after allowing for how many were ranked
    evidence: tuple[Evidence, ...]  # the most telling first; empty if no check found anything


class Example(Record):
    row: int
    actual: str
    predicted: str
    probability: float | None  # that the network gave to the actual class
    baseline: str  # the best baseline's prediction
    values: dict[str, str]  # of the most important columns, and of any unusual one
    evidence: tuple[Evidence, ...]


class Importance(Record):
    column: str
    mean: float  # how much worse the main metric gets on validation when the column is shuffled
    std: float
    eda_rank: int  # from 1
    related: str | None  # another column that carries much of the same information


class AnalysisResult(StageResult):
    stage = "06"
    error: float  # over all evaluated rows
    baseline_error: float
    target_spread: float  # over all training rows
    minimum_rows: int  # smaller subgroups are not ranked
    subgroups: tuple[Subgroup, ...]  # ranked ones, largest error first; none if the rows are too few to divide
    patterns: tuple[Subgroup, ...]  # the worst few that do not hold much the same rows; the first is the worst of all
    examples: tuple[Example, ...]
    importance: tuple[Importance, ...]  # most important first; of a wide table, only the columns that pass a screen
    importance_rows: int  # in each repeat
    repeats: int
    rank_agreement: float | None  # Spearman's correlation with the EDA's ranking
