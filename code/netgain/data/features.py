"""From source columns to the matrices that models learn from. Everything is fitted on the training rows alone."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from netgain.config.network import FeaturesConfig
from netgain.data.encodings import (
    CALENDAR_PARTS,
    Block,
    Missing,
    OneHot,
    Piecewise,
    Scaled,
    Source,
    TargetMean,
    Unchanged,
)
from netgain.data.parts import Part, load_part
from netgain.errors import UserError
from netgain.files import atomic, write_text
from netgain.record import Record
from netgain.results.pipeline import EncodingSummary
from netgain.task import Task

PLAIN = "plain"
MAX_WIDTH = 20_000
MAX_CELLS = 400_000_000  # training rows × width: 1.6 GB as float32
MAX_LEVELS = 64  # one-hot inputs for one column
ONE_HOT_BUDGET = 8_000  # inputs, shared by all categories
BIN_BUDGET = 1_000  # inputs, shared by all numbers
MAX_REPEATED_VALUES = 200  # a number with more distinct values gets no target encoding
MAX_TARGET_CLASSES = 8  # only the commonest classes get a target encoding
FOLDS = 5
CHUNK_CELLS = 4_000_000  # bounds the temporary arrays


@dataclass(frozen=True)
class Recipe:
    description: str  # completes "Each numeric column becomes ..."
    minmax: bool = False
    bins: int = 0  # at most
    target_means: bool = False


RECIPES = {
    PLAIN: Recipe("a z-score"),
    "piecewise": Recipe(
        "a z-score, a piecewise-linear code of at most {bins} bins and, if its values repeat, their cross-fitted "
        "mean target",
        bins=8,
        target_means=True,
    ),
    "fine": Recipe("a z-score and a piecewise-linear code of at most {bins} bins", bins=40),
    "minmax": Recipe("a score from 0 at its lowest value to 1 at its highest", minmax=True),
}


class Encoding(Record):
    summary: EncodingSummary
    blocks: tuple[Block, ...]

    def spans(self) -> Iterator[tuple[Block, slice]]:
        """Each block, with the inputs that it fills."""
        start = 0
        for block in self.blocks:
            yield block, slice(start, start + block.width)
            start += block.width

    @property
    def one_hot(self) -> tuple[slice, ...]:
        return tuple(span for block, span in self.spans() if isinstance(block, OneHot))

    def fits(self, rows: int) -> bool:
        return self.summary.width <= MAX_WIDTH and self.summary.width * rows <= MAX_CELLS

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        matrix = np.empty((len(frame), self.summary.width), np.float32)
        for block, span in self.spans():
            rows = CHUNK_CELLS // block.width
            for start in range(0, len(frame), rows):
                chunk = frame if rows >= len(frame) else frame.iloc[start : start + rows]
                matrix[start : start + rows, span] = block.encode(chunk)
        return matrix


class StoredFeatures(Record):
    format: Literal[1] = 1
    task: Task
    seed: int
    uses_transformer: bool
    encodings: dict[str, Encoding]  # the plain one first


@dataclass(frozen=True)
class Encoded:
    x_train: np.ndarray  # (rows, width) float32; its target encodings are cross-fitted
    y_train: np.ndarray
    x_validation: np.ndarray
    y_validation: np.ndarray
    one_hot: tuple[slice, ...] = ()  # the inputs of each one-hot block


@dataclass(frozen=True)
class Features:
    stored: StoredFeatures
    transformer: Any = None  # the team's own, fitted; every encoding then starts from its output
    transformed_train: pd.DataFrame | None = None  # from its `fit_transform`, which may cross-fit

    @property
    def summaries(self) -> tuple[EncodingSummary, ...]:
        return tuple(encoding.summary for encoding in self.stored.encodings.values())

    def transform(self, frame: pd.DataFrame, encoding: str) -> np.ndarray:
        """Encode new rows as (rows, width) float32. A row's inputs do not depend on the other rows."""
        if self.stored.uses_transformer:
            if self.transformer is None:
                raise UserError("These features were fitted with `features.transformer`. Put that key back.")
            frame = _output_frame(self.transformer.transform(frame))
        return self.stored.encodings[encoding].encode(frame)

    def transform_training(self, train: Part, encoding: str) -> np.ndarray:
        """Encode the very rows that the features were fitted on, with their target encodings cross-fitted."""
        fitted, task = self.stored.encodings[encoding], self.stored.task
        frame = train.features if self.transformed_train is None else self.transformed_train
        matrix = fitted.encode(frame)
        targets, folds = _target_columns(train.target, task), _folds(train, self.stored.seed)
        for block, span in fitted.spans():
            if isinstance(block, TargetMean):
                matrix[:, span] = block.cross_fit(frame, targets, folds, logit=task.is_classification)
        return matrix

    def encode(self, train: Part, validation: Part, encoding: str) -> Encoded:
        x_train, x_validation = self.transform_training(train, encoding), self.transform(validation.features, encoding)
        return Encoded(x_train, train.target, x_validation, validation.target, self.stored.encodings[encoding].one_hot)


