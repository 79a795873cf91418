"""The one search, for the network and every baseline: change one setting at a time, and keep what scores best."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar, cast

import numpy as np

from netgain.base.jobs import Workers
from netgain.data.encoded import Matrices
from netgain.data.features import Encoded
from netgain.evaluation.intervals import standard_deviation
from netgain.models.seed_model import Settings, Trainer, count_classes, rebalance
from netgain.results.network import TrainingRun
from netgain.selection.validation import Validation

S = TypeVar("S", bound=Settings)
Outcome = tuple[np.ndarray | None, TrainingRun | None]  # the out-of-fold scores, or None if training diverged


@dataclass(frozen=True)
class Axis:
    """A setting that the search varies. On a ladder it steps to the next value; otherwise it tries them all."""

    name: str
    values: tuple[Any, ...]
    is_ladder: bool = False

    def neighbours(self, settings: S) -> list[S]:
        own = settings.value_of(self.name)
        values = [value for value in self.values if value != own]
        if self.is_ladder:
            values = [value for value in values if value > own][:1] + [value for value in values if value < own][-1:]
        return [cast(S, settings.changed(**{self.name: value})) for value in values]


@dataclass(frozen=True)
class Attempt(Generic[S]):
    """One configuration, trained with one or more seeds."""

    settings: S
    seed_scores: tuple[float, ...]  # the main metric on validation; empty if any seed diverged
    runs: tuple[TrainingRun, ...]  # a network's, one a seed
    balance: float = 0
    validation_scores: np.ndarray = field(default_factory=lambda: np.zeros(0))  # the seeds' average

    @property
    def score(self) -> float | None:
        return float(np.mean(self.seed_scores)) if self.seed_scores else None

    @property
    def std(self) -> float:
        return standard_deviation(np.array(self.seed_scores))

    @property
    def validation_loss(self) -> float | None:
        return (
            float(np.mean([min(r.curves.validation_loss) for r in self.runs]))
            if self.runs and self.seed_scores
            else None
        )


@dataclass
class Search:
    trainer: Trainer
    validation: Validation
    matrices: Matrices
    workers: Workers
    _outcomes: dict[tuple[str, int], Outcome] = field(default_factory=dict, init=False)  # nothing is trained twice

    def attempt(self, candidates: Sequence[S], seeds: Sequence[int], description: str) -> list[Attempt[S]]:
        runs = {(settings.model_dump_json(), seed): settings for settings in candidates for seed in seeds}
        new = [key for key in runs if key not in self._outcomes]
        jobs = [(self.trainer, runs[key], self.matrices[runs[key].encoding], key[1]) for key in new]
        self._outcomes.update(zip(new, self.workers.map(_validate, jobs, description) if jobs else [], strict=True))
        return [self._judge(s, [self._outcomes[s.model_dump_json(), seed] for seed in seeds]) for s in candidates]

    def explore(
        self, first: Sequence[S], axes: Sequence[Axis], budget: int, seed: int, *, spend_all: bool = False
    ) -> list[Attempt[S]]:
        """At most `budget` configurations, best first. All share one seed, so that they differ in little else."""
        tried: list[Attempt[S]] = []

        def try_these(candidates: Iterable[S]) -> bool:
            known = [attempt.settings for attempt in tried]
            new: list[S] = []
            for settings in candidates:
                if settings not in known + new and len(known + new) < budget:
                    new.append(settings)
            tried[:] = self.ranked(tried + self.attempt(new, [seed], "search"))
            return bool(new)

        def beyond_the_edges() -> list[S]:
            seen = {axis: [attempt.settings.value_of(axis.name) for attempt in tried] for axis in axes}
            steps = ((axis, step) for axis in axes for step in axis.neighbours(tried[0].settings))
            return [step for axis, step in steps if step.value_of(axis.name) not in seen[axis]]

        try_these(first)
        for axis in axes:
            try_these(axis.neighbours(tried[0].settings))
        while try_these(beyond_the_edges()) or (
            spend_all and any(try_these(axis.neighbours(one.settings)) for one in list(tried) for axis in axes)
        ):
            pass
        return tried

    def ranked(self, attempts: Iterable[Attempt[S]]) -> list[Attempt[S]]:
        """Best first. On few rows scores often tie; then the lower loss wins, or else the earlier attempt."""

        def rank(attempt: Attempt[S]) -> tuple[float, float]:
            score = np.inf if attempt.score is None else -self.validation.sign * attempt.score
            return score, attempt.validation_loss or 0

        return sorted(attempts, key=rank)

    def is_clearly_better(self, attempt: Attempt[S], other: Attempt[S]) -> bool:
        """By more than the standard deviation of either one's seeds."""
        if attempt.score is None or other.score is None:
            return attempt.score is not None
        return self.validation.sign * (attempt.score - other.score) > max(attempt.std, other.std)

    def _judge(self, settings: S, outcomes: Sequence[Outcome]) -> Attempt[S]:
        runs = tuple(run for _, run in outcomes if run is not None)
        by_seed = [scores for scores, _ in outcomes if scores is not None]
        if len(by_seed) < len(outcomes):
            return Attempt(settings, (), runs)
        class_rows = count_classes(self.matrices[settings.encoding][0].y_train, len(self.validation.task.classes))
        is_trivial = getattr(settings, "name", None) == "dummy"
        balance = 0 if is_trivial else self.validation.best_balance(by_seed, class_rows)
        by_seed = [rebalance(scores, class_rows, balance) for scores in by_seed]
        return Attempt(settings, tuple(map(self.validation.score, by_seed)), runs, balance, np.mean(by_seed, axis=0))


def _validate(trainer: Trainer, settings: Any, folds: Sequence[Encoded], seed: int) -> Outcome:
    model = trainer.fit(settings, folds, seed)
    return None if model.diverged else model.out_of_fold(folds), model.run
