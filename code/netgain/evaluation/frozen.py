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
from netgain.models.training import TrainedNetwork, final_seeds, train_networks
from netgain.results.tuning import Decision
from netgain.study import Study
from netgain.task import Task

CHUNK_CELLS = 20_000_000  # rows × inputs that are encoded at a time


@dataclass(frozen=True)
class FrozenModels:
    features: Features
    baselines: Mapping[str, FittedBaseline]
    networks: Sequence[TrainedNetwork]  # one a seed

    @property
    def width(self) -> int:
        """Of the widest encoding in use."""
        return max(summary.width for summary in self.features.summaries if summary.name in self._encodings)

    @property
    def _encodings(self) -> list[str]:
        baselines = [baseline.settings.encoding for baseline in self.baselines.values()]
        return sorted({self.networks[0].settings.encoding, *baselines})

    def predict(self, frame: pd.DataFrame) -> dict[str, list[np.ndarray]]:
        """Every model's scores, one array a seed. The seeds' average is a model of its own."""
        step = max(1, CHUNK_CELLS // self.width)
        chunks = [self._predict(frame.iloc[start : start + step]) for start in range(0, len(frame), step)]
        scores = {name: list(np.concatenate([chunk[name] for chunk in chunks], 1, dtype=float)) for name in chunks[0]}
        return scores | {ENSEMBLE: [np.mean(scores[NETWORK], axis=0)]}

    def _predict(self, frame: pd.DataFrame) -> dict[str, list[np.ndarray]]:
        inputs = {encoding: self.features.transform(frame, encoding) for encoding in self._encodings}
        scores = {name: [model.predict(inputs[model.settings.encoding])] for name, model in self.baselines.items()}
        return scores | {NETWORK: [network.predict(inputs[network.settings.encoding]) for network in self.networks]}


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
