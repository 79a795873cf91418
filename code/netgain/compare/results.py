"""What a comparison found, and how sure it is. A score is pooled: computed once, from all the held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from netgain.base.task import METRICS, Task
from netgain.compare.candidates import Candidate, options_of
from netgain.compare.tables import Dataset
from netgain.compare.training import SavedNetwork, Training
from netgain.evaluation.intervals import Estimate, clipped, estimate, independent_units
from netgain.evaluation.metrics import confusion_matrix, predicted_labels, scorer
from netgain.evaluation.weighted import Scorer
from netgain.models.seed_model import Settings
from netgain.results.baselines import Setting
from netgain.results.evaluation import Interval
from netgain.selection.network_choices import edges

RESAMPLES = 1000


def sign(metric: str) -> int:
    """Multiply a score by this, and more is always better."""
    return METRICS[metric].sign if metric in METRICS else 1


def metrics_of(task: Task) -> tuple[str, ...]:
    return ("accuracy", "precision", "recall", "f1", "log_loss") if task.is_classification else ("rmse", "mae", "r2")


def measure(metric: str, task: Task, y: np.ndarray, scores: np.ndarray) -> float:
    return float(scorer(metric, task, y, scores)(np.ones((1, len(y))))[0])


@dataclass(frozen=True)
class Trial:
    """One setting in one fold."""

    settings: Settings
    tuning_score: float | None
    scores: np.ndarray  # of the held-out rows; the trivial model's if training diverged
    training: Training | None
    network: SavedNetwork | None

    @property
    def diverged(self) -> bool:
        return self.training is not None and self.training.stopped == "diverged"


@dataclass(frozen=True)
class FoldResult:
    tried: tuple[Settings, ...]  # best first, on the tuning rows
    trials: tuple[Trial, ...]  # those that were refitted, in the same order
    tuning_scores: np.ndarray  # of the chosen setting, on the tuning rows

    @property
    def chosen(self) -> Trial:
        return self.trials[0]


@dataclass(frozen=True)
class ModelResult:
    candidate: Candidate
    folds: tuple[FoldResult, ...]

    @property
    def label(self) -> str:
        return self.candidate.label

    @cached_property
    def values(self) -> dict[str, list[Setting]]:
        return _values_in([self])

    @property
    def varied(self) -> list[str]:
        return [option for option, values in self.values.items() if len(values) > 1]

    def name_of(self, settings: Settings, options: list[str] | None = None) -> str:
        """By the options that set it apart."""
        own = options_of(settings)
        return " ".join(f"{option}={own[option]}" for option in options or self.varied or own) or "default"

    def in_order(self, fold: FoldResult) -> list[Trial]:
        return sorted(fold.trials, key=lambda trial: [*map(_by_size, options_of(trial.settings).values())])

    @cached_property
    def by_setting(self) -> dict[str, "ModelResult"]:
        """Each setting that all folds refitted, as if it were a model that had no other."""
        folds: dict[str, list[FoldResult]] = {}
        for fold in self.folds:
            for trial in self.in_order(fold):
                folds.setdefault(self.name_of(trial.settings), []).append(replace(fold, trials=(trial,)))
        return {name: replace(self, folds=tuple(own)) for name, own in folds.items() if len(own) == len(self.folds)}

    @property
    def has_all_settings(self) -> bool:
        """Whether every fold scored the commonest choice and others, so that they can be set side by side."""
        return len(self.by_setting) > 1 and self.name_of(self.usual) in self.by_setting

    @property
    def choices(self) -> list[Settings]:
        return [fold.chosen.settings for fold in self.folds]

    @property
    def usual(self) -> Settings:
        return max(self.choices, key=self.choices.count)

    @property
    def on_edge(self) -> tuple[str, ...]:
        """The options in which the commonest choice has the lowest or highest of three or more values."""
        floors = {name: int(name in ("k", "batch_size")) for name, own in self.values.items() if len(own) > 2}
        return edges(self.usual, [settings for fold in self.folds for settings in fold.tried], floors)

    @property
    def trainings(self) -> list[Training]:
        return [fold.chosen.training for fold in self.folds if fold.chosen.training]

    @property
    def still_improving(self) -> int:
        """In how many folds the chosen fit reached its cap while its loss was still falling."""
        return sum(training.still_improving for training in self.trainings)

    @property
    def diverged(self) -> int:
        return sum(trial.diverged for fold in self.folds for trial in fold.trials)

    @property
    def stops_early(self) -> bool:
        return any(self.candidate.stops_early(trial.settings) for fold in self.folds for trial in fold.trials)

    @property
    def scores(self) -> np.ndarray:
        return np.concatenate([fold.chosen.scores for fold in self.folds])


def _values_in(models: list[ModelResult]) -> dict[str, list[Setting]]:
    """Of each option, all that were tried."""
    tried = [options_of(settings) for model in models for fold in model.folds for settings in fold.tried]
    options = dict.fromkeys(option for own in tried for option in own)
    return {option: sorted({own[option] for own in tried if option in own}, key=_by_size) for option in options}


def _by_size(value: Setting) -> tuple[float, int, str]:
    """Numbers, then texts, with `5-5` before `15-15`."""
    return (value, 0, "") if isinstance(value, int | float) else (np.inf, len(str(value)), str(value))


@dataclass(frozen=True)
class TableResult:
    dataset: Dataset
    models: dict[str, ModelResult]
    _estimates: dict[tuple[str, str], Estimate] = field(default_factory=dict, repr=False)

    @cached_property
    def y(self) -> np.ndarray:
        """Of the held-out rows, fold after fold."""
        return np.concatenate([self.dataset.y[fold.held_out] for fold in self.dataset.folds])

    def with_settings_of(self, model: str) -> "TableResult":
        return TableResult(self.dataset, self.models[model].by_setting)

    def pooled(self, model: str, metric: str = "") -> float:
        return measure(metric or self.dataset.metric, self.dataset.task, self.y, self.models[model].scores)

    def in_fold(self, number: int, trial: Trial, metric: str = "") -> float:
        dataset = self.dataset
        return measure(metric or dataset.metric, dataset.task, dataset.y[dataset.folds[number].held_out], trial.scores)

    def spread(self, model: str, metric: str = "") -> float:
        """The standard deviation of the folds' own scores."""
        folds = enumerate(self.models[model].folds)
        return float(np.std([self.in_fold(number, fold.chosen, metric) for number, fold in folds], ddof=1))

    def score(self, model: str, metric: str = "") -> Interval:
        metric = metric or self.dataset.metric
        return clipped(self._interval(self._estimate(model, metric)), 0, 1 if sign(metric) > 0 else np.inf)

    def lead(self, model: str, rival: str, metric: str = "") -> Interval:
        """Positive if `model` is the better."""
        metric = metric or self.dataset.metric
        lead = self._estimate(model, metric).lead_over(self._estimate(rival, metric), sign(metric))
        most = 1 if sign(metric) > 0 else np.inf
        return clipped(self._interval(lead), -most, most)

    def standing(self, model: str, rival: str) -> str:
        lead = self.lead(model, rival)
        return "better" if lead.low > 0 else "worse" if lead.high < 0 else "level"

    def optimism(self, model: str) -> Interval:
        """How much better the chosen settings scored on the rows that chose them. It needs several folds."""
        dataset, result = self.dataset, self.models[model]
        y = np.concatenate([dataset.y[fold.tuning] for fold in dataset.folds])
        scores = np.concatenate([fold.tuning_scores for fold in result.folds])
        tuned = scorer(dataset.metric, dataset.task, y, scores)
        held_out = scorer(dataset.metric, dataset.task, self.y, result.scores)

        def excess(weights: np.ndarray) -> np.ndarray:
            return sign(dataset.metric) * (tuned(weights[:, : len(y)]) - held_out(weights[:, len(y) :]))

        sizes = [len(fold.tuning) for fold in dataset.folds] + [len(fold.held_out) for fold in dataset.folds]
        return self._interval(self._resampled(excess, np.repeat(np.tile(np.arange(len(dataset.folds)), 2), sizes)))

    def confusion(self, model: str) -> np.ndarray:
        task = self.dataset.task
        return confusion_matrix(task, self.y, predicted_labels(task, self.models[model].scores, None))

    def _estimate(self, model: str, metric: str) -> Estimate:
        if (model, metric) not in self._estimates:
            own = scorer(metric, self.dataset.task, self.y, self.models[model].scores)
            self._estimates[model, metric] = self._resampled(own, independent_units(len(self.y), self.dataset.units))
        return self._estimates[model, metric]

    def _resampled(self, own: Scorer, units: np.ndarray) -> Estimate:
        """From one seed, so that every model sees the same resamples."""
        return estimate({"": [own]}, units, RESAMPLES, np.random.default_rng(self.dataset.study.config.seed))[""]

    def _interval(self, found: Estimate) -> Interval:
        """Folds share training rows, so they vary less than independent ones would. Nadeau and Bengio (2003) allow for
        that by adding the ratio of held-out to training rows to the usual 1 / folds. It is an approximation."""
        folds, plain = self.dataset.folds, found.interval()
        ratio = len(self.y) / sum(len(fold.train) for fold in folds) if len(folds) > 1 else 0
        margin = (plain.high - plain.mean) * (1 + len(folds) * ratio) ** 0.5
        return Interval(mean=plain.mean, low=plain.mean - margin, high=plain.mean + margin)


def results_of(tables: Mapping[str, TableResult]) -> list[ModelResult]:
    return [model for table in tables.values() for model in table.models.values()]


def each_model(tables: Mapping[str, TableResult]) -> dict[str, ModelResult]:
    """By name, as it ran on the last table that has it."""
    return {name: model for table in tables.values() for name, model in table.models.items()}


def values_tried(tables: Mapping[str, TableResult]) -> dict[str, dict[str, list[Setting]]]:
    """By label and option, on any table."""
    models = [model for model in results_of(tables) if model.values and model.candidate.family != "dummy"]
    return {model.label: _values_in([other for other in models if other.label == model.label]) for model in models}
