"""What a comparison found, and how sure it is."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from netgain.compare.candidates import Candidate
from netgain.compare.tables import Dataset
from netgain.compare.trials import CLASSIFICATION_METRICS, REGRESSION_METRICS, Trial
from netgain.config.compare import CompareConfig
from netgain.data.split import blocks
from netgain.evaluation.intervals import Estimate, estimate, independent_units, standard_deviation, student_quantile
from netgain.evaluation.metrics import confusion_matrix, predicted_labels, scorer
from netgain.results.evaluation import Interval
from netgain.task import METRICS

RESAMPLES = 1000
LABELS = {"precision": "precision", "recall": "recall"} | {name: metric.label for name, metric in METRICS.items()}


def sign(metric: str) -> int:
    """Multiply a score by this, and more is always better."""
    return METRICS[metric].sign if metric in METRICS else 1


@dataclass(frozen=True)
class FoldResult:
    tuning_scores: tuple[float, ...]  # the main metric of each setting, on the tuning rows
    chosen: int
    trials: dict[int, Trial]  # by setting: refitted on all the fold's training rows, scored on its held-out rows

    @property
    def trial(self) -> Trial:
        return self.trials[self.chosen]


@dataclass(frozen=True)
class ModelResult:
    candidate: Candidate
    folds: tuple[FoldResult, ...]

    @property
    def label(self) -> str:
        return self.candidate.label

    @property
    def in_sentence(self) -> str:
        needs_article = self.candidate.family in ("dummy", "genetic") and not self.candidate.config.label
        return f"the {self.label}" if needs_article else self.label

    @property
    def is_network(self) -> bool:
        return self.folds[0].trial.design is not None

    @property
    def tuning(self) -> np.ndarray:
        return np.array([fold.tuning_scores[fold.chosen] for fold in self.folds])

    def held_out(self, metric: str, setting: int | None = None) -> np.ndarray:
        """(folds,) of each fold's own choice, or of one setting throughout; NaN where the metric does not exist."""
        trials = (fold.trial if setting is None else fold.trials[setting] for fold in self.folds)
        return np.array([trial.metrics.get(metric, np.nan) for trial in trials])

    @property
    def choices(self) -> list[tuple[int, int]]:
        """Each chosen setting with its number of folds, commonest first."""
        return Counter(fold.chosen for fold in self.folds).most_common()


@dataclass(frozen=True)
class TableResult:
    dataset: Dataset
    metric: str
    models: dict[str, ModelResult]
    seed: int
    _estimates: dict[tuple[str, str], Estimate] = field(default_factory=dict, repr=False)

    @property
    def metrics(self) -> tuple[str, ...]:
        return CLASSIFICATION_METRICS if self.dataset.task.is_classification else REGRESSION_METRICS

    @property
    def is_holdout(self) -> bool:
        return len(self.dataset.folds) == 1

    def mean(self, model: str, metric: str | None = None) -> float:
        return float(self.models[model].held_out(metric or self.metric).mean())

    def std(self, model: str, metric: str | None = None) -> float:
        return standard_deviation(self.models[model].held_out(metric or self.metric))

    def score(self, model: str, metric: str | None = None) -> Interval:
        metric = metric or self.metric
        if self.is_holdout:
            found = self._bootstrap(model, metric).interval()
        else:
            found = self._over_folds(self.models[model].held_out(metric))
        highest = 1 if sign(metric) > 0 else found.high
        return Interval(mean=found.mean, low=max(found.low, 0), high=min(found.high, highest))

    def lead(self, model: str, rival: str, metric: str | None = None) -> Interval:
        """Positive if `model` is the better."""
        metric = metric or self.metric
        if self.is_holdout:
            return self._bootstrap(model, metric).lead_over(self._bootstrap(rival, metric), sign(metric)).interval()
        ours, theirs = (self.models[name].held_out(metric) for name in (model, rival))
        return self._over_folds(sign(metric) * (ours - theirs))

    def optimism(self, model: str) -> np.ndarray:
        """(folds,) how much better the chosen setting scored on the rows that chose it."""
        return sign(self.metric) * (self.models[model].tuning - self.models[model].held_out(self.metric))

    def mean_optimism(self, model: str) -> Interval:
        return self._over_folds(self.optimism(model))

    def confusion(self, model: str) -> np.ndarray:
        """Summed over the folds, so that each held-out row counts once."""
        task, y = self.dataset.task, self.dataset.y
        pairs = zip(self.dataset.folds, self.models[model].folds, strict=True)
        matrices = [
            confusion_matrix(task, y[fold.held_out], predicted_labels(task, result.trial.scores, None))
            for fold, result in pairs
        ]
        return np.sum(matrices, axis=0)

    def _over_folds(self, values: np.ndarray) -> Interval:
        fold = self.dataset.folds[0]
        return corrected_interval(values, len(fold.held_out) / len(fold.train))

    def _bootstrap(self, model: str, metric: str) -> Estimate:
        """Over the held-out rows, or their stretches of time. Every model sees the same resamples."""
        if (model, metric) not in self._estimates:
            dataset, rows = self.dataset, self.dataset.folds[0].held_out
            units = independent_units(len(rows), blocks(rows, None, dataset.times))
            name = "macro_f1" if (metric, dataset.task.kind) == ("f1", "multiclass") else metric
            scorers = {model: [scorer(name, dataset.task, dataset.y[rows], self.models[model].folds[0].trial.scores)]}
            self._estimates[model, metric] = estimate(scorers, units, RESAMPLES, np.random.default_rng(self.seed))[
                model
            ]
        return self._estimates[model, metric]


@dataclass(frozen=True)
class Comparison:
    config: CompareConfig
    seed: int
    tables: dict[str, TableResult]
    skipped: tuple[str, ...]  # the tables that could not be downloaded


def corrected_interval(values: np.ndarray, held_out_per_training_row: float) -> Interval:
    """95%, for the mean of one value a fold.

    Folds share training rows, so their values vary less than independent ones would. Nadeau and Bengio (2003) allow
    for that by adding the ratio of held-out to training rows to the usual 1 / folds. It is an approximation.
    """
    mean, folds = float(values.mean()), len(values)
    error = standard_deviation(values) * (1 / folds + held_out_per_training_row) ** 0.5
    margin = student_quantile(folds - 1) * error
    return Interval(mean=mean, low=mean - margin, high=mean + margin)
