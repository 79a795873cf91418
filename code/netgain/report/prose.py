"""The facts that the templates put into sentences, each to the precision that its uncertainty supports."""

import math
import os
import statistics
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from netgain.evaluation.search_space import contenders, value_of
from netgain.phrases import margin_text
from netgain.report import wording
from netgain.report.results import Results
from netgain.report.text import decimals, difference, number, percent
from netgain.results.analysis import Importance
from netgain.results.evaluation import Interval, Spread
from netgain.results.ledger import Outcome, StatedCriterion
from netgain.results.network import NetworkSettings
from netgain.task import METRICS, METRICS_BY_KIND, Criterion

_IN_TARGET_UNITS = ("mae", "rmse")
_WITH_ARTICLE = ("dummy", "network", "ensemble", "forest")


@dataclass(frozen=True)
class Facts:
    results: Results

    @cached_property
    def labels(self) -> dict[str, str]:
        return wording.model_labels(self.results.baselines)

    def name(self, model: str) -> str:
        """A model as a sentence would name it."""
        label = self.labels[model].removeprefix("the ")
        return f"the {label}" if model in _WITH_ARTICLE else label

    @cached_property
    def places(self) -> int:
        return wording.score_places(self.results.metric, self.results.evaluation)

    def score(self, value: float | None, *, signed: bool = False) -> str:
        return difference(value, self.places, signed=signed)

    def apart(self, first: float, second: float) -> tuple[str, str]:
        """Two sizes that a sentence compares, with a further digit if they would look the same."""
        if self.score(first) != self.score(second):
            return self.score(first), self.score(second)
        return difference(first, self.places + 1, signed=False), difference(second, self.places + 1, signed=False)

    def spread(self, value: Spread) -> str:
        return f"{self.score(value.mean)} ± {self.score(value.std)}"

    def interval(self, value: Interval, *, signed: bool = True) -> str:
        return f"{self.score(value.low, signed=signed)} to {self.score(value.high, signed=signed)}"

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
        if metric in _IN_TARGET_UNITS:
            return decimals(self.results.evaluation.models["network"].metrics[metric].mean / 30)
        return 3 if self.results.rows.test >= 200 else 2

    def error(self, value: float) -> str:
        """A subgroup's error rate, or its MAE."""
        if self.results.pipeline.task.is_classification:
            return percent(value, 1 if self.results.rows.test >= 200 else 0)
        return number(value)

    def metric_label(self, metric: str) -> str:
        return METRICS[metric].label

    @cached_property
    def table_metrics(self) -> list[str]:
        """The main metric first, then those that the assignment asks for."""
        kind = self.results.pipeline.task.kind
        asked = ("accuracy", "macro_f1", "roc_auc", "average_precision", "log_loss", *METRICS_BY_KIND["regression"])
        known = self.results.evaluation.models["network"].metrics
        return list(
            dict.fromkeys([self.results.metric, *(m for m in asked if m in METRICS_BY_KIND[kind] and m in known)])
        )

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
        metric = METRICS[criterion.metric]
        direction = "higher" if metric.higher_is_better else "lower"
        return f"{metric.label} at least {margin_text(criterion)} {direction} than the best baseline's"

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
    def seed_noise(self) -> float | None:
        """The standard deviation of one configuration's validation score over seeds, pooled over the finalists."""
        variances = [finalist.std**2 for finalist in self.results.tuning.finalists if len(finalist.scores) > 1]
        return math.sqrt(statistics.fmean(variances)) if variances else None

    @cached_property
    def noticeable(self) -> float:
        """Twice the standard error of a difference between two single runs."""
        return 2 * math.sqrt(2) * (self.seed_noise or 0)

    @cached_property
    def regularizer_effects(self) -> dict[int, list[str]]:
        """The regularizers that help (1), hurt (-1) or make no noticeable difference (0)."""
        bare, *others = self.results.tuning.regularizers
        effects: dict[int, list[str]] = {1: [], 0: [], -1: []}
        for result in others:
            if result.best.score is not None and bare.best.score is not None:
                gain = self.lead(result.best.score, bare.best.score)
                effects[(gain > self.noticeable) - (gain < -self.noticeable)].append(wording.REGULARIZERS[result.name])
        return effects

    @cached_property
    def varied(self) -> list[str]:
        """The settings that took more than one value in the search."""
        tried = [trial.settings for trial in self.results.tuning.trials]
        return [name for axis, name in wording.AXES.items() if len({value_of(each, axis) for each in tried}) > 1]

    @cached_property
    def finalist_places(self) -> int:
        """Up to two more decimals than other scores have, if it takes those to tell the winner from the next."""
        means = [finalist.mean for finalist in self.results.tuning.finalists[:2]]
        enough = (p for p in range(self.places, self.places + 3) if len({number(m, p) for m in means}) == len(means))
        return next(enough, self.places)

    @cached_property
    def passed_over(self) -> list[int]:
        """The rows of the search's table that stand above a finalist, but are too large for their gain."""
        tuning = self.results.tuning
        kept = contenders(tuning.trials, self.results.metric)
        last = max(self.search_rank(finalist.settings) for finalist in tuning.finalists)
        return [rank for rank, trial in enumerate(tuning.trials[:last], start=1) if trial not in kept]

    def search_rank(self, settings: NetworkSettings) -> int:
        return 1 + [wording.searched(trial.settings) for trial in self.results.tuning.trials].index(
            wording.searched(settings)
        )

    def past(self, outcome: Outcome, value: float, *, signed: bool = False) -> str:
        """A number from an earlier look, which may have had another metric."""
        return difference(value, decimals((outcome.gap.high - outcome.gap.low) / 2), signed=signed)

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
    def example_evidence(self) -> Counter[str]:
        return Counter(evidence for example in self.results.analysis.examples for evidence in example.evidence)

    @cached_property
    def rank_surprises(self) -> list[tuple[int, Importance]]:
        """Of the columns near the top of either ranking, the one that rises most and the one that falls most."""
        ranked = list(enumerate(self.results.analysis.importance, start=1))
        risen = [(rank, item) for rank, item in ranked[:5] if item.eda_rank - rank >= 3 and item.mean > item.std]
        fallen = [(rank, item) for rank, item in ranked if item.eda_rank <= 5 and rank - item.eda_rank >= 3]
        return [max(moved, key=lambda pair: abs(pair[0] - pair[1].eda_rank)) for moved in (risen, fallen) if moved]

    @cached_property
    def same_ranks(self) -> int:
        return sum(item.eda_rank == rank for rank, item in enumerate(self.results.analysis.importance, start=1))

    @cached_property
    def best_by_encoding(self) -> dict[str, float]:
        best: dict[str, float] = {}
        for trial in self.results.tuning.trials:
            if trial.score is not None:
                best.setdefault(trial.settings.encoding, trial.score)
        return best

    @cached_property
    def imbalance(self) -> float:
        """The largest class's size over the smallest's."""
        counts = self.results.pipeline.class_counts
        return max(counts) / max(min(counts), 1) if counts else 1

    @cached_property
    def has_mild_weights(self) -> bool:
        """Whether the class weights make up for only part of the imbalance."""
        weights = self.results.network.objective.class_weights or (1,)
        return max(weights) / min(weights) < 0.999 * self.imbalance

    @cached_property
    def stopping(self) -> tuple[str, str]:
        """The final networks' best and stopping epochs."""
        curves = self.results.evaluation.curves
        return _span([one.best_epoch for one in curves]), _span([one.stop_epoch for one in curves])


def link(target: Path, folder: Path) -> str:
    return Path(os.path.relpath(target, folder)).as_posix()


def _span(values: list[int]) -> str:
    return f"epoch {values[0]}" if min(values) == max(values) else f"epochs {min(values)} to {max(values)}"
