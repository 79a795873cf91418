"""Fits one peer with its defaults: python fit_peer.py NAME KIND FOLDER

It reads train.csv and test.csv, and writes outcome.json. It imports nothing of netgain, so it runs in any environment
that has the peer.
"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def catboost(train: pd.DataFrame, test: pd.DataFrame, kind: str, folder: Path) -> Any:
    from catboost import CatBoostClassifier, CatBoostRegressor

    text = list(test.select_dtypes(exclude="number"))
    x, x_test = (frame[test.columns].fillna(dict.fromkeys(text, "missing")) for frame in (train, test))
    estimator = CatBoostRegressor if kind == "regression" else CatBoostClassifier
    model = estimator(cat_features=text, verbose=False, allow_writing_files=False, thread_count=1).fit(
        x, train["label"]
    )
    return model.predict(x_test) if kind == "regression" else model.predict_proba(x_test)


def autogluon(train: pd.DataFrame, test: pd.DataFrame, kind: str, folder: Path) -> Any:
    from autogluon.tabular import TabularPredictor

    metric = {"binary": "roc_auc", "multiclass": "f1_macro", "regression": "mean_absolute_error"}[kind]
    model = TabularPredictor("label", problem_type=kind, eval_metric=metric, path=str(folder / "fit"), verbosity=0)
    model.fit(train, presets="medium", num_cpus=1)
    return model.predict(test) if kind == "regression" else model.predict_proba(test).sort_index(axis=1)


def mljar(train: pd.DataFrame, test: pd.DataFrame, kind: str, folder: Path) -> Any:
    """Five models and their report."""
    from supervised import AutoML

    metric = {"binary": "auc", "multiclass": "f1", "regression": "mae"}[kind]
    model = AutoML(mode="Explain", eval_metric=metric, results_path=str(folder / "fit"), verbose=0)
    model.fit(train[test.columns], train["label"])
    return model.predict(test) if kind == "regression" else model.predict_proba(test)


if __name__ == "__main__":
    name, kind, folder = sys.argv[1], sys.argv[2], Path(sys.argv[3])
    fit = {"CatBoost": catboost, "AutoGluon": autogluon, "mljar": mljar}[name]
    started = time.perf_counter()  # with the peer's imports, as netgain's time has its own
    scores = np.asarray(fit(pd.read_csv(folder / "train.csv"), pd.read_csv(folder / "test.csv"), kind, folder), float)
    outcome = {
        "seconds": time.perf_counter() - started,
        "scores": (scores[:, 1] if kind == "binary" else scores).tolist(),
    }
    (folder / "outcome.json").write_text(json.dumps(outcome))
