"""Which text columns tell something about the target that the other columns do not."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from netgain.base.phrases import yaml_text
from netgain.base.task import Task
from netgain.config.data import DataConfig
from netgain.data.audit.quick_model import as_matrix, strongest_columns
from netgain.data.columns import match_column
from netgain.data.eda import text_columns, text_sample
from netgain.data.features import inner_folds, target_columns
from netgain.data.parts import Part
from netgain.data.words import Vocabulary, predict_out_of_fold
from netgain.results.pipeline import Finding

STANDARD_ERRORS = 3  # out-of-fold predictions are not independent, so noise passes this more often than a z-test says


def without_text(train: Part) -> Part:
    """For the quick models, which cannot read. In a table of nothing but text, each text becomes a level."""
    others = list(train.features.columns.drop(text_columns(train.features)))
    return train.select(others) if others else replace(train, features=train.features.astype("category"))


def screen_texts(train: Part, task: Task, config: DataConfig, *, seed: int) -> tuple[list[str], list[Finding]]:
    """The columns to use, and why a text is left out. A text that the config names is always used."""
    texts = text_columns(train.features)
    doubtful = [name for name in texts if not match_column([*config.keep, *config.types], name)]
    unhelpful = []
    if doubtful:
        sample = text_sample(train)
        folds = inner_folds(sample, seed)
        residuals = _residuals(sample, task, folds, seed)
        unhelpful = [name for name in doubtful if not _predicts(sample.features[name], residuals, folds)]
    if len(unhelpful) == train.features.shape[1]:  # there is nothing else to learn from
        unhelpful = []
    findings = [
        Finding.of("unhelpful_text", columns=[name], setting=f"data.types: {{{yaml_text(name)}: text}}")
        for name in unhelpful
    ]
    return [name for name in train.features if name not in unhelpful], findings


def _residuals(sample: Part, task: Task, folds: np.ndarray, seed: int) -> np.ndarray:
    """(rows, target columns) what a small forest cannot predict from the columns that are not text."""
    targets, others = target_columns(sample.target, task), without_text(sample)
    if np.ptp(folds) and len(text_columns(sample.features)) < sample.features.shape[1]:
        x = as_matrix(others.features[strongest_columns(others, task, np.random.default_rng(seed))])
        forest = ExtraTreesRegressor(20, min_samples_leaf=3, random_state=seed)
        predicted = cross_val_predict(forest, x, targets.squeeze(), cv=PredefinedSplit(folds))
        targets = targets - predicted.reshape(targets.shape)
    return targets - targets.mean(axis=0)


def _predicts(texts: pd.Series, residuals: np.ndarray, folds: np.ndarray) -> bool:
    """Whether its out-of-fold predictions of the residuals go with them, beyond chance."""
    agreement = (predict_out_of_fold(texts, Vocabulary.fit(texts), residuals, folds) * residuals).sum(axis=1)
    return bool(agreement.mean() > STANDARD_ERRORS * agreement.std() / len(agreement) ** 0.5)
