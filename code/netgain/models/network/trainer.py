"""The network as the rest of netgain sees it. PyTorch is slow to import, so only `bridge.py` and what it uses do."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netgain.data.features import Encoded
from netgain.data.team.code_copy import CodeCopy
from netgain.models.network.objective import Head
from netgain.models.network.recipe import Recipe
from netgain.models.seed_model import SeedModel, count_classes
from netgain.results.network import NetworkSettings


@dataclass(frozen=True)
class FoldNetwork:
    module: CodeCopy
    settings: NetworkSettings
    inputs: int  # of the widest fold; a narrower fold's further inputs are zero
    head: Head
    members: tuple[dict[str, np.ndarray], ...]  # each one's `state_dict`, from the best epoch

    def predict(self, x: np.ndarray) -> np.ndarray:
        from netgain.models.network import bridge

        outputs = bridge.mean_outputs(self.module, self.settings, self.members, x, self.inputs, self.head.outputs)
        return self.head.scores(outputs)


@dataclass(frozen=True)
class NetworkTrainer(Recipe):
    def uses_seed(self, settings: NetworkSettings) -> bool:
        return True

    def fit(self, settings: NetworkSettings, folds: Sequence[Encoded], seed: int) -> SeedModel:
        from netgain.models.network import bridge

        inputs, members = bridge.widest(folds), settings.members
        states, heads, run = bridge.train_folds(self, settings, folds, seed)
        models = tuple(
            FoldNetwork(self.code.module, settings, inputs, head, tuple(states[fold * members : (fold + 1) * members]))
            for fold, head in enumerate(heads)
        )
        return SeedModel(settings, models, count_classes(folds[0].y_train, len(self.task.classes)), run)
