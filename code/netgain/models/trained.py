"""A trained network, and how it is stored: arrays and JSON, so that loading it runs no code."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from netgain.files import atomic, write_text
from netgain.models.architecture import count_parameters
from netgain.models.objective import Head
from netgain.record import Record
from netgain.results.network import Curves, NetworkSettings

Run = tuple[NetworkSettings, int]  # a configuration and a seed


@dataclass(frozen=True)
class TrainedNetwork:
    settings: NetworkSettings
    inputs: int
    head: Head
    curves: Curves
    diverged: bool  # if so, its weights and scores are of no use
    state: np.ndarray  # (members, numbers) float32, from the best epoch
    validation_scores: np.ndarray

    @property
    def parameters(self) -> int:
        return count_parameters(self.settings, self.inputs, self.head.outputs)

    def predict(self, x: np.ndarray) -> np.ndarray:
        """x (rows, inputs) -> scores as `netgain.task` describes them."""
        from netgain.models.network import Stack, as_tensor

        stack = Stack(self.settings, self.inputs, self.head.outputs, as_tensor(self.state).clone())
        logits = stack.predict(as_tensor(np.asarray(x, np.float32)), self.settings.members)
        return self.head.scores(logits[0].numpy())


class _Description(Record):
    settings: NetworkSettings
    inputs: int
    head: Head
    curves: Curves
    diverged: bool


class _Descriptions(Record):
    format: Literal[1] = 1
    networks: tuple[_Description, ...]


def save_networks(networks: Sequence[TrainedNetwork], folder: Path) -> None:
    descriptions = tuple(_Description.model_validate(network, from_attributes=True) for network in networks)
    write_text(folder / "networks.json", _Descriptions(networks=descriptions).model_dump_json())
    arrays = {f"state_{index}": network.state for index, network in enumerate(networks)}
    arrays |= {f"validation_{index}": network.validation_scores for index, network in enumerate(networks)}
    with atomic(folder / "networks.npz") as path:
        np.savez(path, allow_pickle=False, **arrays)


def load_networks(folder: Path) -> list[TrainedNetwork]:
    descriptions = _Descriptions.model_validate_json((folder / "networks.json").read_bytes()).networks
    with np.load(folder / "networks.npz", allow_pickle=False) as arrays:
        return [
            TrainedNetwork(
                **dict(description), state=arrays[f"state_{index}"], validation_scores=arrays[f"validation_{index}"]
            )
            for index, description in enumerate(descriptions)
        ]
