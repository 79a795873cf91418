"""The chosen models, ready for new rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netgain.data.features import Features
from netgain.models.seed_model import SeedModel

CHUNK_CELLS = 20_000_000  # rows × inputs that are encoded at a time


@dataclass(frozen=True)
class FinalModels:
    features: Sequence[Features]  # one a fold
    n_averaged: int  # the first so many folds predict new rows
    models: Mapping[str, Sequence[SeedModel]]  # by name, one a seed

    @property
    def width(self) -> int:
        """Of the widest encoding in use."""
        return max(self.features[0].stored.encodings[name].summary.width for name in self._encodings)

    def predict(self, frame: pd.DataFrame, folds: Iterable[int] | None = None) -> dict[str, list[np.ndarray]]:
        """By name, each seed's scores for parsed rows. Validation rows name their own fold in `folds`."""
        folds = list(range(self.n_averaged) if folds is None else folds)
        chunks: dict[str, list[list[np.ndarray]]] = {name: [] for name in self.models}
        step = max(1, CHUNK_CELLS // (self.width * len(folds)))
        for start in range(0, len(frame), step):
            rows = frame.iloc[start : start + step]
            inputs = {e: {fold: self.features[fold].transform(rows, e) for fold in folds} for e in self._encodings}
            for name, seeds in self.models.items():
                chunks[name].append([model.predict(inputs[model.settings.encoding]) for model in seeds])
        return {name: list(np.concatenate(parts, axis=1)) for name, parts in chunks.items()}

    def predict_out_of_fold(self, frame: pd.DataFrame, folds: np.ndarray, name: str) -> np.ndarray:
        """The seeds' average for validation rows, each from the models of its own fold, which never saw it."""
        order, parts = np.argsort(folds, kind="stable"), []
        for fold in np.unique(folds):
            parts.append(np.mean(self.predict(frame[folds == fold], [fold])[name], axis=0))
        return np.concatenate(parts)[np.argsort(order)]

    def after_transformer(self) -> "FinalModels":
        """The same models, for rows that the team's transformer has already made."""
        stored = [one.stored.model_copy(update={"uses_transformer": False}) for one in self.features]
        return replace(self, features=list(map(Features, stored)))

    @property
    def _encodings(self) -> set[str]:
        return {seeds[0].settings.encoding for seeds in self.models.values()}
