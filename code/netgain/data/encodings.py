"""The ways in which one column becomes a block of inputs. A block holds what it learned from the training rows."""

import base64
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field

from netgain.base.record import Record
from netgain.data.columns.free_text import word_counts
from netgain.data.words import Vocabulary, predict_out_of_fold, ridge_weights

CalendarPart = Literal["time", "month", "day", "day_of_week", "hour"]
CALENDAR_PARTS: tuple[CalendarPart, ...] = ("time", "month", "day", "day_of_week", "hour")
LARGEST_NUMBER = 1e150  # its square still fits a float64
LARGEST_INPUT = 1e15  # its square still fits a float32
FENCE = 10  # values are held within this many widths of the range that holds 98% of the training values
ABSURD = 10_000  # such widths away, a value is taken for a mistake even where outliers are kept
PRIOR_ROWS = 20  # a value's mean target is pulled to the overall mean as if by this many further rows
MAX_COMPONENTS = 32  # of a text
ROWS_PER_COMPONENT = 50


class Source(Record):
    """A source column, or one calendar feature of a date column."""

    column: str
    part: CalendarPart | None = None

    def numbers(self, frame: pd.DataFrame) -> np.ndarray:
        """(rows,) float64, with NaN for whatever is missing or infinite. A text's number is its count of words."""
        series = frame[self.column]
        if pd.api.types.is_string_dtype(series.dtype):
            series = word_counts(series)
        elif self.part == "time":
            series = (series - pd.Timestamp(0, tz=series.dt.tz).as_unit("s")) / np.timedelta64(1, "D")
        elif self.part == "hour":
            series = series.dt.hour + series.dt.minute / 60
        elif self.part is not None:
            series = getattr(series.dt, self.part)
        values = series.to_numpy(np.float64, na_value=np.nan)
        return np.where(np.isfinite(values), values, np.nan).clip(-LARGEST_NUMBER, LARGEST_NUMBER)

    def positions(self, frame: pd.DataFrame, known: tuple[str | float | None, ...]) -> np.ndarray:
        """(rows,) each value's position in `known`, or -1. There, None stands for a missing level."""
        if all(isinstance(value, float) for value in known):
            return pd.Index(known, dtype=np.float64).get_indexer(self.numbers(frame))
        series = frame[self.column].astype("category")
        position = {level: index for index, level in enumerate(known)}
        # A missing value has the code -1, so it takes the last entry.
        levels = [*series.cat.categories.astype(str).tolist(), None]
        return np.array([position.get(level, -1) for level in levels])[series.cat.codes.to_numpy()]


class Scaled(Record):
    """A z-score or a min-max score. A missing value counts as the mean."""

    kind: Literal["scaled"] = "scaled"
    source: Source
    low: float
    high: float
    mean: float
    origin: float
    unit: float

    @classmethod
    def fit(cls, source: Source, values: np.ndarray, *, minmax: bool, keep_outliers: bool) -> Self:
        # Without the fences, one absurd value would squeeze all the others into the same score.
        low, high = np.quantile(values, 0.01, method="higher"), np.quantile(values, 0.99, method="lower")
        if high <= low:
            low, high = values.min(), values.max()
        if keep_outliers:  # a linear model needs them as they are, if the target follows them
            believable = values[np.abs(values - low) <= ABSURD * (high - low)]
            low, high = believable.min(), believable.max()
        low, high = low - FENCE * (high - low), high + FENCE * (high - low)
        values = values.clip(low, high)
        origin, unit = (values.min(), np.ptp(values)) if minmax else (values.mean(), values.std())
        return cls(source=source, low=low, high=high, mean=values.mean(), origin=origin, unit=unit or 1)

    @property
    def width(self) -> int:
        return 1

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        values = np.nan_to_num(self.source.numbers(frame), nan=self.mean).clip(self.low, self.high)
        return ((values - self.origin) / self.unit)[:, None]


class Unchanged(Record):
    """One column of the output of the team's transformer."""

    kind: Literal["unchanged"] = "unchanged"
    source: Source

    @property
    def width(self) -> int:
        return 1

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        return frame[self.source.column].to_numpy().clip(-LARGEST_INPUT, LARGEST_INPUT)[:, None]


class Missing(Record):
    """1 where a number or date is missing."""

    kind: Literal["missing"] = "missing"
    source: Source

    @property
    def width(self) -> int:
        return 1

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        return np.isnan(self.source.numbers(frame))[:, None]


class OneHot(Record):
    """One input for each common level. A rare or unseen level is all zeros."""

    kind: Literal["one_hot"] = "one_hot"
    source: Source
    levels: tuple[str | None, ...]  # commonest first
    fill: bool  # a missing value counts as the commonest level

    @property
    def width(self) -> int:
        return len(self.levels)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        positions = self.source.positions(frame, self.levels)
        if self.fill:
            positions = np.where(frame[self.source.column].isna(), 0, positions)
        return positions[:, None] == np.arange(self.width)


