"""Opening a model that was saved in format 1: one validation set, and each network as one row of numbers."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import erf

from netgain.base.files import text_digest
from netgain.data.folds import NEVER_VALIDATED, Folds
from netgain.data.parts import Part, read_part
from netgain.models.network.objective import Head
from netgain.models.seed_model import SeedModel
from netgain.results.baselines import BaselineSettings
from netgain.results.network import NetworkSettings
from netgain.serving.model_files import baseline_from_arrays

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda x: np.maximum(x, 0),
    "gelu": lambda x: x * (1 + erf(x / 2**0.5)) / 2,
    "tanh": np.tanh,
}
NORM_VECTORS = {"none": 0, "layer": 2, "batch": 4}  # a scale and a shift; then BatchNorm's mean and variance
NORM_EPSILON = 1e-5


@dataclass(frozen=True)
class FlatNetwork:
    settings: NetworkSettings
    head: Head
    members: np.ndarray  # (members, values): each layer's weights, then its bias, then its normalization's vectors

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.head.scores(np.mean([self._outputs(x, values) for values in self.members], axis=0))

    def _outputs(self, x: np.ndarray, values: np.ndarray) -> np.ndarray:
        hidden, norm = self.settings.hidden, self.settings.norm
        for depth, (inputs, units) in enumerate(pairwise((x.shape[1], *hidden, self.head.outputs))):
            size = (inputs + 1 + (NORM_VECTORS[norm] if depth < len(hidden) else 0)) * units
            layer, values = values[:size].reshape(-1, units).astype(float), values[size:]
            x = x @ layer[:inputs] + layer[inputs]
            if vectors := list(layer[inputs + 1 :]):
                scale, shift, *running = vectors
                mean, variance = running or (x.mean(axis=1, keepdims=True), x.var(axis=1, keepdims=True))
                x = (x - mean) / np.sqrt(variance + NORM_EPSILON) * scale + shift
            if depth < len(hidden):
                x = ACTIVATIONS[self.settings.activation](x)
        return x


def migrate_card(card: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The model to ship was only in the stage's result, beside the model's folder."""
    result = folder.parent / "result.json"
    ship = json.loads(result.read_bytes())["ship"] if result.exists() else "network"
    return card | {"ship": ship, "seeds": [card.pop("seed")], "n_averaged": 1}


def read_networks(folder: Path) -> list[SeedModel]:
    models = []
    with np.load(folder / "networks.npz", allow_pickle=False) as arrays:
        for index, about in enumerate(json.loads((folder / "networks.json").read_bytes())["networks"]):
            old, objective = about["head"], about["head"]["objective"]
            settings = NetworkSettings(**about["settings"], balance=objective["balance"])
            head = Head(outputs=old["outputs"], scale=old["scale"], class_weights=objective["class_weights"])
            network = FlatNetwork(settings, head, arrays[f"state_{index}"])
            models.append(SeedModel(settings, (network,), np.array(old["class_rows"])))
    return models


def read_baseline(folder: Path, settings: BaselineSettings) -> list[SeedModel]:
    identity = settings.model_copy(update={"options": dict(sorted(settings.options.items()))})
    name = f"{settings.name}-{text_digest(identity.model_dump_json())[:12]}.npz"
    with np.load(folder / "baselines" / name, allow_pickle=False) as file:
        baseline = baseline_from_arrays(dict(file))
    return [SeedModel(settings, (baseline,), baseline.class_rows)]


def read_folds(folder: Path) -> Folds:
    train, validation = read_part(folder / "train"), read_part(folder / "validation")
    features = pd.concat([train.features, validation.features])
    features = features.astype(dict.fromkeys(train.features.select_dtypes("category"), "category"))
    groups = None if train.groups is None else np.append(train.groups, np.full(len(validation), -1))
    rows = Part(features, np.append(train.target, validation.target), groups)
    return Folds(rows, np.repeat([NEVER_VALIDATED, 0], [len(train), len(validation)]))
