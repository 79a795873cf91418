"""From source columns to the matrices that models learn from. Everything is fitted on the training rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.fact import Fact
from netgain.base.record import Record
from netgain.base.task import Task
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
    Words,
)
from netgain.data.parts import Part
from netgain.data.strength import column_strength
from netgain.data.team.signature import EncodedColumns, FirstFit, Signature
from netgain.data.words import MAX_TERMS, Vocabulary
from netgain.results.pipeline import EncodingSummary

PLAIN = "plain"
MAX_WIDTH = 20_000
MAX_CELLS = 400_000_000  # training rows × width: 1.6 GB as float32
MAX_LEVELS = 64  # one-hot inputs for one column
ONE_HOT_BUDGET = 8_000  # inputs, shared by all categories
MIN_BINS = 4  # with room for fewer, an encoding that has bins keeps only the strongest numbers
BIN_BUDGET = 1_000  # inputs, shared by all numbers
TERM_BUDGET = 15_000  # words and word pairs, shared by all texts
MAX_REPEATED_VALUES = 200  # a number with more distinct values gets no target encoding
MAX_TARGET_CLASSES = 8  # only the commonest classes get a target encoding
FOLDS = 5
CHUNK_CELLS = 4_000_000  # bounds the temporary arrays


@dataclass(frozen=True)
class Recipe:
    minmax: bool = False
    keeps_outliers: bool = False
    bins: int = 0  # at most
    target_means: bool = False

    def description(self, bins: int) -> Fact:
        """Of what each numeric column becomes, given the bins that the table has room for."""
        if not bins:
            return Fact.of("min_max") if self.minmax else Fact.of("z_score")
        return Fact.of("piecewise_and_means", bins=bins) if self.target_means else Fact.of("piecewise", bins=bins)


RECIPES = {
    PLAIN: Recipe(keeps_outliers=True),
    "piecewise": Recipe(bins=8, target_means=True),
    "fine": Recipe(bins=40),
    "minmax": Recipe(minmax=True),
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

    @property
    def piecewise(self) -> tuple[slice, ...]:
        return tuple(span for block, span in self.spans() if isinstance(block, Piecewise))

    def repeats(self, other: "Encoding") -> bool:
        """Whether both make the same of the training rows. They may still hold new rows within other limits."""
        ours, theirs = ([block.model_dump(exclude={"low", "high"}) for block in e.blocks] for e in (self, other))
        return ours == theirs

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
    signature: Signature | None = None  # of the fit of the team's transformer

    @property
    def first_fit(self) -> FirstFit:
        """What a refit of the team's transformer is checked against."""
        blocks = [block for encoding in self.encodings.values() for block in encoding.blocks]
        return self.signature or EncodedColumns(self.encodings[PLAIN].summary.width, blocks)


@dataclass(frozen=True)
class Encoded:
    x_train: np.ndarray  # (rows, width) float32; its target encodings are cross-fitted
    y_train: np.ndarray
    x_validation: np.ndarray
    y_validation: np.ndarray
    one_hot: tuple[slice, ...] = ()  # the inputs of each one-hot block
    piecewise: tuple[slice, ...] = ()  # and of each piecewise-linear code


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
        targets, folds = target_columns(train.target, task), inner_folds(train, self.stored.seed)
        for block, span in fitted.spans():
            if isinstance(block, TargetMean):
                matrix[:, span] = block.cross_fit(frame, targets, folds, logit=task.is_classification)
            elif isinstance(block, Words):
                matrix[:, span.stop - targets.shape[1] : span.stop] = block.cross_fit(frame, targets, folds)
        return matrix

    def encode(self, train: Part, validation: Part, encoding: str) -> Encoded:
        x_train, x_validation = self.transform_training(train, encoding), self.transform(validation.features, encoding)
        fitted = self.stored.encodings[encoding]
        return Encoded(x_train, train.target, x_validation, validation.target, fitted.one_hot, fitted.piecewise)


def fit_features(
    train: Part,
    task: Task,
    config: FeaturesConfig,
    *,
    seed: int,
    transformer: Any = None,
    names: Sequence[str] | None = None,
) -> Features:
    """Fit the plain encoding, and each further one that adds something and stays within the limits; or just `names`."""
    fill, transformed = config.missing == "fill", None
    words = [] if transformer is not None else _fit_words(train, task, seed)
    if transformer is None:
        plain = _fit_encoding(PLAIN, train, task, words, fill=fill)
    else:
        transformed = _output_frame(transformer.fit_transform(train.features, train.target))
        train = replace(train, features=transformed)
        blocks = tuple(Unchanged(source=source) for source in _sources(transformed))
        summary = EncodingSummary(name=PLAIN, width=len(blocks), description=Fact.of("transformed"))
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
    for name in names or config.encodings:
        if name not in encodings:
            encoding = _fit_encoding(name, train, task, words, fill=fill)
            if names or (encoding.fits(len(train)) and not any(map(encoding.repeats, encodings.values()))):
                encodings[name] = encoding
    signature = getattr(transformer, "signature", None)
    stored = StoredFeatures(
        task=task, seed=seed, uses_transformer=transformer is not None, encodings=encodings, signature=signature
    )
    return Features(stored, transformer, transformed)


