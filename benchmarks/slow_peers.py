"""Fits one slow peer to a binary task: python slow_peers.py NAME FOLDER

It reads train.csv, validation.csv and scored.csv, and writes outcome.json. It imports nothing of netgain, so it runs
in any environment that has the peer.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

Rows = tuple[pd.DataFrame, pd.Series]


def mljar(train: Rows, validation: Rows, folder: Path) -> tuple[Any, Callable[[], object]]:
    """Five models and their report. It makes a validation split of its own, so it gets both parts."""
    from supervised import AutoML

    model = AutoML(mode="Explain", eval_metric="auc", results_path=str(folder / "mljar"), verbose=0)
    x, y = (pd.concat(pair, ignore_index=True) for pair in zip(train, validation, strict=True))
    return model, lambda: model.fit(x, y)


def realmlp(train: Rows, validation: Rows, folder: Path) -> tuple[Any, Callable[[], object]]:
    """Stopped on log loss and without label smoothing: its defaults aim at accuracy, not at ROC-AUC."""
    from pytabkit import RealMLP_TD_Classifier

    model = RealMLP_TD_Classifier(val_metric_name="cross_entropy", use_ls=False, **_common(folder))
    return model, lambda: model.fit(*train, X_val=validation[0], y_val=validation[1])


def tabm(train: Rows, validation: Rows, folder: Path) -> tuple[Any, Callable[[], object]]:
    """TabM-mini with piecewise-linear embeddings."""
    from pytabkit import TabM_D_Classifier

    model = TabM_D_Classifier(
        arch_type="tabm-mini", num_emb_type="pwl", val_metric_name="cross_entropy", patience=8, **_common(folder)
    )
    return model, lambda: model.fit(*train, X_val=validation[0], y_val=validation[1])


def _common(folder: Path) -> dict[str, Any]:
    return {"device": "cpu", "n_threads": 1, "random_state": 0, "tmp_folder": folder / "fitting"}


def read(path: Path) -> Rows:
    frame = pd.read_csv(path)
    text = frame.columns.difference(frame.select_dtypes("number").columns)
    frame[text] = frame[text].fillna("missing").astype(object)
    return frame.drop(columns="label"), frame["label"]


if __name__ == "__main__":
    name, folder = sys.argv[1], Path(sys.argv[2])
    prepare = {"mljar-supervised": mljar, "RealMLP": realmlp, "TabM": tabm}[name]
    model, fit = prepare(read(folder / "train.csv"), read(folder / "validation.csv"), folder)
    # The neural peers have one thread, so their processor time is their time on an idle machine.
    clock = time.perf_counter if prepare is mljar else time.process_time
    started = clock()
    fit()
    seconds = clock() - started
    scores = model.predict_proba(read(folder / "scored.csv")[0])[:, 1]
    (folder / "outcome.json").write_text(json.dumps({"seconds": seconds, "scores": scores.tolist()}))
