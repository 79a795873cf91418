"""The `data` and `split` sections."""

from typing import Literal

from pydantic import Field

from netgain.config.reading import ReadingConfig
from netgain.config.section import Section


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
    """Target labels to rename, as `old: new`."""
    bins: tuple[float, ...] = ()
    """Cuts a numeric target into classes at these upper edges, each included in the class below it."""


class SplitConfig(Section):
    test: float = Field(0.2, gt=0, lt=1)
    """The share of the rows that is kept for the test."""
    validation: float = Field(0.2, gt=0, lt=1)
    """The share of the training rows that is kept for validation."""
    column: str | None = None
    """A column that says `train` or `test`."""
    file: str | None = None
    """A separate file of test rows: a path or a URL."""
    group: str | None = None
    """A column whose groups each stay on one side of the split."""
    time: str | None = None
    """A column to order by; the latest rows are the test."""
    function: str | None = None
    """`path.py:name` of a function that returns `X_train, X_test, y_train, y_test`."""
