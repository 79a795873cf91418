"""The facts that the templates put into sentences, each to the precision that its uncertainty supports."""

import math
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from netgain.base.phrases import margin_text
from netgain.base.task import METRICS, METRICS_BY_KIND, Criterion
from netgain.report import costs, wording
from netgain.report.language import _, marks
from netgain.report.results import Results
from netgain.report.sentences import model_name
from netgain.report.text import decimals, difference, enough_places, exact, number, percent
from netgain.results.evaluation import Interval, Spread
from netgain.results.ledger import Outcome, StatedCriterion
from netgain.results.network import LAST_EPOCHS, NetworkSettings, Optimization
from netgain.results.tuning import RegularizerResult

_IN_TARGET_UNITS = ("mae", "rmse")


class Arithmetic(NamedTuple):
    """The standard errors behind the interval of the gap, as they are shown."""

    rows: str
    seeds: str
    baseline_seeds: str
    total: str
    quantile: str | None  # Student's; None if nothing varies
    is_cut: bool  # at a value that the gap cannot pass


class Contrast(NamedTuple):
    """Two rows of the search that differ in one setting. The first has the chosen value."""

    axis: str
    other: NetworkSettings
    ranks: tuple[int, int]
    gain: float


@dataclass(frozen=True)
class Facts:
    results: Results

    @cached_property
    def labels(self) -> dict[str, str]:
        return wording.model_labels(self.results.baselines)

    def name(self, model: str) -> str:
        """A model as a sentence would name it."""
        return model_name(model, self.results.pipeline.task)

    @cached_property
    def places(self) -> int:
        return wording.score_places(self.results.metric, self.results.evaluation)

    def score(self, value: float | None, *, signed: bool = False) -> str:
        return difference(value, self.places, signed=signed)

    @cached_property
    def validation_places(self) -> int:
        """Of every validation score: enough to tell the search's rows apart."""
        scores = [trial.score for trial in self.results.tuning.trials if trial.score is not None]
        return enough_places(scores, self.places)

    def validated(self, value: float | None, *, signed: bool = False) -> str:
        return difference(value, self.validation_places, signed=signed)

    def spread(self, value: Spread, shown: Callable[[float], str] | None = None) -> str:
        return " ± ".join(map(shown or self.score, (value.mean, value.std)))

    def interval(self, value: Interval, *, signed: bool = True) -> str:
        return _from_to(self.score(value.low, signed=signed), self.score(value.high, signed=signed))

    @cached_property
    def arithmetic(self) -> Arithmetic:
        gap = self.results.evaluation.gaps[self.results.best_baseline]
        errors = (gap.row_error, gap.seed_error, gap.baseline_seed_error)
        total, below, above = math.hypot(*errors), gap.mean - gap.low, gap.high - gap.mean
        rows, seeds, baseline_seeds, shown_total = (number(error, self.places + 1) for error in (*errors, total))
        quantile = number(max(below, above) / total, 2) if total else None
        return Arithmetic(rows, seeds, baseline_seeds, shown_total, quantile, not math.isclose(below, above))

    @cached_property
    def is_margin_open(self) -> bool:
        gap = self.results.gaps[self.results.best_baseline]
        return gap.low < self.results.evaluation.required_gap < gap.high

    def cell(self, metric: str, value: Spread | float | None, *, seeds: bool = False) -> str:
        """Any metric, for a table."""
        if value is None:
            return "–"
        mean = value.mean if isinstance(value, Spread) else value
        places = self._places_of(metric)
        if metric == "mape" != self.results.metric:
            return percent(mean)
        return number(mean, places) + (
            f" ± {difference(value.std, places, signed=False)}" if seeds and isinstance(value, Spread) else ""
        )

    def _places_of(self, metric: str) -> int:
        if metric == self.results.metric:
            return self.places
        models = [self.results.evaluation.models[name].metrics for name in self.results.test]
        scores = [metrics[metric].mean for metrics in models if metric in metrics]
        return enough_places(scores, decimals(min(scores, default=0) / 30) if metric in _IN_TARGET_UNITS else 3)

    def error(self, value: float, *, signed: bool = False) -> str:
        """An error rate, or an amount in the target's units."""
        if self.results.pipeline.task.is_classification:
            return percent(value, 1 if self.scored_count >= 200 else 0)
        return difference(value, self._places_of("mae"), signed=signed)

    def error_interval(self, value: Interval) -> str:
        return _from_to(self.error(value.low), self.error(value.high))

    def per_row(self, parameters: int) -> str:
        ratio = parameters / self.results.rows.train
        return number(ratio, 3 if ratio < 0.1 else 2 if ratio < 1 else 1 if ratio < 10 else 0)

    def rate(self, observed: float) -> str:
        """A schedule's peak falls between two updates, so what is observed is a little off what was set."""
        return exact(float(f"{observed:.2g}"))

    @cached_property
    def final_rate(self) -> str:
        evaluation = self.results.evaluation
        if "train.py" in self.results.unchanged_starters:
            return exact(evaluation.decision.network.learning_rate)
        return self.rate(evaluation.optimization.highest_rate)

    def metric_label(self, metric: str) -> str:
        return wording.metric_name(metric)

    @cached_property
    def table_metrics(self) -> list[str]:
        """The main metric first, then those that the assignment asks for."""
        kind = self.results.pipeline.task.kind
        asked = ("accuracy", "macro_f1", "roc_auc", "average_precision", "log_loss", "mae", "rmse", "r2", "mape")
        cost = ["cost"] if costs.are_unequal(self.results) else []
        known = self.results.evaluation.models["network"].metrics
        others = [m for m in (*cost, *asked) if m in METRICS_BY_KIND[kind] and m in known]
        return list(dict.fromkeys([self.results.metric, *others]))

    @cached_property
    def outscored_by(self) -> str | None:
        """A baseline that validation passed over, but that has the best score of all on the evaluated rows."""
        test = self.results.test
        leader = max(test, key=lambda name: self.lead(test[name].mean, 0))
        named = ("network", self.results.best_baseline, self.results.ship)
        return leader if all(self.lead(test[leader].mean, test[name].mean) > 0 for name in named) else None

    def lead(self, score: float, other: float) -> float:
        """Positive if `score` is the better one."""
        return METRICS[self.results.metric].sign * (score - other)

    def criterion(self, criterion: Criterion) -> str:
        values = {"metric": wording.metric_name(criterion.metric), "margin": marks(margin_text(criterion))}
        if METRICS[criterion.metric].higher_is_better:
            return _("%(metric)s at least %(margin)s higher than the best baseline's", **values)
        return _("%(metric)s at least %(margin)s lower than the best baseline's", **values)

    @cached_property
    def replaced_criteria(self) -> list[StatedCriterion]:
        """Other criteria for this target under which models were trained."""
        pipeline = self.results.pipeline
        return [
            stated
            for stated in self.results.history.criteria
            if stated.trained
            and stated.target == pipeline.task.target
            and self.criterion(stated.criterion) != self.criterion(pipeline.criterion)
        ]

    @cached_property
    def scored_count(self) -> int:
        pipeline = self.results.pipeline
        return (pipeline.out_of_fold_rows or pipeline.rows.validation) if self.results.draft else pipeline.rows.test

    @cached_property
    def varied(self) -> list[str]:
        """The settings that took more than one value in the search."""
        tried = [trial.settings for trial in self.results.tuning.trials]
        return [axis for axis in wording.AXES if len({each.value_of(axis) for each in tried}) > 1]

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """For each setting, the chosen value against the starting one or, if that was kept, against its best rival."""
        chosen, start = self.results.evaluation.decision.network, self.results.network.settings
        trials = [(rank, t.settings, t.score) for rank, t in enumerate(self.results.tuning.trials, start=1)]
        found = []
        for axis in self.varied:
            pairs = [
                Contrast(axis, other, (rank, other_rank), self.lead(score, other_score))
                for (rank, own, score), (other_rank, other, other_score) in permutations(trials, 2)
                if score is not None and other_score is not None
                if own.value_of(axis) == chosen.value_of(axis)
                and [name for name in wording.AXES if own.value_of(name) != other.value_of(name)] == [axis]
            ]
            with_start = [pair for pair in pairs if pair.other.value_of(axis) == start.value_of(axis)]
            found += (with_start or pairs)[:1]
        return found

    @cached_property
    def search_noise(self) -> float:
        """Two single runs differ by up to 2 × √2, or about three, of the seeds' standard deviations."""
        spreads = [one.std for one in self.results.tuning.finalists if len(one.scores) > 1]
        return 3 * math.sqrt(fmean(std**2 for std in (*spreads, self.results.evaluation.validation.std)))

    def is_still_improving(self, result: RegularizerResult) -> bool:
        curve = result.validation_curves[0]
        return curve.index(min(curve)) + 1 >= (1 - LAST_EPOCHS) * result.settings.epochs

    def batch_size(self, settings: NetworkSettings, seen: Optimization) -> int:
        """As set, unless the team's loop took another number of steps than that explains."""
        rows = self.results.rows.train
        is_as_set = "train.py" in self.results.unchanged_starters or abs(rows / settings.batch_size - seen.updates) <= 1
        return settings.batch_size if is_as_set else math.ceil(rows / seen.updates)

    def search_rank(self, settings: NetworkSettings) -> int:
        return 1 + wording.search_row(self.results.tuning, settings)

    def past(self, outcome: Outcome, value: float, *, signed: bool = False) -> str:
        """A number from an earlier look, which may have had another metric."""
        own_places = decimals((outcome.gap.high - outcome.gap.low) / 2)
        return difference(value, self.places if outcome.metric == self.results.metric else own_places, signed=signed)

    @cached_property
    def commonest_confusion(self) -> tuple[str, str, int] | None:
        """The actual class, the predicted one, and how often. Others may be as common."""
        details, classes = self.results.evaluation.classes, self.results.pipeline.task.classes
        mistakes = [
            (classes[actual], classes[predicted], rows)
            for actual, counts in enumerate(details.confusion if details else ())
            for predicted, rows in enumerate(counts)
            if rows and actual != predicted
        ]
        return max(mistakes, key=lambda mistake: mistake[2], default=None)

    @cached_property
    def importance_places(self) -> int:
        means = [one.mean for one in self.results.analysis.importance[:15]]
        return enough_places(means, self.places) if self.places < 3 else self.places

    def importance(self, value: float) -> str:
        return number(value, self.importance_places)

    @cached_property
    def example_evidence(self) -> Counter[str]:
        return Counter(evidence for example in self.results.analysis.examples for evidence in example.evidence)

    @cached_property
    def imbalance(self) -> float:
        """The largest class's size over the smallest's."""
        counts = self.results.pipeline.class_counts
        return max(counts) / max(min(counts), 1) if counts else 1

    @cached_property
    def has_mild_weights(self) -> bool:
        """Whether the class weights make up for only part of the imbalance."""
        weights = self.results.network.class_weights or (1,)
        return max(weights) / min(weights) < 0.999 * self.imbalance

    @cached_property
    def best_epochs(self) -> str:
        return _span([curves.best_epoch for curves in self.results.evaluation.curves])

    @cached_property
    def stop_epochs(self) -> str:
        return _span([curves.stop_epoch for curves in self.results.evaluation.curves])

    @cached_property
    def unfinished(self) -> int:
        """How many of the final networks are not shown to have converged."""
        return sum(not curves.converged for curves in self.results.evaluation.curves)


def link(target: Path, folder: Path) -> str:
    return Path(os.path.relpath(target, folder)).as_posix()


def _span(values: list[int]) -> str:
    return "–".join(dict.fromkeys(map(str, (min(values), max(values)))))


def _from_to(low: str, high: str) -> str:
    return _("%(low)s to %(high)s", low=low, high=high)
