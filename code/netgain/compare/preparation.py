"""From text to matrices, with everything fitted on the rows that a model learns from."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netgain.config.compare import CompareConfig, TableConfig
from netgain.config.network import FeaturesConfig
from netgain.data.audit import useless_columns
from netgain.data.columns import infer_schema
from netgain.data.features import PLAIN, Encoded, Encoding, fit_features
from netgain.data.parts import Part
from netgain.task import Task

NOISE_SHARE = 0.1


@dataclass(frozen=True)
class TextRows:
    cells: pd.DataFrame
    y: np.ndarray


def typed_parts(train: TextRows, scored: TextRows, config: TableConfig) -> tuple[Part, Part]:
    schema = infer_schema(train.cells, config)
    train_frame, scored_frame = schema.parse(train.cells)[0], schema.parse(scored.cells)[0]
    useless = [name for finding in useless_columns(train_frame, config.keep) for name in finding.columns]
    return Part(train_frame.drop(columns=useless), train.y), Part(scored_frame.drop(columns=useless), scored.y)


def encode(train: Part, scored: Part, task: Task, config: CompareConfig, seed: int) -> tuple[Encoded, Encoding]:
    """The scored rows stand where `Encoded` has its validation rows."""
    options = FeaturesConfig(encodings=("minmax",) if config.scaling == "minmax" else (), missing="fill")
    # Fitted before any filling by class, so that a scored row's gap gets the mean or mode of the values really seen.
    features = fit_features(train, task, options, seed=seed)
    name = features.summaries[-1].name if config.scaling == "minmax" else PLAIN
    if config.fill == "per_class" and task.is_classification:
        train = fill_by_class(train)
    return features.encode(train, scored, name), features.stored.encodings[name]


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


def add_noise(train: Part, scored: Part, kind: str, rng: np.random.Generator) -> tuple[Part, Part]:
    """Shuffle a tenth of the columns (at least one), or of each column's cells. No value crosses between the parts."""
    n_columns = train.features.shape[1]
    columns = np.arange(n_columns)
    if kind == "features":
        columns = rng.choice(n_columns, math.ceil(NOISE_SHARE * n_columns), replace=False)

    def noisy(part: Part) -> Part:
        frame = part.features.copy()
        for name in frame.columns[columns]:
            hit = rng.random(len(frame)) < (1 if kind == "features" else NOISE_SHARE)
            frame[name] = frame[name].array[np.where(hit, rng.permutation(len(frame)), np.arange(len(frame)))]
        return replace(part, features=frame)

    return noisy(train), noisy(scored)
