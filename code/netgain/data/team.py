"""The team's own transformer, fed the columns as their own code had them.

Between stages, columns are float64, category or datetime64, in cleaned spelling. `TeamColumns` holds the way back, so
that the transformer sees the same dtypes and spelling in training, in stage 06 and in `netgain predict`.
"""

import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from netgain.data.study_rows import StudyRows
from netgain.data.team_code import TeamCode
from netgain.errors import UserError
from netgain.files import write_text
from netgain.record import Record

COLUMNS_FILE = "team_columns.json"
PROBE_ROWS = 5_000
MAX_PROBED_COLUMNS = 100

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
        return values.astype(self.dtype)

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


@dataclass
class TeamTransformer:
    code: TeamCode
    columns: TeamColumns
    unfitted: Any
    fitted: Any = None
    fitted_target: Any = None

    def fit_transform(self, frame: pd.DataFrame, y: np.ndarray) -> np.ndarray:
        self.fitted, self.fitted_target = self.code.run(lambda: clone(self.unfitted)), y
        return self._matrix(self.code.run(lambda: self.fitted.fit_transform(self.columns.restore(frame), y)), frame)

    def fit(self, frame: pd.DataFrame, y: np.ndarray) -> Self:
        self.fit_transform(frame, y)
        return self

    def transform(self, frame: pd.DataFrame) -> np.ndarray:
        return self._matrix(self.code.run(lambda: self.fitted.transform(self.columns.restore(frame))), frame)

    def uses(self, column: str, frame: pd.DataFrame) -> bool:
        """Whether the output changes when this column alone is held constant."""
        sample = frame.iloc[:: 1 + len(frame) // PROBE_ROWS]
        return not np.array_equal(self.transform(sample), self.transform(sample.drop(columns=column)), equal_nan=True)

    def ignored(self, frame: pd.DataFrame) -> list[str]:
        """The columns that do not reach the output. Each costs a transform, so a wide table is not searched."""
        if frame.shape[1] > MAX_PROBED_COLUMNS:
            return []
        with suppress(UserError), warnings.catch_warnings(action="error"):  # their code may object to a constant
            names = [name for name in frame.columns if not self.uses(name, frame)]
            # A column may still shape the fit, as in feature selection, or matter in rows outside the sample.
            rest, y = frame.drop(columns=names), self.fitted_target
            if names and np.array_equal(replace(self).fit(rest, y).transform(rest), self.transform(frame)):
                return names
        return []

    def _matrix(self, output: Any, frame: pd.DataFrame) -> np.ndarray:
        try:
            matrix = np.asarray(output.toarray() if hasattr(output, "toarray") else output, dtype=np.float64)
        except (ValueError, TypeError) as error:
            raise UserError(
                f"{self.code.label} must return numbers only ({error}). Encode or drop that column."
            ) from None
        if matrix.ndim != 2 or len(matrix) != len(frame):
            raise UserError(
                f"{self.code.label} must return one row for each row, but turns {len(frame):,} rows into shape "
                f"{matrix.shape}. Remove rows in split.function instead."
            )
        return matrix


def load_transformer(root: Path, reference: str, folder: Path) -> TeamTransformer:
    """The unfitted transformer. `folder` holds what `TeamColumns.save` wrote."""
    code = TeamCode(root, "features.transformer", reference)
    unfitted = code.call()
    if not all(hasattr(unfitted, method) for method in ("fit_transform", "transform", "get_params")):
        raise UserError(
            f"{code.label} must return one unfitted scikit-learn transformer, such as a ColumnTransformer, but returns "
            f"{type(unfitted).__name__}. Add a function that does, and name that one."
        )
    return TeamTransformer(code, TeamColumns.model_validate_json((folder / COLUMNS_FILE).read_bytes()), unfitted)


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
        text = values.astype("str")
        return text.str.lower() == "true" if text.str.lower().isin(["true", "false"]).all() else text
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
