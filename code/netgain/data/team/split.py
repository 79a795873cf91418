"""The split that the team's own function returns."""

import io
import sys
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.files import text_digest
from netgain.base.phrases import counted
from netgain.data.team.data_files import files_read, relative_names
from netgain.data.team.process import in_team_process, seed_everything
from netgain.data.team.running import TeamCode

ColumnType = Literal["number", "category", "date"]


@dataclass(frozen=True)
class TeamSplit:
    name: str
    frame: pd.DataFrame  # the training rows, then the test rows, with their own dtypes; the target is last
    parts: pd.Series  # "train" or "test"
    labels: tuple[str | int, ...] | None  # their own names for the features; None if they came as arrays
    inputs: tuple[str, ...]  # the data files that the function read, from the study's folder

    def column_types(self, *, for_transformer: bool) -> dict[str, ColumnType]:
        """A declared category stays one. So does text that their transformer may want to take apart itself."""
        types: dict[str, ColumnType] = {}
        for name, dtype in self.frame.dtypes.iloc[:-1].items():
            is_text = dtype.kind not in "iufmM" or isinstance(dtype, pd.DatetimeTZDtype)
            if isinstance(dtype, pd.CategoricalDtype) or (for_transformer and is_text):
                types[str(name)] = "category"
            elif dtype.kind in "iufm":
                types[str(name)] = "number"
        return types


def call_split(root: Path, reference: str, target: str) -> TeamSplit:
    return in_team_process(_call_split, root.resolve(), reference, target)


def returned_digest(root: Path, reference: str) -> str:
    """Of all that the function returns now. Nothing less shows a change in a database, a URL or the environment."""
    return in_team_process(_returned_digest, root.resolve(), reference)


def _returned_digest(root: Path, reference: str) -> str:
    code = TeamCode(root, "split.function", reference)
    seed_everything()
    with redirect_stdout(io.StringIO()):
        frames = _four_frames(code.call(), code.label)
    parts = []
    for frame in frames:
        parts.append(pd.util.hash_pandas_object(frame.index).to_numpy().tobytes().hex())
        for name, values in frame.items():
            levels = [values.cat.categories.tolist(), values.cat.ordered] if values.dtype == "category" else []
            hashes = pd.util.hash_pandas_object(values.map(repr) if values.dtype == object else values, index=False)
            parts.append(text_digest(f"{name} {values.dtype} {levels} {hashes.to_numpy().tobytes().hex()}"))
    return text_digest(" ".join(parts))


def _call_split(root: Path, reference: str, target: str) -> TeamSplit:
    code = TeamCode(root, "split.function", reference)
    seed_everything()
    with files_read() as files:
        returned = code.call()
    x_train, x_test, y_train, y_test = _four_frames(returned, code.label)
    labels = tuple(label if isinstance(label, int) else str(label) for label in x_train.columns.tolist())
    is_frame = isinstance(returned[0], pd.DataFrame)
    names = [str(label).strip() if is_frame else f"x{label}" for label in labels]
    if target in names:
        raise UserError(
            f"{code.label} returns the target, {target}, among the features. Take it out of X_train and X_test, or "
            "set data.target to the name of what y_train holds."
        )

    frame = pd.concat([x_train, x_test[x_train.columns]], ignore_index=True).set_axis(names, axis="columns")
    for name, dtype in zip(names, x_train.dtypes, strict=True):
        if isinstance(dtype, pd.CategoricalDtype) and frame[name].dtype != dtype:  # the two sides' levels differ
            frame[name] = frame[name].astype("category")
        if isinstance(dtype, pd.CategoricalDtype) and isinstance(dtype.categories, pd.IntervalIndex):
            frame[name] = frame[name].cat.rename_categories(str)  # beside a gap, pandas spells (0, 9] as (0.0, 9.0]
    frame[target] = pd.concat([y_train.iloc[:, 0], y_test.iloc[:, 0]], ignore_index=True)
    frame.index = _row_numbers(x_train.index.append(x_test.index))
    parts = pd.Series(["train"] * len(x_train) + ["test"] * len(x_test), index=frame.index)
    for name, values in frame.loc[:, [dtype in ("object", "category") for dtype in frame.dtypes]].items():
        if any(type(value).__module__ not in sys.modules for value in values.astype(object)):
            frame[name] = values.map(str, na_action="ignore")  # a class of their own cannot leave this process
    return TeamSplit(code.path.name, frame, parts, labels if is_frame else None, relative_names(files, root))


def _four_frames(returned: Any, label: str) -> list[pd.DataFrame]:
    expected = f"{label} must return X_train, X_test, y_train, y_test, in that order"
    if not isinstance(returned, tuple | list) or len(returned) != 4:
        found = counted(len(returned), "value") if isinstance(returned, tuple | list) else type(returned).__name__
        raise UserError(f"{expected}, but returns {found}. Add a function that does, and name that one.")
    try:
        frames = [pd.DataFrame(item.toarray() if hasattr(item, "toarray") else item) for item in returned]
    except (ValueError, TypeError):
        raise UserError(f"{expected}, as frames or arrays of at most two dimensions.") from None
    x_train, x_test, y_train, y_test = frames
    if y_train.shape != (len(x_train), 1) or y_test.shape != (len(x_test), 1):
        raise UserError(f"{expected}, but their shapes are {', '.join(str(frame.shape) for frame in frames)}.")
    if x_train.columns.has_duplicates:
        raise UserError(f"{label} returns two columns named {x_train.columns[x_train.columns.duplicated()][0]}.")
    if len(different := x_train.columns.symmetric_difference(x_test.columns, sort=False)):
        raise UserError(f"{label} must return the same columns in X_train and X_test, but only one has {different[0]}.")
    return frames


def _row_numbers(index: pd.Index) -> pd.Index:
    """Their index, if it still numbers the rows. After `reset_index` it does not, and the rows are counted as given."""
    numbers_the_rows = index.dtype.kind in "iu" and index.is_unique and (index >= 0).all()
    return pd.Index(index.to_numpy(np.int64)) if numbers_the_rows else pd.RangeIndex(len(index))
