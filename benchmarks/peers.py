"""Peers that learn from all of a study's rows outside the test, and are scored on its test rows."""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from netgain.base.errors import UserError
from netgain.base.task import METRICS
from netgain.config.study import Study
from netgain.data.encodings import CALENDAR_PARTS, Source
from netgain.data.folds import Folds
from netgain.data.parts import read_part
from netgain.evaluation.metrics import score
from netgain.results.pipeline import PipelineResult
from netgain.run.workers import THREAD_VARIABLES


def error_of(metric: str, value: float) -> float:
    """MAE, 1 − ROC-AUC or 1 − macro F1."""
    return abs(METRICS[metric].perfect - value)


def run_peer(name: str, python: str, study: Study) -> tuple[float, float]:
    """Its error, and the seconds that it took. It has a process of its own, as its pins may differ."""
    pipeline, train, test = (
        study.load(PipelineResult),
        Folds.load(study.folder("00")).rows,
        read_part(study.sealed_folder),
    )
    with TemporaryDirectory() as folder:
        _as_table(train.features).assign(label=train.target).to_csv(Path(folder, "train.csv"), index=False)
        _as_table(test.features).to_csv(Path(folder, "test.csv"), index=False)
        command = [python, "-P", str(Path(__file__).with_name("fit_peer.py")), name, pipeline.task.kind, folder]
        environment = {key: value for key, value in os.environ.items() if key not in (*THREAD_VARIABLES, "PYTHONPATH")}
        ran = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
        if ran.returncode:
            raise UserError(f"{name} failed:\n{ran.stderr[-1000:]}")
        outcome = json.loads(Path(folder, "outcome.json").read_text())
    metric = pipeline.criterion.metric
    return error_of(metric, score(metric, pipeline.task, test.target, np.array(outcome["scores"]))), outcome["seconds"]


def _as_table(frame: pd.DataFrame) -> pd.DataFrame:
    """Dates become the calendar features that netgain's models get. A prefix keeps every level text in a CSV file."""
    dates = frame.select_dtypes("datetime").columns
    columns = [
        values.cat.rename_categories(lambda level: f"is {level}").array if values.dtype == "category" else values.array
        for _, values in frame.drop(columns=dates).items()
    ]
    columns += [Source(column=name, part=part).numbers(frame) for name in dates for part in CALENDAR_PARTS]
    return pd.DataFrame({f"x{index}": values for index, values in enumerate(columns)})
