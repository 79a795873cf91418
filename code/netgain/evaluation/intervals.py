"""How far a score, or a difference between two, would move with other rows and other seeds.

The rows' share of the variance comes from a bootstrap, and each model's seeds' from their spread. Each may rest on few
observations, so each has its own Student's quantile, and the interval takes their mean, weighted by the variances
(Cochran and Cox's rule).
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from netgain.evaluation.weighted import Scorer
from netgain.results.evaluation import Interval

QUICK_RESAMPLES = 200  # enough for a standard error that is right to 5%
MOST_WEIGHTS = 20_000_000  # rows × resamples; past it there are fewer resamples, down to QUICK_RESAMPLES
CHUNK = 2**15  # weights held at a time: few enough to stay in the processor's cache
BLOCKS = 100  # the rows are left out in at most this many blocks


@dataclass(frozen=True)
class Estimate:
    """A model's score, or its lead over another model. One that is fitted once has one seed."""

    mean: float  # over the seeds, on the rows as they are
    by_seed: tuple[np.ndarray, ...]  # each seed's score; a lead has those of both its models
    resampled: np.ndarray  # (resamples,) the seeds' mean; NaN where a resample lacks a class that the metric needs
    left_out: np.ndarray  # (blocks,) the same without each block of rows in turn
    units: int  # independent rows or groups

    def lead_over(self, other: "Estimate", sign: int = 1) -> "Estimate":
        """Both saw the same resamples, so whatever makes rows easy or hard for both cancels. Their seeds do not."""
        return Estimate(
            sign * (self.mean - other.mean),
            (*self.by_seed, *other.by_seed),
            sign * (self.resampled - other.resampled),
            sign * (self.left_out - other.left_out),
            self.units,
        )

    @property
    def seed_std(self) -> float:
        """Of the first model."""
        return standard_deviation(self.by_seed[0])

    @property
    def seed_errors(self) -> list[float]:
        return [standard_deviation(scores) / len(scores) ** 0.5 for scores in self.by_seed]

    @property
    def row_error(self) -> float:
        # A bootstrap of n units finds (n - 1) / n of the variance.
        return standard_deviation(self.resampled) * (self.units / max(self.units - 1, 1)) ** 0.5

    @property
    def row_freedom(self) -> float:
        """How many observations the rows' variance rests on: few, if leaving out one block changes far more than most.

        That happens with a rare class, a large group, an outlier, or two models that differ on a handful of rows.
        """
        values = self.left_out[~np.isnan(self.left_out)]
        if standard_deviation(values) == 0:
            return max(len(values) - 1, 1)
        shares = (values - values.mean()) ** 2 / values.var() / len(values)  # of the variance; they sum to 1
        unevenness = ((shares - shares.mean()) ** 2).sum()
        return 2 / max(unevenness, 2 / (len(values) - 1))

    @property
    def variance(self) -> float:
        return self.row_error**2 + sum(error**2 for error in self.seed_errors)

    def interval(self, level: float = 0.95) -> Interval:
        variances = np.square([self.row_error, *self.seed_errors])
        freedoms = [self.row_freedom, *(max(len(scores) - 1, 1) for scores in self.by_seed)]
        quantiles = [student_quantile(freedom, level) for freedom in freedoms]
        margin = float(np.average(quantiles, weights=variances)) * self.variance**0.5 if self.variance else 0
        return Interval(mean=self.mean, low=self.mean - margin, high=self.mean + margin)


def estimate(
    models: Mapping[str, Sequence[Scorer]], units: np.ndarray, resamples: int, rng: np.random.Generator
) -> dict[str, Estimate]:
    """Score each model's seeds on the same resamples of `units`, which is what `independent_units` returns."""
    n_units = int(units.max()) + 1
    resamples = min(resamples, max(QUICK_RESAMPLES, MOST_WEIGHTS // len(units)))
    scorers = [one for seeds in models.values() for one in seeds]
    values = np.hstack([[one(weights) for one in scorers] for weights in _weights(units, resamples, rng)])
    by_model = np.split(values, np.cumsum([len(seeds) for seeds in models.values()])[:-1])
    return {
        name: Estimate(float(mean[0]), (own[:, 0],), mean[1 : 1 + resamples], mean[1 + resamples :], n_units)
        for name, own, mean in zip(models, by_model, (own.mean(axis=0) for own in by_model), strict=True)
    }


def independent_units(n_rows: int, groups: np.ndarray | None) -> np.ndarray:
    """(rows,) each row's group, numbered from 0. A single group cannot be resampled, so then its rows are."""
    if groups is None or groups.min() == groups.max():
        return np.arange(n_rows)
    return np.unique(groups, return_inverse=True)[1]


def mean_interval(values: np.ndarray, groups: np.ndarray | None, *, share: bool, level: float = 0.95) -> Interval:
    """Of the mean of one number a row: Wilson's interval for a `share` of zeros and ones, or else Student's.

    Rows of one group that resemble each other count as fewer rows.
    """
    units, mean, rows = independent_units(len(values), groups), float(values.mean()), float(len(values))
    n_units, variance = int(units.max()) + 1, standard_deviation(values) ** 2
    if variance > 0:
        of_mean = (np.bincount(units, values - mean) ** 2).sum() / rows**2 * n_units / (n_units - 1)
        rows = variance / max(of_mean, variance / rows)
    quantile = student_quantile(max(n_units - 1, 1), level)
    if not share:
        margin = quantile * (variance / rows) ** 0.5
        return Interval(mean=mean, low=mean - margin, high=mean + margin)
    pull = quantile**2 / rows
    centre, margin = (mean + pull / 2) / (1 + pull), (pull * mean * (1 - mean) + pull**2 / 4) ** 0.5 / (1 + pull)
    return clipped(Interval(mean=mean, low=centre - margin, high=centre + margin), 0, 1)


def clipped(interval: Interval, lowest: float, highest: float) -> Interval:
    """Without the values that are impossible."""
    low, high = min(max(interval.low, lowest), interval.mean), max(min(interval.high, highest), interval.mean)
    return Interval(mean=interval.mean, low=low, high=high)


def student_quantile(freedom: float, level: float = 0.95) -> float:
    return float(stdtrit(freedom, (1 + level) / 2))


def standard_deviation(values: np.ndarray) -> float:
    """Of the values that exist; exactly 0 if they are all the same."""
    values = values[~np.isnan(values)]
    return float((values - values[0]).std(ddof=1)) if len(values) > 1 else 0.0


def _weights(units: np.ndarray, resamples: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """In chunks of (draws, rows): the rows as they are, then the resamples, then each block left out."""
    n_units, step = int(units.max()) + 1, max(1, CHUNK // len(units))
    yield np.ones((1, len(units)), dtype=np.int64)  # NumPy's running totals are several times faster for integers
    for start in range(0, resamples, step):
        draws = min(step, resamples - start)
        drawn = rng.integers(n_units, size=(draws, n_units)) + n_units * np.arange(draws)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        yield counts.take(units, axis=1)
    n_blocks = min(n_units, BLOCKS)
    blocks = rng.permutation(n_units)[units] % n_blocks
    for start in range(0, n_blocks, step):
        yield (blocks != np.arange(start, min(start + step, n_blocks))[:, None]).astype(np.int64)