def fit_features(train: Part, task: Task, config: FeaturesConfig, *, seed: int, transformer: Any = None) -> Features:
    """Fit the plain encoding, and each further one that adds something and stays within the limits."""
    fill, transformed = config.missing == "fill", None
    if transformer is None:
        plain = _fit_encoding(PLAIN, train, task, fill=fill)
    else:
        transformed = _output_frame(transformer.fit_transform(train.features, train.target))
        train = replace(train, features=transformed)
        blocks = tuple(Unchanged(source=source) for source in _sources(transformed))
        summary = EncodingSummary(name=PLAIN, width=len(blocks), description="what the team's transformer makes of it")
        plain = Encoding(summary=summary, blocks=blocks)
    if not plain.blocks:
        raise UserError("No column has a value in the training rows. Check `data.drop` and `data.missing`.")
    if not plain.fits(len(train)):
        raise UserError(
            f"An encoded table may have at most {MAX_WIDTH:,} inputs and {MAX_CELLS:,} cells, but this one has "
            f"{plain.summary.width:,} inputs for {len(train):,} training rows. "
            "Leave columns out with `data.drop`, or use fewer rows."
        )

    encodings = {PLAIN: plain}
    for name in config.encodings:
        if name not in encodings:
            encoding = _fit_encoding(name, train, task, fill=fill)
            if encoding.fits(len(train)) and all(encoding.blocks != other.blocks for other in encodings.values()):
                encodings[name] = encoding
    stored = StoredFeatures(task=task, seed=seed, uses_transformer=transformer is not None, encodings=encodings)
    return Features(stored, transformer, transformed)


def _output_frame(output: np.ndarray) -> pd.DataFrame:
    if missing := int(np.isnan(output).sum()):
        raise UserError(
            f"features.transformer must leave no value missing, but leaves {missing:,}. Add a SimpleImputer to it."
        )
    return pd.DataFrame(output, columns=[str(position) for position in range(output.shape[1])], copy=False)


