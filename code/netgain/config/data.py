"""The `data` and `split` sections."""

from itertools import pairwise
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from netgain.config.reading import ReadingConfig
from netgain.config.section import Section

TEST_SHARE = 0.2
DEFAULT_FOLDS = 5
SMALL_TABLE = 6_000  # rows outside the test; a larger table's single validation set has over a thousand

SplitRule = Literal["random", "column", "file", "group", "time", "function"]


class DataConfig(ReadingConfig):
    target: str
    """The column to predict."""
    task: Literal["classification", "regression"] | None = None
    """Inferred from the target if absent."""
    positive: str | None = None
    """The positive class of a binary target; the rarer one if absent."""
    drop: tuple[str, ...] = ()
    """Columns to leave out."""
    keep: tuple[str, ...] = ()
    """Columns to use although the audit would leave them out or stop at them."""
    labels: dict[str, str] = {}
    """Target labels, or the classes that `bins` makes, to rename as `old: new`. `old: ""` leaves those rows out."""
    bins: tuple[float, ...] = ()
    """Cuts a numeric target into classes at these upper edges, each included in the class below it."""

    @field_validator("bins")
    @classmethod
    def _rising(cls, bins: tuple[float, ...]) -> tuple[float, ...]:
        if any(low >= high for low, high in pairwise(bins)):
            raise ValueError("must rise from one edge to the next, such as [30, 50, 100]")
        return bins

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if both := [name for name in self.drop if name in self.keep]:
            raise ValueError(f"data.drop and data.keep both name {both[0]!r}. Remove it from one of them")
        if self.task == "regression" and (self.bins or self.positive is not None):
            key = "data.bins" if self.bins else "data.positive"
            raise ValueError(f"{key} is for classification, but data.task is regression. Remove one of them")
        return self


class SplitConfig(Section):
    test: float = Field(default=TEST_SHARE, gt=0, lt=1)
    """The share of the rows that is kept for the test."""
    validation: float = Field(default=0.2, gt=0, lt=1)
    """The share of the training rows that is kept as a single validation set."""
    folds: int | None = Field(default=None, ge=1, le=20)
    """Validate on this many folds of the rows outside the test; 1 is a single validation set. If absent: 5 for up to
    6,000 such rows, unless `validation` is set or `column` names the validation rows."""
    column: str | None = None
    """A column that says `train` or `test`, and perhaps `validation`."""
    file: str | None = None
    """A separate file of test rows: a path or a URL."""
    group: str | None = None
    """A column whose groups each stay on one side of the split."""
    time: str | None = None
    """A column to order by; the latest rows are the test."""
    function: str | None = None
    """`path.py:name` of a function that returns `X_train, X_test, y_train, y_test`."""
    duplicates: Literal["anywhere", "together"] = "anywhere"
    """`together` keeps rows that have the same features on one side of the split."""
    random: bool = False
    """Go on although the audit finds groups, copies or drift that flatter the split. The report gives both figures."""

    @model_validator(mode="after")
    def _one_rule(self) -> Self:
        fixed = [f"split.{key}" for key in ("column", "file", "function") if getattr(self, key) is not None]
        drawn = [f"split.{key}" for key in ("group", "time") if getattr(self, key) is not None]
        if self.duplicates == "together":
            drawn.append("split.duplicates")
        for keys in (fixed, drawn):
            if len(keys) > 1:
                raise ValueError(f"{keys[0]} and {keys[1]} are two rules for the same choice. Keep one of them")
        if (self.folds or 1) > 1 and "validation" in self.model_fields_set:
            raise ValueError("split.validation sets a single validation set, and split.folds several. Keep one of them")
        if fixed and self.test != TEST_SHARE:
            raise ValueError(f"split.test has no effect, as {fixed[0]} decides the test rows. Remove one of them")
        return self

    @property
    def validation_share(self) -> float:
        """Of fold 0, which is drawn as a single validation set would be."""
        return 1 / self.folds if self.folds and self.folds > 1 else self.validation

    @property
    def rule(self) -> SplitRule:
        """What decides the test rows."""
        rules: tuple[SplitRule, ...] = ("function", "file", "column", "time", "group")
        default: SplitRule = "group" if self.duplicates == "together" else "random"
        return next((rule for rule in rules if getattr(self, rule) is not None), default)

    @property
    def columns(self) -> dict[str, str]:
        """The columns that the split reads, by the key that names each."""
        named = {"column": self.column, "group": self.group, "time": self.time}
        return {key: name for key, name in named.items() if name is not None}
