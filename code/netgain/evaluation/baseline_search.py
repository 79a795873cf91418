"""A small search for each baseline, on validation rows.

A full grid would take longer than the network's own search, so the search is greedy. It settles one thing at a time
and keeps the best so far: the objective, then the encoding, then the model's own options.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.data.features import Encoded, sample_training_rows
from netgain.evaluation.threshold import validation_score
from netgain.models.baselines import BALANCED_METRICS, FAMILIES, FittedBaseline, fit_baseline, rebalance
from netgain.models.target_scale import suits_log
from netgain.results.baselines import BaselineSettings, BaselineTrial
from netgain.task import METRICS, Task
from netgain.workers import Workers

SEARCH_ROWS = 50_000  # trials use at most this many training rows, and the winners all of them
FULL_GRID_ROWS = 5_000  # up to here, linear models and boosting are cheap enough to try every option on every encoding
BALANCES = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Attempt:
    model: FittedBaseline
    validation_scores: np.ndarray
    score: float  # the main metric on validation

    @property
    def settings(self) -> BaselineSettings:
        return self.model.settings

    @property
    def trial(self) -> BaselineTrial:
        return BaselineTrial(settings=self.settings, score=self.score)


def attempt(
    settings: BaselineSettings, task: Task, data: Encoded, metric: str, costs: CostsConfig, seed: int
) -> Attempt:
    """Fit once and score. Favouring the rare classes needs no new fit, so each degree of it is tried here."""
    model = fit_baseline(settings, task, data, seed)
    scores = model.predict(data.x_validation)
    may_balance = task.kind == "multiclass" and metric in BALANCED_METRICS and settings.name != "dummy"
    attempts = [
        Attempt(
            replace(model, settings=settings.model_copy(update={"balance": power})),
            balanced,
            validation_score(metric, task, data.y_validation, balanced, costs),
        )
        for power in (BALANCES if may_balance else BALANCES[:1])
        for balanced in [rebalance(scores, model.class_rows, power)]
    ]
    return best_of(attempts, metric)


def best_of(attempts: Sequence[Attempt], metric: str) -> Attempt:
    """The first of equals wins, so callers put the simpler first."""
    return max(attempts, key=lambda attempt: METRICS[metric].sign * attempt.score)


@dataclass
class BaselineSearch:
    names: Sequence[str]
    task: Task
    data: Mapping[str, Encoded]  # by encoding, the plain one first
    metric: str
    costs: CostsConfig
    seed: int
    workers: Workers
    trials: list[BaselineTrial] = field(default_factory=list, init=False)
    _best: dict[tuple[str, str], Attempt] = field(default_factory=dict, init=False)  # by name and encoding

    def __post_init__(self) -> None:
        self.plain = next(iter(self.data))
        self._sample = sample_training_rows(self.data, SEARCH_ROWS, np.random.default_rng(self.seed))
        self.rows = len(self._sample[self.plain].y_train)

    def try_objectives(self) -> None:
        """Each loss or class weighting that suits the metric, on the target as it is and on log1p of a skewed one."""
        skewed = not self.task.is_classification and suits_log(self.data[self.plain].y_train)

        def candidates(name: str) -> Iterator[BaselineSettings]:
            family = FAMILIES[name]
            for log_target in (False, True) if skewed and name != "dummy" else (False,):
                for objective in family.objectives(self.task, self.metric):
                    options = {**objective, **family.grid(self.task)[0]}
                    yield BaselineSettings(name=name, encoding=self.plain, log_target=log_target, options=options)

        self._try(candidates, "Baselines: objectives")

    def try_encodings(self) -> None:
        def candidates(name: str) -> Iterator[BaselineSettings]:
            for encoding in self.data if name != "dummy" else ():
                yield self.best(name).settings.model_copy(update={"encoding": encoding})

        self._try(candidates, "Baselines: encodings")

    def try_options(self) -> None:
        """Each model's own regularization, on its best encoding."""

        def candidates(name: str) -> Iterator[BaselineSettings]:
            encodings = [self.best(name).settings.encoding]
            if name == "linear":  # its plain form is reported as well
                encodings.insert(0, self.plain)
            if name in ("linear", "boosting") and self.rows <= FULL_GRID_ROWS:
                encodings = list(self.data)
            for encoding in dict.fromkeys(encodings):
                yield from self._grid(self.best(name, encoding).settings)

        self._try(candidates, "Baselines: options")

    def best(self, name: str, encoding: str | None = None) -> Attempt:
        encodings = [encoding] if encoding else self.data
        return best_of([self._best[name, e] for e in encodings if (name, e) in self._best], self.metric)

    def on_all_rows(self, attempts: Sequence[Attempt]) -> list[Attempt]:
        """The same settings fitted on all training rows, if the trials had only a sample."""
        if self.rows == len(self.data[self.plain].y_train):
            return list(attempts)
        return self._run([_unbalanced(a.settings) for a in attempts], self.data, "Baselines: all rows")

    def _grid(self, settings: BaselineSettings) -> Iterator[BaselineSettings]:
        family = FAMILIES[settings.name]
        grid = family.grid(self.task)
        objective = {key: value for key, value in settings.options.items() if not any(key in o for o in grid)}
        for options in grid:
            yield settings.model_copy(update={"options": {**objective, **options}})

    def _try(self, candidates: Callable[[str], Iterator[BaselineSettings]], description: str) -> None:
        tried = [_unbalanced(trial.settings) for trial in self.trials]
        new = [s for name in self.names for s in map(_unbalanced, candidates(name)) if s not in tried]
        for result in self._run(new, self._sample, description):
            self.trials.append(result.trial)
            key = (result.settings.name, result.settings.encoding)
            self._best[key] = best_of([self._best.get(key, result), result], self.metric)

    def _run(self, batch: Sequence[BaselineSettings], data: Mapping[str, Encoded], description: str) -> list[Attempt]:
        # Later families and later encodings take longer, so they start first.
        jobs = [(s, self.task, data[s.encoding], self.metric, self.costs, self.seed) for s in reversed(batch)]
        return self.workers.map(attempt, jobs, description)[::-1]


def _unbalanced(settings: BaselineSettings) -> BaselineSettings:
    return settings.model_copy(update={"balance": 0.0})
