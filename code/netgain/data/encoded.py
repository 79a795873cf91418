"""Each fold's features and matrices, as stage 00 leaves them on disk for the later stages."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from netgain.base.files import atomic, write_text
from netgain.base.task import Task
from netgain.config.network import FeaturesConfig
from netgain.data.features import Encoded, Features, StoredFeatures, fit_features
from netgain.data.folds import Folds

Matrices = Mapping[str, Sequence[Encoded]]  # by encoding, the plain one first; one `Encoded` a fold


def encode_folds(
    folds: Folds, task: Task, config: FeaturesConfig, folder: Path, *, seed: int, transformer: Any = None
) -> Features:
    """Fit the encodings on each fold's training rows, and save the matrices. Returns fold 0's features."""
    fitted: list[Features] = []
    for fold in range(len(folds)):
        train, validation, own = folds.training(fold), folds.validation(fold), fold_folder(folder, fold)
        names = list(fitted[0].stored.encodings) if fitted else None  # so that every fold offers the same encodings
        features = fit_features(train, task, config, seed=seed, transformer=transformer, names=names)
        write_text(own / "features.json", features.stored.model_dump_json())
        _save(own / "y_train.npy", train.target)
        _save(own / "y_validation.npy", validation.target)
        for name in features.stored.encodings:
            _save(own / f"{name}_train.npy", features.transform_training(train, name))
            _save(own / f"{name}_validation.npy", features.transform(validation.features, name))
        fitted.append(features)
    return fitted[0]


def load_matrices(folder: Path) -> Matrices:
    """They are memory-mapped, so that the workers of one machine share them."""
    matrices: dict[str, list[Encoded]] = {}
    for fold, stored in enumerate(read_features(folder)):
        own = fold_folder(folder, fold)
        y_train, y_validation = np.load(own / "y_train.npy"), np.load(own / "y_validation.npy")
        for name, encoding in stored.encodings.items():
            x_train, x_validation = (np.load(own / f"{name}_{part}.npy", "r") for part in ("train", "validation"))
            encoded = Encoded(x_train, y_train, x_validation, y_validation, encoding.one_hot, encoding.piecewise)
            matrices.setdefault(name, []).append(encoded)
    return matrices


def read_features(folder: Path) -> list[StoredFeatures]:
    count = max(1, len(list(folder.glob("fold_*"))))
    paths = [fold_folder(folder, fold) / "features.json" for fold in range(count)]
    return [StoredFeatures.model_validate_json(path.read_bytes()) for path in paths]


def sample_training_rows(matrices: Matrices, rows: int, rng: np.random.Generator) -> Matrices:
    """The same random rows of every encoding. The validation rows stay whole, so that all scores compare."""
    sizes = [len(fold.y_train) for fold in next(iter(matrices.values()))]
    if max(sizes) <= rows:
        return matrices
    samples = [np.sort(rng.permutation(size)[:rows]) for size in sizes]
    return {
        name: [
            replace(fold, x_train=fold.x_train[kept], y_train=fold.y_train[kept])
            for fold, kept in zip(folds, samples, strict=True)
        ]
        for name, folds in matrices.items()
    }


def fold_folder(folder: Path, fold: int) -> Path:
    return folder / f"fold_{fold}"


def _save(path: Path, array: np.ndarray) -> None:
    with atomic(path) as temporary:
        np.save(temporary, array)
