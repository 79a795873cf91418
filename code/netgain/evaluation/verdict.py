"""From the models' predictions to the gaps between them, the verdict, and the model to ship."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import ndtri

from netgain.base.task import METRICS, Task
from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part
from netgain.evaluation.intervals import QUICK_RESAMPLES, Estimate, clipped, estimate, independent_units
from netgain.evaluation.predictions import (
    NETWORK,
    TRIVIAL,
    Predictions,
    baseline_names,
    scorers,
)
from netgain.evaluation.weighted import each_against_the_rest, roc_auc
from netgain.results.evaluation import Gap, Interval

Verdict = Literal["network", "tie", "baseline"]

REGRESSION_ERRORS = ("mae", "rmse", "rmsle", "mape")
FEWEST_IN_A_HALF = 10  # with fewer rows in the target's upper or lower half, a ranking is too often lucky


@dataclass(frozen=True)
class Comparison:
    """Every model's main metric, on the same rows and the same resamples of them."""

    metric: str
    estimates: dict[str, Estimate]

    def lead(self, model: str, over: str) -> Estimate:
        return self.estimates[model].lead_over(self.estimates[over], METRICS[self.metric].sign)

    def score(self, model: str) -> Interval:
        return clipped(self.estimates[model].interval(), *self._range)

    def lead_interval(self, model: str, over: str) -> Interval:
        lowest, highest = self._range
        most_behind = most_ahead = highest - lowest
        if self.metric in REGRESSION_ERRORS:  # no model can save more error than the other one makes
            most_behind, most_ahead = self.score(model).high, self.score(over).high
        return clipped(self.lead(model, over).interval(), -most_behind, most_ahead)

    def gaps(self) -> dict[str, Gap]:
        return {name: self._gap(name) for name in self.estimates if name != NETWORK}

    def _gap(self, baseline: str) -> Gap:
        lead = self.lead(NETWORK, baseline)
        return Gap(
            **self.lead_interval(NETWORK, baseline).model_dump(),
            row_error=lead.row_error,
            seed_error=lead.seed_errors[0],
            baseline_seed_error=lead.seed_errors[1],
            exceeds_seed_spread=abs(lead.mean) > lead.seed_std,
        )

    @property
    def _range(self) -> tuple[float, float]:
        """The values that the metric can take."""
        if not METRICS[self.metric].higher_is_better:
            return 0, np.inf
        return -np.inf if self.metric == "r2" else 0, 1


def compare(
    metric: str,
    task: Task,
    rows: Part,
    predictions: Predictions,
    costs: CostsConfig,
    resamples: int,
    rng: np.random.Generator,
) -> Comparison:
    models = {name: scorers(metric, task, rows.target, model.seeds, costs) for name, model in predictions.items()}
    return Comparison(metric, estimate(models, independent_units(len(rows), rows.groups), resamples, rng))


def verdict_of(gap: Interval) -> Verdict:
    return "network" if gap.low > 0 else "baseline" if gap.high < 0 else "tie"


def is_conclusive(gap: Interval, required: float) -> bool:
    """An interval that holds both zero and the margin shows neither a tie nor a win."""
    return not (gap.low <= 0 <= gap.high and gap.low <= required <= gap.high) or gap.low == gap.high


def reaches(gap: Interval, required: float) -> bool:
    """A gap that equals the margin meets it, even if rounding leaves it a hair short."""
    return gap.mean >= required * (1 - 1e-9)


def better_than_trivial(
    comparison: Comparison, task: Task, rows: Part, predictions: Predictions, rng: np.random.Generator
) -> tuple[str, ...]:
    """The models that lead the trivial one in the main metric, and also rank the rows better than chance.

    The lead alone proves no learning: random guesses have a better F1 than the majority class has. Each model is
    another chance of a lucky lead, so they share the 5% between them (Bonferroni). For a number, the ranking alone is
    tested and the lead need only be positive: a few huge targets leave even a large lead's interval reaching zero.
    """
    candidates = [name for name in (*baseline_names(predictions), NETWORK) if name != TRIVIAL]
    level = 1 - 0.05 / len(candidates)
    # These very seeds would be shipped, so only the rows are in doubt.
    leads = {name: replace(comparison.lead(name, TRIVIAL), by_seed=()).interval(level) for name in candidates}
    y = rows.target if task.is_classification else _upper_half(rows.target)
    ranking_suffices = not task.is_classification and min(y.sum(), len(y) - y.sum()) >= FEWEST_IN_A_HALF
    leaders = [name for name, lead in leads.items() if (lead.mean if ranking_suffices else lead.low) > 0]
    if not leaders or y.min() == y.max():
        return tuple(leaders)
    ranking = {name: [each_against_the_rest(roc_auc, y, predictions[name].average.scores)] for name in leaders}
    estimates = estimate(ranking, independent_units(len(y), rows.groups), QUICK_RESAMPLES, rng)
    by_luck = lucky_roc_auc(y, level)  # a bootstrap sees no doubt in a perfect ranking, even of three rows
    return tuple(name for name, auc in estimates.items() if auc.interval(level).low > 0.5 and auc.mean > by_luck)


def lucky_roc_auc(y: np.ndarray, level: float) -> float:
    """The ROC-AUC that random scores stay below with probability `level`, from Mann and Whitney's variance."""
    sizes = np.unique_counts(y).counts
    variances = (len(y) + 1) / (12 * sizes * (len(y) - sizes))  # of each class against the rest
    # Their mean has one independent part fewer than there are classes: with two, both say the same.
    return float(0.5 + ndtri(level) * np.sqrt(variances.mean() / (len(sizes) - 1)))


def model_to_ship(verdict: Verdict, criterion_met: bool, beat_trivial: Sequence[str], preference: Sequence[str]) -> str:
    """Only a model that was shown to beat the trivial one; TRIVIAL stands for nothing.

    The network comes first if it wins and meets the criterion, and otherwise after every baseline.
    """
    order = [NETWORK, *preference] if verdict == "network" and criterion_met else [*preference, NETWORK]
    return next((name for name in order if name in beat_trivial), TRIVIAL)


def _upper_half(y: np.ndarray) -> np.ndarray:
    median = np.median(y)
    return (y > median if median < y.max() else y == median).astype(np.int64)
