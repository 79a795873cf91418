"""The team's own transformer: fitted in the team's process, and checked whenever it is fitted again."""

import warnings
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self, TypeAlias
from uuid import uuid4

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.data.team.columns import COLUMNS_FILE, TeamColumns
from netgain.data.team.columns import describe_columns as describe_columns
from netgain.data.team.data_files import files_read, relative_names
from netgain.data.team.feature_names import FeatureNames, feature_names
from netgain.data.team.process import in_team_process, seed_everything
from netgain.data.team.running import TeamCode
from netgain.data.team.signature import FirstFit, Signature, column_order

PROBE_ROWS = 5_000
MAX_PROBED_COLUMNS = 100
MAX_KEPT = 64  # transformers in the team's process; one that was dropped is fitted again when it is needed

Rows: TypeAlias = pd.DataFrame | np.ndarray


@dataclass
class TeamTransformer:
    """Stands for a transformer that lives in the team's process. `fit_transform` replaces the fit that it holds."""

    code: TeamCode
    columns: TeamColumns
    signature: Signature | None = None  # of the fit
    inputs: tuple[str, ...] = ()  # the data files that their code read in `fit`, from the study's folder
    _loading: str = field(default_factory=lambda: uuid4().hex)  # names the unfitted transformer in that process
    _fit: "_Fit | None" = None

    def fit_transform(self, frame: pd.DataFrame, y: np.ndarray, first_fit: FirstFit | None = None) -> np.ndarray:
        """A refit passes its `first_fit`, and then gives that fit's columns in that order, or stops."""
        return self._fit_transform(frame, y, first_fit, watch=False)

    def fit(self, frame: pd.DataFrame, y: np.ndarray) -> Self:
        """The study's first fit, which also finds out what their code reads."""
        self._fit_transform(frame, y, None, watch=True)
        return self

    def transform(self, frame: pd.DataFrame, *, strict: bool = False) -> np.ndarray:
        """With `strict`, a warning from their code counts as an error."""
        assert self._fit is not None
        output = in_team_process(_transform_there, self.code, self._fit.key, self.columns.restore(frame), strict)
        if output is None:  # that process has since been replaced, or has made room for other fits
            self.fit_transform(self._fit.frame, self._fit.y, self.signature)
            return self.transform(frame, strict=strict)
        if output.shape[1] != len(self._fit.order):
            raise UserError(
                f"{self.code.label} makes {output.shape[1]:,} columns of these rows, but made {len(self._fit.order):,} "
                "in its fit. Use a step that learns its columns, such as OneHotEncoder in place of get_dummies."
            )
        return output.take(self._fit.order, axis=1)

    def names(self, frame: pd.DataFrame) -> FeatureNames:
        """What their code calls the outputs that `transform` gives."""
        assert self._fit is not None
        self.transform(frame)  # fits it again if its process has dropped it
        names, order = (
            in_team_process(_names_there, self.code, self._fit.key, self.columns.restore(frame)),
            self._fit.order,
        )
        outputs, branches = (tuple(each[k] for k in order if each) for each in (names.outputs, names.branches))
        return FeatureNames(outputs, names.inputs, branches)

    def uses(self, column: str, frame: pd.DataFrame, *, strict: bool = False) -> bool:
        """Whether the output changes when this column alone is held constant."""
        sample = _sample(frame)
        without = self.transform(sample.drop(columns=column), strict=strict)
        return not np.array_equal(self.transform(sample), without, equal_nan=True)

    def ignored(self, frame: pd.DataFrame) -> list[str]:
        """The columns that do not reach the output. Each costs a transform, so a wide table is not searched."""
        assert self._fit is not None
        if frame.shape[1] > MAX_PROBED_COLUMNS:
            return []
        with suppress(UserError):  # their code may object to a constant
            if names := [name for name in frame.columns if not self.uses(name, frame, strict=True)]:
                # A column may still shape the fit, as in feature selection, or matter in rows outside the sample.
                rest, other = frame.drop(columns=names), replace(self)
                other._fit_transform(rest, self._fit.y, None, strict=True)
                if np.array_equal(other.transform(rest, strict=True), self.transform(frame)):
                    return names
        return []

    def _fit_transform(
        self,
        frame: pd.DataFrame,
        y: np.ndarray,
        first_fit: FirstFit | None,
        *,
        watch: bool = False,
        strict: bool = False,
    ) -> np.ndarray:
        key, rows = uuid4().hex, self.columns.restore(frame)
        self.code, fitted, files = in_team_process(_fit_there, self.code, self._loading, key, rows, y, watch, strict)
        self.inputs += relative_names(files, self.code.folders[0])
        self._fit = _Fit(key, frame, y, np.arange(fitted.shape[1]))
        transformed = self.transform(_sample(frame))
        if first_fit is not None:
            if (order := column_order(first_fit, fitted, transformed)) is None:
                self._fit = None
                raise UserError(
                    f"{self.code.label} gives other columns than in its first fit on the same rows, so the models "
                    "cannot use it. If it depends on the clock, an unseeded generator or a file that has changed, put "
                    "that right. Otherwise install the package versions that it was trained with, or train again: "
                    "`netgain clean`, then `netgain run`."
                )
            self._fit = replace(self._fit, order=order)
            fitted, transformed = fitted.take(order, axis=1), transformed.take(order, axis=1)
        self.signature = Signature.of(fitted, transformed)
        return fitted