def refit_features(stored: StoredFeatures, train: Part, transformer: Any) -> Features:
    """With the team's transformer fitted again on the same rows, and checked against its first fit."""
    output = transformer.fit_transform(train.features, train.target, stored.first_fit)
    return Features(stored, transformer, _output_frame(output))


def _output_frame(output: np.ndarray) -> pd.DataFrame:
    if missing := int(np.isnan(output).sum()):
        raise UserError(
            f"features.transformer must leave no value missing, but leaves {missing:,}. Add a SimpleImputer to it."
        )
    return pd.DataFrame(output, columns=[str(position) for position in range(output.shape[1])], copy=False)


def _fit_words(train: Part, task: Task, seed: int) -> list[Words]:
    """A block for each text that has common terms. Every encoding gets the same."""
    texts = [column for _, column in train.features.items() if pd.api.types.is_string_dtype(column.dtype)]
    vocabularies = [Vocabulary.fit(column, min(MAX_TERMS, TERM_BUDGET // len(texts))) for column in texts]
    return [
        Words.fit(column, vocabulary, target_columns(train.target, task), seed=seed)
        for column, vocabulary in zip(texts, vocabularies, strict=True)
        if vocabulary.terms
    ]


def _fit_encoding(name: str, train: Part, task: Task, words: Sequence[Words], *, fill: bool) -> Encoding:
    recipe, frame = RECIPES[name], train.features
    categories = [column for column, dtype in frame.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)]
    max_levels = min(MAX_LEVELS, max(2, ONE_HOT_BUDGET // max(1, len(categories))))
    targets = target_columns(train.target, task)
    sources, bins, description = _share_bins(recipe, train, task, categories)

    blocks: list[Block] = []
    for source in sources:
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
            blocks.append(Scaled.fit(source, values, minmax=recipe.minmax, keep_outliers=recipe.keeps_outliers))
            if len(values) < len(frame) and not fill and source.part in (None, "time"):
                blocks.append(Missing(source=source))
            if bins and len(distinct) > 2:
                blocks.append(Piecewise.fit(source, values, bins=bins))
                if bins < len(distinct) <= min(MAX_REPEATED_VALUES, len(values) // 10):
                    repeated = tuple(distinct.tolist())
        if repeated and recipe.target_means:
            blocks.append(TargetMean.fit(source, repeated, frame, targets, logit=task.is_classification))
    blocks += words

    summary = EncodingSummary(name=name, width=sum(block.width for block in blocks), description=description)
    return Encoding(summary=summary, blocks=tuple(blocks))


def _sources(frame: pd.DataFrame) -> list[Source]:
    return [
        Source(column=column, part=part)
        for column, dtype in frame.dtypes.items()
        for part in (CALENDAR_PARTS if pd.api.types.is_datetime64_any_dtype(dtype) else (None,))
    ]


def _share_bins(recipe: Recipe, train: Part, task: Task, categories: list[str]) -> tuple[list[Source], int, Fact]:
    """The sources to encode, the bins that each number gets, and the description of that."""
    frame, sources = train.features, _sources(train.features)
    if not recipe.bins:
        return sources, 0, recipe.description(0)
    # A column of two values, such as a dummy variable, needs no bins.
    numbers = {name for name, column in frame.drop(columns=categories).items() if column.nunique() > 2}
    bins = min(recipe.bins, BIN_BUDGET // max(1, len(numbers)))
    if bins >= MIN_BINS:
        return sources, bins, recipe.description(bins)

    strengths = {
        one: column_strength(one.numbers(frame), train.target, task) for one in sources if one.column in numbers
    }
    kept = BIN_BUDGET // recipe.bins
    weak = set(sorted(strengths, key=lambda source: -strengths[source])[kept:])
    description = Fact.of("strongest_only", kept=kept, each=recipe.description(recipe.bins))
    return [source for source in sources if source not in weak], recipe.bins, description


def _levels(series: pd.Series, *, with_missing: bool) -> tuple[str | None, ...]:
    """The levels that occur, commonest first and then by name."""
    counts = series.value_counts(dropna=not with_missing)
    pairs = [(None if pd.isna(level) else str(level), count) for level, count in counts.to_dict().items() if count]
    return tuple(level for level, _ in sorted(pairs, key=lambda pair: (-pair[1], pair[0] or "")))


def target_columns(y: np.ndarray, task: Task) -> np.ndarray:
    """(rows, columns): what a target encoding averages."""
    if task.kind == "regression":  # ranks, so that no outlier owns a mean; scaled to a standard deviation near 1
        return (pd.Series(y).rank(pct=True).to_numpy()[:, None] - 0.5) * 12**0.5
    classes = [1] if task.kind == "binary" else np.argsort(-np.bincount(y), kind="stable")[:MAX_TARGET_CLASSES]
    return (y[:, None] == classes).astype(np.float64)


def inner_folds(train: Part, seed: int) -> np.ndarray:
    """(rows,) each row's fold. The rows of a group share one, as new rows come from new groups."""
    units = np.arange(len(train)) if train.groups is None else np.unique(train.groups, return_inverse=True)[1]
    return np.random.default_rng(seed).permutation(units.max() + 1)[units] % FOLDS
