"""Which rows a fold trains on, tunes on and holds out."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import StratifiedKFold

from netgain.config.compare import CompareConfig
from netgain.data.split import holdout
from netgain.errors import UserError

REGRESSION_STRATA = 10
MIN_TRAINING_ROWS = 4


@dataclass(frozen=True)
class Fold:
    """Positions in the table. `fitting` and `tuning` together are `train`; `held_out` is in none of them."""

    train: np.ndarray
    held_out: np.ndarray
    fitting: np.ndarray
    tuning: np.ndarray


def make_folds(
    y: np.ndarray, classes: np.ndarray | None, times: np.ndarray | None, config: CompareConfig, seed: int
) -> tuple[Fold, ...]:
    """Stratified by `classes`; folds of a numeric target, by its deciles."""
    if config.holdout is not None:
        splits = [holdout(np.arange(len(y)), config.holdout, seed=seed, strata=classes, times=times)]
    else:
        splits = _stratified(_quantile_groups(y, config.folds) if classes is None else classes, config.folds, seed)
    folds = []
    for number, (train, held_out) in enumerate(splits):
        fitting, tuning = holdout(train, config.tuning, seed=(seed + number) % 2**32, strata=classes, times=times)
        if len(fitting) < MIN_TRAINING_ROWS:
            raise UserError(f"A fold leaves {len(fitting)} rows to fit on, and needs {MIN_TRAINING_ROWS}. Bring more.")
        folds.append(Fold(*map(np.sort, (train, held_out, fitting, tuning))))
    return tuple(folds)


def _quantile_groups(y: np.ndarray, folds: int) -> np.ndarray:
    groups = max(1, min(REGRESSION_STRATA, len(y) // folds))
    return y.argsort(kind="stable").argsort() * groups // len(y)


def _stratified(strata: np.ndarray, folds: int, seed: int) -> list[tuple[np.ndarray, np.ndarray]]:
    if (largest := np.bincount(strata).max()) < folds:
        raise UserError(f"{len(strata)} rows are too few for {folds} stratified folds. Set compare.folds to {largest}.")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # it is then absent from some held-out folds
        return list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(strata, strata))
