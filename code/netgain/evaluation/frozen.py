"""The models that the frozen decision names, fitted on the training rows and ready for new ones."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netgain.data.features import Features, load_encoded, load_features
from netgain.errors import UserError
from netgain.evaluation.predictions import ENSEMBLE, NETWORK, PLAIN_LINEAR
from netgain.models.baseline_files import frozen_baselines
from netgain.models.baselines import FittedBaseline
from netgain.models.saved import predict_rows, widest_input
from netgain.models.training import TrainedNetwork, final_seeds, train_networks
from netgain.results.tuning import Decision
from netgain.study import Study
from netgain.task import Task


@dataclass(frozen=True)
class FrozenModels:
    features: Features
    baselines: Mapping[str, FittedBaseline]
    networks: Sequence[TrainedNetwork]  # one a seed

    @property
    def width(self) -> int:
        """Of the widest encoding in use."""
        return widest_input([*self.baselines.values(), *self.networks], self.features)

    def predict(self, frame: pd.DataFrame) -> dict[str, list[np.ndarray]]:
        """Every model's scores, one array a seed. The seeds' average is a model of its own."""
        scores = predict_rows([*self.baselines.values(), *self.networks], self.features, frame)
        baselines = {name: [scores[index]] for index, name in enumerate(self.baselines)}
        seeds = scores[len(baselines) :]
        return baselines | {NETWORK: seeds, ENSEMBLE: [np.mean(seeds, axis=0)]}


def stored_features(study: Study) -> Features:
    folder, reference = study.folder("00"), study.config.features.transformer
    if reference is None:
        return load_features(folder)
    from netgain.data.team import load_transformer

    return load_features(folder, load_transformer(study.root, reference, folder))


def final_baselines(study: Study, task: Task, decision: Decision) -> dict[str, FittedBaseline]:
    chosen = {settings.name: settings for settings in decision.baselines} | {PLAIN_LINEAR: decision.plain_linear}
    return dict(zip(chosen, frozen_baselines(study, task, list(chosen.values())), strict=True))


def final_networks(study: Study, task: Task, decision: Decision) -> list[TrainedNetwork]:
    """One for each fresh seed that did not diverge. Fewer than two would leave the seeds' spread unknown."""
    config, settings = study.config, decision.network
    runs = [(settings, seed) for seed in final_seeds(config.seed, config.evaluation.seeds)]
    data = {settings.encoding: load_encoded(study.folder("00"), settings.encoding)}
    trained = train_networks(
        runs, data, task, decision.objective, workers=study.workers, device=config.device, description="Final networks"
    )
    networks = [network for network in trained if not network.diverged]
    if len(networks) < 2:
        raise UserError(
            f"The chosen network diverged with {len(runs) - len(networks)} of its {len(runs)} final seeds, at learning "
            f"rate {settings.learning_rate:g}, and at least two must finish. The test rows were not opened. "
            "Lower `search.learning_rates`."
        )
    return networks
