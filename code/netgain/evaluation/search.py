"""Training configurations and ranking them on the validation rows."""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from netgain.config.evaluation import CostsConfig
from netgain.data.features import Encoded
from netgain.errors import UserError
from netgain.evaluation.baseline_search import BALANCES
from netgain.evaluation.search_space import CLEAR_GAIN, TURNS, Space, changed, contenders
from netgain.evaluation.threshold import validation_score
from netgain.models.baselines import BALANCED_METRICS, rebalance
from netgain.models.training import Run, TrainedNetwork, train_networks
from netgain.results.network import NetworkSettings, Objective
from netgain.results.tuning import Finalist, RegularizerResult, Trial
from netgain.task import METRICS, Task
from netgain.workers import Workers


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

    def winning_norms(self, regularizers: Sequence[RegularizerResult]) -> list[str]:
        """The better normalization, if it beat none. It is slow to train, so it must earn its place in the search."""
        trials = [result.best for result in regularizers if result.name in ("none", "batch_norm", "layer_norm")]
        return [min(trials, key=self.rank).settings.norm]

    def explore(self, space: Space, count: int, seed: int) -> list[Trial]:
        """Try every encoding; then vary the shape and the training of the best so far, in turn. Best first."""
        trials: list[Trial] = []
        waiting = space.first_round()[: max(len(space.axes["encoding"]) + 1, count * 3 // 8)]
        turns = itertools.cycle(TURNS)
        while waiting := waiting[: count - len(trials)]:
            networks = self.train([(settings, seed) for settings in waiting], "search")
            trials = sorted([*trials, *map(self.trial, networks)], key=self.rank)
            centres = [*contenders(trials, self.metric), *trials]
            waiting = next(filter(None, (_untried(space, centres, next(turns)) for _ in TURNS)), [])
            if len(trials) < count * 5 // 8:  # leave room for the next turn
                waiting = waiting[: math.ceil((count - len(trials)) / 2)]
        return trials

    def judge(
        self, candidates: Sequence[NetworkSettings], seeds: Sequence[int]
    ) -> list[tuple[Finalist, list[TrainedNetwork]]]:
        """Each candidate with its networks, best mean first. One that diverges on some seed ranks below the steady."""
        networks = iter(self.train([(settings, seed) for settings in candidates for seed in seeds], "finalists"))
        judged = []
        for settings in candidates:
            if sound := [network for network in (next(networks) for _ in seeds) if not network.diverged]:
                balance = self.balance(sound)
                scores = tuple(self.score(network, balance) for network in sound)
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

    def score(self, network: TrainedNetwork, balance: float | None = None) -> float:
        """The main metric on validation: at the best threshold, and at the best balance unless one is given."""
        y, scores = self.data[network.settings.encoding].y_validation, network.validation_scores
        balanced = rebalance(
            scores, np.array(network.head.class_rows), self.balance([network]) if balance is None else balance
        )
        return validation_score(self.metric, self.task, y, balanced, self.costs)

    def averaging_pays(self, networks: Sequence[TrainedNetwork]) -> bool:
        """Whether the mean prediction of a configuration's seeds clearly beats the seeds on their own."""
        average = replace(networks[0], validation_scores=np.mean([n.validation_scores for n in networks], axis=0))
        alone = statistics.fmean(map(self.score, networks))
        return METRICS[self.metric].sign * (self.score(average) - alone) > CLEAR_GAIN * abs(alone)

    def balance(self, networks: Sequence[TrainedNetwork]) -> float:
        """How far to favour the rare classes, where the metric counts every class alike. The baselines may too."""
        if self.task.kind != "multiclass" or self.metric not in BALANCED_METRICS:
            return 0
        sign = METRICS[self.metric].sign
        return max(BALANCES, key=lambda power: sign * sum(self.score(network, power) for network in networks))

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


def _untried(space: Space, trials: Sequence[Trial], axes: Sequence[str]) -> list[NetworkSettings]:
    """The neighbours that are left of the first trial that has any."""
    tried = {trial.settings for trial in trials}
    rounds = ([each for each in space.neighbours(trial.settings, axes) if each not in tried] for trial in trials)
    return next(filter(None, rounds), [])
