"""The columns as the team's own code had them.

Between stages, columns are float64, category or datetime64, in cleaned spelling. `TeamColumns` holds the way back, so
that their transformer sees the same dtypes and spelling in training, in stage 06 and in `netgain predict`.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from netgain.base.files import write_text
from netgain.base.record import Record
from netgain.data.columns.text import STRING
from netgain.data.study_rows import StudyRows

COLUMNS_FILE = "team_columns.json"
READ_AS_TEXT = pd.Series(["text"]).dtype  # `object` before pandas 3

Value = bool | int | float | str | None


class TeamColumn(Record):
    name: str
    label: str | int  # their name for it
    dtype: str
    stand_in: Value  # fills a column that was left out, which the transformer may expect all the same
    spellings: dict[str, Value] = {}  # their value for a level, where it differs
    missing: Value = None  # their marker for a missing level, such as "?"
    categories: tuple[Value, ...] = ()  # of a pandas category, so that its codes do not depend on the rows at hand
    ordered: bool = False

    def restore(self, frame: pd.DataFrame) -> pd.Series:
        if self.name not in frame:
            values = pd.Series(np.nan if self.stand_in is None else self.stand_in, index=frame.index)
        elif isinstance(frame[self.name].dtype, pd.CategoricalDtype):
            levels = frame[self.name].cat
            own = [*map(self._own_value, levels.categories), np.nan if self.missing is None else self.missing]
            values = pd.Series(np.array(own, dtype=object)[levels.codes], index=frame.index, dtype=object)
        else:
            values = frame[self.name]
        if self.categories:
            return values.where(values.isin(self.categories)).astype(pd.CategoricalDtype(self.categories, self.ordered))
        if self.dtype.startswith("timedelta") and self.name in frame:  # a duration is read as its hours
            values = pd.to_timedelta(values, unit="h").dt.round("us")
        if self.dtype.startswith(("int", "uint", "bool")):  # these cannot hold every value that a new row may bring
            with suppress(ValueError, TypeError):
                converted = values.astype(self.dtype)
                if (converted == values).all():
                    return converted
            return values
        return values.astype(READ_AS_TEXT if self.dtype == "str" else self.dtype)

    def _own_value(self, level: str) -> Value:
        """A level that training never saw is text, unless their levels are numbers."""
        if level in self.spellings or isinstance(self.stand_in, str | None):
            return self.spellings.get(level, level)
        return float(pd.to_numeric(level, errors="coerce"))


class TeamColumns(Record):
    format: Literal[1] = 1
    columns: tuple[TeamColumn, ...]
    as_array: bool

    def restore(self, frame: pd.DataFrame) -> pd.DataFrame | np.ndarray:
        own = pd.DataFrame({column.label: column.restore(frame) for column in self.columns}).reset_index(drop=True)
        return own.to_numpy(copy=True) if self.as_array else own

    def save(self, folder: Path) -> None:
        write_text(folder / COLUMNS_FILE, self.model_dump_json())


def describe_columns(train: pd.DataFrame, rows: StudyRows) -> TeamColumns:
    """From the typed training rows. Without a split function, the columns are as pandas would have read them."""
    if (team := rows.team) is None:
        own = pd.DataFrame({name: _as_pandas_reads(values) for name, values in train.items()})
        if (group := rows.split.group) and group not in rows.data.drop:  # no feature, but their code may name it
            own[group] = 0
        columns = [_describe(name, name, own[name], train) for name in rows.cells.columns if name in own]
        return TeamColumns(columns=tuple(columns), as_array=False)
    own = team.frame.loc[train.index].iloc[:, :-1]
    labels = team.labels or range(own.shape[1])
    columns = [_describe(name, label, own[name], train) for name, label in zip(own.columns, labels, strict=True)]
    return TeamColumns(columns=tuple(columns), as_array=team.labels is None)


def _as_pandas_reads(values: pd.Series) -> pd.Series:
    if isinstance(values.dtype, pd.CategoricalDtype):
        lower = values.astype(STRING).str.lower()
        return lower == "true" if lower.isin(["true", "false"]).all() else values.astype(READ_AS_TEXT)
    is_whole = values.dtype.kind == "f" and ((values % 1 == 0) & (values.abs() < 2**53)).all()
    return values.astype("int64") if is_whole else values


def _describe(name: str, label: str | int, own: pd.Series, train: pd.DataFrame) -> TeamColumn:
    details: dict[str, Any] = {}
    if name in train and isinstance(train[name].dtype, pd.CategoricalDtype):
        pairs = pd.DataFrame({"level": train[name].astype(object), "own": own.astype(object)})
        commonest = pairs.value_counts(dropna=False).reset_index().drop_duplicates("level")
        found = {level: _plain(value) for level, value in zip(commonest["level"], commonest["own"], strict=True)}
        details["spellings"] = {level: value for level, value in found.items() if pd.notna(level) and value != level}
        details["missing"] = next((value for level, value in found.items() if pd.isna(level)), None)
    if isinstance(own.dtype, pd.CategoricalDtype):
        details |= {"categories": tuple(map(_plain, own.cat.categories)), "ordered": own.cat.ordered}
    stand_in = next(map(_plain, own.dropna().iloc[:1]), None)
    return TeamColumn(name=name, label=label, dtype=str(own.dtype), stand_in=stand_in, **details)


def _plain(value: Any) -> Value:
    """A value that JSON can hold."""
    value = value.item() if isinstance(value, np.generic) else value
    if pd.isna(value) or value in (np.inf, -np.inf):
        return None
    return value if isinstance(value, bool | int | float | str) else str(value)