@dataclass(frozen=True)
class _Fit:
    key: str  # names the fitted transformer in the team's process
    frame: pd.DataFrame
    y: np.ndarray
    order: np.ndarray  # of its output's columns, to get those of the first fit


def load_transformer(root: Path, reference: str, folder: Path) -> TeamTransformer:
    """The unfitted transformer. `folder` holds what `TeamColumns.save` wrote."""
    columns = TeamColumns.model_validate_json((folder / COLUMNS_FILE).read_bytes())
    return TeamTransformer(TeamCode(root, "features.transformer", reference), columns)


def _sample(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.iloc[:: 1 + len(frame) // PROBE_ROWS]


# The rest runs in the team's process.

_kept: dict[str, Any] = {}  # transformers, unfitted and fitted, the oldest first


def _fit_there(
    code: TeamCode, loading: str, key: str, rows: Rows, y: np.ndarray, watch: bool, strict: bool
) -> tuple[TeamCode, np.ndarray, list[Path]]:
    """`code` comes back, as it has learned which folder their relative paths start from."""
    from sklearn.base import clone  # before files are watched, which slows an import

    with ExitStack() as stack:
        files = stack.enter_context(files_read()) if watch else []
        unfitted = _kept.pop(loading) if loading in _kept else _unfitted(code)
        _kept[loading], _kept[key] = unfitted, code.run(lambda: clone(unfitted))
        output = _output(code, lambda: _kept[key].fit_transform(rows, y), len(rows), strict)
    for oldest in list(_kept)[:-MAX_KEPT]:
        del _kept[oldest]
    return code, output, files


def _transform_there(code: TeamCode, key: str, rows: Rows, strict: bool) -> np.ndarray | None:
    return _output(code, lambda: _kept[key].transform(rows), len(rows), strict) if key in _kept else None


def _names_there(code: TeamCode, key: str, rows: Rows) -> FeatureNames:
    return code.run(lambda: feature_names(_kept[key], _kept[key].transform(rows)))


def _unfitted(code: TeamCode) -> Any:
    seed_everything()
    unfitted = code.call()
    if not all(hasattr(unfitted, method) for method in ("fit_transform", "transform", "get_params")):
        raise UserError(
            f"{code.label} must return one unfitted scikit-learn transformer, such as a ColumnTransformer, but returns "
            f"{type(unfitted).__name__}. Add a function that does, and name that one."
        )
    return unfitted


def _output(code: TeamCode, action: Callable[[], Any], n_rows: int, strict: bool) -> np.ndarray:
    seed_everything()
    with warnings.catch_warnings(action="error") if strict else nullcontext():
        output = code.run(action)
    try:
        matrix = np.asarray(output.toarray() if hasattr(output, "toarray") else output, dtype=np.float64)
    except (ValueError, TypeError) as error:
        raise UserError(f"{code.label} must return numbers only ({error}). Encode or drop that column.") from None
    if matrix.ndim != 2 or len(matrix) != n_rows:
        raise UserError(
            f"{code.label} must return one row for each row, but turns {n_rows:,} rows into shape {matrix.shape}. "
            "Remove rows in split.function instead."
        )
    return matrix
