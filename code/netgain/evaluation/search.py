"""Training configurations and ranking them on the validation rows."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.data.features import Encoded
from netgain.errors import UserError
from netgain.evaluation.search_space import Space, changed
from netgain.evaluation.threshold import validation_score
from netgain.models.training import Run, TrainedNetwork, train_networks
from netgain.results.network import NetworkSettings, Objective
from netgain.results.tuning import Finalist, RegularizerResult, Trial
from netgain.task import METRICS, Task
from netgain.workers import Workers

ROUND_SIZE = 10  # configurations, after which the search moves to the best so far


@dataclass(frozen=True)
class Search:
    task: Task
    metric: str
    costs: CostsConfig
    objective: Objective
    data: Mapping[str, Encoded]
    workers: Workers
    device: str = "cpu"

    def compare_regularizers(self, space: Space, seed: int) -> list[RegularizerResult]:
        """Each one at its own best learning rate, since a regularizer can change which rate suits."""
        variants, rates = space.regularized(), space.axes["learning_rate"]
        runs = [(changed(settings, learning_rate=rate), seed) for settings in variants.values() for rate in rates]
        networks = iter(self.train(runs, "regularizers"))
        results = []
        for name in variants:
            trials = [(self.trial(network), network.curves) for network in (next(networks) for _ in rates)]
            best, curves = min(trials, key=lambda pair: self.rank(pair[0]))
            fields = {"name": name, "best": best, "learning_rates": rates, "validation_curve": curves.validation_loss}
            results.append(RegularizerResult.model_validate(fields))
        return results

    def explore(self, space: Space, count: int, seed: int) -> list[Trial]:
        """Try every encoding, then change one setting at a time of the best so far. Returns the best first."""
        trials: list[Trial] = []
        waiting = space.first_round()[: max(len(space.axes["encoding"]), count // 2)]
        while waiting := waiting[: count - len(trials)]:
            networks = self.train([(settings, seed) for settings in waiting], "search")
            trials = sorted([*trials, *map(self.trial, networks)], key=self.rank)
            tried = {trial.settings for trial in trials}
            nearby = dict.fromkeys(settings for trial in trials for settings in space.neighbours(trial.settings))
            waiting = [settings for settings in nearby if settings not in tried][:ROUND_SIZE]
        return trials

    def judge(
        self, candidates: Sequence[NetworkSettings], seeds: Sequence[int]
    ) -> list[tuple[Finalist, list[TrainedNetwork]]]:
        """Each candidate with its networks, best mean first. One that diverges on some seed ranks below the steady."""
        networks = iter(self.train([(settings, seed) for settings in candidates for seed in seeds], "finalists"))
        judged = []
        for settings in candidates:
            if sound := [network for network in (next(networks) for _ in seeds) if not network.diverged]:
                scores = tuple(map(self.score, sound))
                std = statistics.stdev(scores) if len(scores) > 1 else 0.0
                judged.append(
                    (Finalist(settings=settings, scores=scores, mean=statistics.fmean(scores), std=std), sound)
                )
        if not judged:
            raise UserError("Every configuration diverged. Lower `training.learning_rate` or `search.learning_rates`.")
        return sorted(judged, key=lambda pair: (-len(pair[1]), -METRICS[self.metric].sign * pair[0].mean))

    def train(self, runs: Sequence[Run], description: str) -> list[TrainedNetwork]:
        return train_networks(
            runs,
            self.data,
            self.task,
            self.objective,
            workers=self.workers,
            device=self.device,
            description=description,
        )

    def score(self, network: TrainedNetwork) -> float:
        y = self.data[network.settings.encoding].y_validation
        return validation_score(self.metric, self.task, y, network.validation_scores, self.costs)

    def trial(self, network: TrainedNetwork) -> Trial:
        return Trial(
            settings=network.settings,
            parameters=network.parameters,
            score=None if network.diverged else self.score(network),
            validation_loss=None if network.diverged else min(network.curves.validation_loss),
            best_epoch=network.curves.best_epoch,
            stop_epoch=network.curves.stop_epoch,
        )

    def rank(self, trial: Trial) -> tuple[float, float]:
        """Lower is better. On few rows scores often tie, and the loss then decides."""
        if trial.score is None or trial.validation_loss is None:
            return np.inf, np.inf
        return -METRICS[self.metric].sign * trial.score, trial.validation_loss


def sample_training_rows(data: Mapping[str, Encoded], rows: int, rng: np.random.Generator) -> dict[str, Encoded]:
    """The same random rows of every encoding. The validation rows stay whole, so that all scores compare."""
    total = len(next(iter(data.values())).y_train)
    if total <= rows:
        return dict(data)
    kept = np.sort(rng.choice(total, rows, replace=False))
    return {name: replace(d, x_train=d.x_train[kept], y_train=d.y_train[kept]) for name, d in data.items()}
