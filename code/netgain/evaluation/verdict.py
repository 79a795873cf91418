"""From the models' predictions to the gaps between them, the verdict, and the model to ship."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part
from netgain.evaluation.intervals import QUICK_RESAMPLES, Estimate, clipped, estimate, independent_units
from netgain.evaluation.predictions import (
    ENSEMBLE,
    NETWORK,
    PLAIN_LINEAR,
    TRIVIAL,
    Predictions,
    baseline_names,
    scorers,
)
from netgain.evaluation.weighted import each_against_the_rest, roc_auc
from netgain.results.evaluation import Gap, Interval
from netgain.task import METRICS, Task

Verdict = Literal["network", "tie", "baseline"]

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
        return clipped(self.lead(model, over).interval(), lowest - highest, highest - lowest)

    def gaps(self) -> dict[str, Gap]:
        return {name: self._gap(name) for name in self.estimates if name != NETWORK}

    def _gap(self, baseline: str) -> Gap:
        lead = self.lead(NETWORK, baseline)
        return Gap(
            **self.lead_interval(NETWORK, baseline).model_dump(),
            row_error=lead.row_error,
            seed_error=lead.seed_error,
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
    names = [*baseline_names(predictions), PLAIN_LINEAR, NETWORK]
    models = {name: scorers(metric, task, rows.target, predictions[name], costs) for name in names}
    return Comparison(metric, estimate(models, independent_units(len(rows), rows.groups), resamples, rng))


def verdict_of(gap: Interval) -> Verdict:
    return "network" if gap.low > 0 else "baseline" if gap.high < 0 else "tie"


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
    leads = {name: comparison.lead(name, TRIVIAL).interval(level) for name in candidates}
    y = rows.target if task.is_classification else _upper_half(rows.target)
    ranking_suffices = not task.is_classification and min(y.sum(), len(y) - y.sum()) >= FEWEST_IN_A_HALF
    leaders = [name for name, lead in leads.items() if (lead.mean if ranking_suffices else lead.low) > 0]
    if not leaders or comparison.metric == "roc_auc" or y.min() == y.max():
        return tuple(leaders)
    ranking = {
        name: [each_against_the_rest(roc_auc, y, predictions[ENSEMBLE if name == NETWORK else name][0].scores)]
        for name in leaders
    }
    estimates = estimate(ranking, independent_units(len(y), rows.groups), QUICK_RESAMPLES, rng)
    return tuple(name for name in leaders if estimates[name].interval(level).low > 0.5)


def model_to_ship(verdict: Verdict, beat_trivial: tuple[str, ...], simplest_baseline: str) -> str:
    """A win over a baseline is worth nothing if the network is no better than the trivial model."""
    if verdict == "network" and NETWORK in beat_trivial:
        return NETWORK
    return simplest_baseline if beat_trivial else TRIVIAL


def _upper_half(y: np.ndarray) -> np.ndarray:
    median = np.median(y)
    return (y > median if median < y.max() else y == median).astype(np.int64)
