"""From text to matrices, with everything fitted on the rows that a model learns from."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.compare.tables import Dataset
from netgain.config.compare import CompareConfig
from netgain.config.network import FeaturesConfig
from netgain.data.audit import useless_columns
from netgain.data.columns import infer_schema
from netgain.data.features import PLAIN, Encoded, Encoding, fit_features
from netgain.data.parts import Part

NOISE_SHARE = 0.1


@dataclass(frozen=True)
class Prepared:
    data: Encoded
    x_held_out: np.ndarray
    encoding: Encoding


def typed_parts(dataset: Dataset, *rows: np.ndarray) -> list[Part]:
    """The first rows decide the columns' types, and which columns are useless."""
    data = dataset.study.config.data
    frame, _ = infer_schema(dataset.cells.iloc[rows[0]], data).parse(dataset.cells)
    useless = [name for finding in useless_columns(frame.iloc[rows[0]], data.keep) for name in finding.columns]
    return [Part(frame.drop(columns=useless), dataset.y).take(own) for own in rows]


def encode(parts: list[Part], task: Task, config: CompareConfig, noise: str | None, seed: int) -> Prepared:
    """`parts` are the training rows, the validation rows and, if those are others, the held-out rows."""
    train, *scored = add_noise(parts, noise, np.random.default_rng(seed)) if noise else parts
    options = FeaturesConfig(encodings=("minmax",) if config.scaling == "minmax" else (), missing="fill")
    # Fitted before any filling by class, so that a scored row's gap gets the mean or mode of the values really seen.
    features = fit_features(train, task, options, seed=seed)
    name = features.summaries[-1].name if config.scaling == "minmax" else PLAIN
    if config.fill == "per_class" and task.is_classification:
        train = fill_by_class(train)
    data = features.encode(train, scored[0], name)
    return Prepared(data, features.transform(scored[-1].features, name), features.stored.encodings[name])


def fill_by_class(train: Part) -> Part:
    """For training rows only: on a scored row, the filled value would carry its class into its inputs."""
    frame = train.features.copy()
    for name in frame.columns[frame.isna().any()]:
        is_category = isinstance(frame[name].dtype, pd.CategoricalDtype)
        for label in np.unique(train.target):
            in_class = train.target == label
            known = frame.loc[in_class, name].dropna()
            if len(known):
                frame.loc[in_class & frame[name].isna(), name] = known.mode().iloc[0] if is_category else known.mean()
    return replace(train, features=frame)


def add_noise(parts: list[Part], kind: str, rng: np.random.Generator) -> list[Part]:
    """Shuffle a tenth of the columns (at least one), or of each column's cells. No value crosses between the parts."""
    n_columns = parts[0].features.shape[1]
    columns = np.arange(n_columns)
    if kind == "features":
        columns = rng.choice(n_columns, math.ceil(NOISE_SHARE * n_columns), replace=False)

    def noisy(part: Part) -> Part:
        frame = part.features.copy()
        for name in frame.columns[columns]:
            hit = rng.random(len(frame)) < (1 if kind == "features" else NOISE_SHARE)
            frame[name] = frame[name].array[np.where(hit, rng.permutation(len(frame)), np.arange(len(frame)))]
        return replace(part, features=frame)

    return [noisy(part) for part in parts]