class Piecewise(Record):
    """For each bin, how much of it lies below the value (Gorishniy et al., 2022), less the training mean of that."""

    kind: Literal["piecewise"] = "piecewise"
    source: Source
    edges: tuple[float, ...]
    means: tuple[float, ...]
    median: float  # stands in for a missing value

    @classmethod
    def fit(cls, source: Source, values: np.ndarray, *, bins: int) -> Self:
        # Plain quantiles waste their edges on a column that is mostly one value. So each distinct value weighs
        # half by its rows and half like any other.
        distinct, counts = np.unique(values, return_counts=True)
        weights = counts / len(values) + 1 / len(distinct)
        edges = np.unique(np.quantile(distinct, np.linspace(0, 1, bins + 1), weights=weights, method="inverted_cdf"))
        means = [_share_below(values, edges[index : index + 2]).mean() for index in range(len(edges) - 1)]
        return cls(source=source, edges=tuple(edges), means=tuple(means), median=np.median(values))

    @property
    def width(self) -> int:
        return len(self.means)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        values = np.nan_to_num(self.source.numbers(frame), nan=self.median)
        return _share_below(values, np.array(self.edges)) - self.means


def _share_below(values: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return (values[:, None].clip(edges[:-1], edges[1:]) - edges[:-1]) / np.diff(edges)


class TargetMean(Record):
    """How far the mean target of the training rows with this value lies from the overall mean. 0 if it is unseen."""

    kind: Literal["target_mean"] = "target_mean"
    source: Source
    values: tuple[str | float | None, ...]
    effects: tuple[tuple[float, ...], ...]  # [target column][value]

    @classmethod
    def fit(
        cls,
        source: Source,
        values: tuple[str | float | None, ...],
        frame: pd.DataFrame,
        targets: np.ndarray,
        *,
        logit: bool,
    ) -> Self:
        effects = _effects(source.positions(frame, values), len(values), targets, logit)
        return cls(source=source, values=values, effects=effects[:-1].T.tolist())

    @property
    def width(self) -> int:
        return len(self.effects)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        effects = np.vstack([np.transpose(self.effects), np.zeros(self.width)])
        return effects[self.source.positions(frame, self.values)]

    def cross_fit(self, frame: pd.DataFrame, targets: np.ndarray, folds: np.ndarray, *, logit: bool) -> np.ndarray:
        """Encode each training row from the other folds alone, so that no input holds its own row's target."""
        positions = self.source.positions(frame, self.values)
        inputs = np.zeros((len(frame), self.width))
        for fold in np.unique(folds):
            inside = folds == fold
            if not inside.all():
                effects = _effects(positions[~inside], len(self.values), targets[~inside], logit)
                inputs[inside] = effects[positions[inside]]
        return inputs


def _effects(positions: np.ndarray, count: int, targets: np.ndarray, logit: bool) -> np.ndarray:
    """(count + 1, target columns). The last row is zeros, for position -1."""
    known = positions >= 0
    rows = np.bincount(positions[known], minlength=count + 1)[:, None]
    sums = np.column_stack([np.bincount(positions[known], column[known], count + 1) for column in targets.T])
    overall = targets.mean(axis=0)
    means = (sums + PRIOR_ROWS * overall) / (rows + PRIOR_ROWS)
    return _logit(means) - _logit(overall) if logit else means - overall


def _logit(shares: np.ndarray) -> np.ndarray:
    shares = shares.clip(1e-4, 1 - 1e-4)
    return np.log(shares / (1 - shares))


class Words(Record):
    """The main directions in which the texts differ (SVD), and then the target that their terms predict (ridge).

    Both are linear in the TF-IDF, so one matrix of weights holds them.
    """

    kind: Literal["words"] = "words"
    source: Source
    vocabulary: Vocabulary
    weights: str  # (terms, width) float16 in base64, a quarter of the size of a list of numbers
    means: tuple[float, ...]

    @classmethod
    def fit(cls, texts: pd.Series, vocabulary: Vocabulary, targets: np.ndarray, *, seed: int) -> Self:
        from sklearn.utils.extmath import randomized_svd

        x = vocabulary.tf_idf(texts)
        n_components = min(MAX_COMPONENTS, 1 + len(texts) // ROWS_PER_COMPONENT)
        components = randomized_svd(x, n_components, random_state=seed)[2].T
        components /= max((x @ components).std(axis=0).max(), 0.01)  # the widest then spreads like a z-score
        weights = np.hstack([components, ridge_weights(x, _standardized(targets))]).astype("<f2")
        means = (x @ weights.astype(np.float64)).mean(axis=0)
        stored = base64.b64encode(weights.tobytes()).decode()
        return cls(source=Source(column=texts.name), vocabulary=vocabulary, weights=stored, means=means.tolist())

    @property
    def width(self) -> int:
        return len(self.means)

    def encode(self, frame: pd.DataFrame) -> np.ndarray:
        weights = np.frombuffer(base64.b64decode(self.weights), "<f2").reshape(-1, self.width)
        return self.vocabulary.tf_idf(frame[self.source.column]) @ weights.astype(np.float64) - self.means

    def cross_fit(self, frame: pd.DataFrame, targets: np.ndarray, folds: np.ndarray) -> np.ndarray:
        """The last inputs of the training rows, such that none holds its own row's target."""
        return predict_out_of_fold(frame[self.source.column], self.vocabulary, _standardized(targets), folds)


def _standardized(targets: np.ndarray) -> np.ndarray:
    return targets / np.maximum(targets.std(axis=0), 0.01)


Block = Annotated[Scaled | Unchanged | Missing | OneHot | Piecewise | TargetMean | Words, Field(discriminator="kind")]