def _fit_encoding(name: str, train: Part, task: Task, *, fill: bool) -> Encoding:
    recipe, frame = RECIPES[name], train.features
    categories = [column for column, dtype in frame.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]
    max_levels = min(MAX_LEVELS, max(2, ONE_HOT_BUDGET // max(1, len(categories))))
    bins = min(recipe.bins, BIN_BUDGET // max(1, frame.shape[1] - len(categories)))
    targets = _target_columns(train.target, task)

    blocks: list[Block] = []
    for source in _sources(frame):
        repeated: tuple[str | float | None, ...] = ()
        if source.column in categories:
            levels = _levels(frame[source.column], with_missing=not fill)
            if levels:
                blocks.append(OneHot(source=source, levels=levels[:max_levels], fill=fill))
            if len(levels) > max_levels:  # the levels that one-hot has no room for still tell something
                repeated = levels
        else:
            values = source.numbers(frame)
            values = values[~np.isnan(values)]
            distinct = np.unique(values)
            if len(distinct) == 0 or (len(distinct) == 1 and source.part not in (None, "time")):
                continue
            blocks.append(Scaled.fit(source, values, minmax=recipe.minmax))
            if len(values) < len(frame) and not fill and source.part in (None, "time"):
                blocks.append(Missing(source=source))
            if bins >= 4 and len(distinct) > 2:
                blocks.append(Piecewise.fit(source, values, bins=bins))
                if bins < len(distinct) <= min(MAX_REPEATED_VALUES, len(values) // 10):
                    repeated = tuple(distinct.tolist())
        if repeated and recipe.target_means:
            blocks.append(TargetMean.fit(source, repeated, frame, targets, logit=task.is_classification))

    description = recipe.description.format(bins=bins) if bins >= 4 or not recipe.bins else RECIPES[PLAIN].description
    summary = EncodingSummary(name=name, width=sum(block.width for block in blocks), description=description)
    return Encoding(summary=summary, blocks=tuple(blocks))


def _sources(frame: pd.DataFrame) -> Iterator[Source]:
    for column, dtype in frame.dtypes.items():
        parts = CALENDAR_PARTS if pd.api.types.is_datetime64_any_dtype(dtype) else (None,)
        yield from (Source(column=column, part=part) for part in parts)


def _levels(series: pd.Series, *, with_missing: bool) -> tuple[str | None, ...]:
    """The levels that occur, commonest first and then by name."""
    counts = series.value_counts(dropna=not with_missing)
    pairs = [(None if pd.isna(level) else str(level), count) for level, count in counts.to_dict().items() if count]
    return tuple(level for level, _ in sorted(pairs, key=lambda pair: (-pair[1], pair[0] or "")))


def _target_columns(y: np.ndarray, task: Task) -> np.ndarray:
    """(rows, columns): what a target encoding averages."""
    if task.kind == "regression":  # ranks, so that no outlier owns a mean; scaled to a standard deviation near 1
        return (pd.Series(y).rank(pct=True).to_numpy()[:, None] - 0.5) * 12**0.5
    classes = [1] if task.kind == "binary" else np.argsort(-np.bincount(y), kind="stable")[:MAX_TARGET_CLASSES]
    return (y[:, None] == classes).astype(np.float64)


def _folds(train: Part, seed: int) -> np.ndarray:
    """(rows,) each row's fold. The rows of a group share one, as new rows come from new groups."""
    units = np.arange(len(train)) if train.groups is None else np.unique(train.groups, return_inverse=True)[1]
    return np.random.default_rng(seed).permutation(units.max() + 1)[units] % FOLDS


def sample_training_rows(data: Mapping[str, Encoded], rows: int, rng: np.random.Generator) -> dict[str, Encoded]:
    """The same random rows of every encoding. The validation rows stay whole, so that all scores compare."""
    total = len(next(iter(data.values())).y_train)
    if total <= rows:
        return dict(data)
    kept = np.sort(rng.choice(total, rows, replace=False))
    return {name: replace(d, x_train=d.x_train[kept], y_train=d.y_train[kept]) for name, d in data.items()}


def save_features(features: Features, train: Part, validation: Part, folder: Path) -> None:
    write_text(folder / "features.json", features.stored.model_dump_json())
    _save_array(folder, "y_train", train.target)
    _save_array(folder, "y_validation", validation.target)
    for name in features.stored.encodings:
        _save_array(folder, f"{name}_train", features.transform_training(train, name))
        _save_array(folder, f"{name}_validation", features.transform(validation.features, name))


def load_features(folder: Path, transformer: Any = None) -> Features:
    """No fitted object is stored, so the team's unfitted `transformer` is fitted again on the folder's rows."""
    stored = StoredFeatures.model_validate_json((folder / "features.json").read_bytes())
    if transformer is None:
        return Features(stored)
    train = load_part(folder, "train")
    return Features(stored, transformer, _output_frame(transformer.fit_transform(train.features, train.target)))


def load_encoded(folder: Path, encoding: str) -> Encoded:
    """The matrices are memory-mapped, so that the workers of one machine share them."""
    return Encoded(
        x_train=np.load(_array_path(folder, f"{encoding}_train"), mmap_mode="r"),
        y_train=np.load(_array_path(folder, "y_train")),
        x_validation=np.load(_array_path(folder, f"{encoding}_validation"), mmap_mode="r"),
        y_validation=np.load(_array_path(folder, "y_validation")),
        one_hot=load_features(folder).stored.encodings[encoding].one_hot,
    )


def _array_path(folder: Path, name: str) -> Path:
    return folder / "encoded" / f"{name}.npy"


def _save_array(folder: Path, name: str, array: np.ndarray) -> None:
    with atomic(_array_path(folder, name)) as path:
        np.save(path, array)
