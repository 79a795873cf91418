"""What the network and every baseline have in common: a trainer turns settings and a seed into one seed's model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from netgain.data.features import Encoded
from netgain.results.baselines import BaselineSettings
from netgain.results.network import NetworkSettings, TrainingRun

Settings = NetworkSettings | BaselineSettings


class FoldModel(Protocol):
    """Fitted on the training rows of one fold."""

    def predict(self, x: np.ndarray) -> np.ndarray:
        """x (rows, inputs), as that fold encodes them -> scores in the shape that `netgain.base.task` describes."""


@dataclass(frozen=True)
class SeedModel:
    """One model a fold. A new row gets their average, and a validation row the model of its own fold."""

    settings: Settings
    folds: tuple[FoldModel, ...]
    class_rows: np.ndarray  # (classes,) training rows; empty for regression
    run: TrainingRun | None = None  # a network's

    @property
    def diverged(self) -> bool:
        return self.run is not None and self.run.diverged

    def predict(self, inputs: dict[int, np.ndarray]) -> np.ndarray:
        """The average over the folds in `inputs`, each of which has encoded the same rows."""
        scores = np.mean([self.folds[fold].predict(x) for fold, x in inputs.items()], axis=0, dtype=float)
        return rebalance(scores, self.class_rows, self.settings.balance)

    def out_of_fold(self, folds: Sequence[Encoded]) -> np.ndarray:
        return np.concatenate([self.predict({fold: data.x_validation}) for fold, data in enumerate(folds)])


class Trainer(Protocol):
    def fit(self, settings: Any, folds: Sequence[Encoded], seed: int) -> SeedModel:
        """Each fold's validation rows only decide when to stop."""

    def uses_seed(self, settings: Any) -> bool:
        """If not, one fit stands for all the seeds."""


def rebalance(probabilities: np.ndarray, class_rows: np.ndarray, power: float) -> np.ndarray:
    """At power 1, the probabilities that would hold if all classes were equally common."""
    if power == 0:
        return probabilities
    weighted = probabilities / np.maximum(class_rows, 1) ** power
    return weighted / weighted.sum(axis=1, keepdims=True)


def count_classes(y: np.ndarray, n_classes: int) -> np.ndarray:
    return np.bincount(y, minlength=n_classes) if n_classes else np.zeros(0, dtype=int)


def derived_seeds(count: int, *origin: int) -> list[int]:
    """Unrelated seeds that follow from `origin`, and that every library accepts."""
    return [int(word) >> 1 for word in np.random.SeedSequence(origin).generate_state(count)]


def search_seeds(seed: int, count: int) -> list[int]:
    """Those of stages 01 to 04."""
    return derived_seeds(count, seed, 1)


def final_seeds(seed: int, count: int) -> list[int]:
    """Those of stage 05, which played no part in any choice."""
    return derived_seeds(count, seed, 2)
