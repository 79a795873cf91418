"""Peers that learn from the very rows that a finished study used, and are scored on the same rows."""

import json
import os
import subprocess
import warnings
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from netgain.data.encodings import CALENDAR_PARTS, Source
from netgain.data.features import PLAIN, load_features
from netgain.data.parts import Part, load_part, read_part
from netgain.errors import UserError
from netgain.evaluation.metrics import score
from netgain.models.target_scale import TargetScale, suits_log
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult
from netgain.study import Study
from netgain.task import Task
from netgain.workers import THREAD_VARIABLES


@dataclass(frozen=True)
class Contest:
    """Each method returns one contestant's main metric. The tasks are binary or regression."""

    study: Study
    task: Task
    metric: str
    train: Part
    validation: Part
    scored: Part  # the test rows, or the validation rows in a draft

    @classmethod
    def of(cls, study: Study) -> Self:
        pipeline = study.load(PipelineResult)
        train, validation = load_part(study.folder("00"), "train"), load_part(study.folder("00"), "validation")
        scored = validation if study.draft else read_part(study.sealed_folder)
        return cls(study, pipeline.task, pipeline.criterion.metric, train, validation, scored)

    def netgain(self) -> float:
        """The mean over the final seeds, which is the report's headline; not the score of their average."""
        return self.study.load(EvaluationResult).models["network"].metrics[self.metric].mean

    def lightgbm(self, regression_loss: str = "l2") -> float:
        """Early-stopped on the validation rows, with native categories, and log1p for a skewed target."""
        import lightgbm

        options: dict[str, Any] = {"n_estimators": 5000, "learning_rate": 0.05, "n_jobs": 1, "verbose": -1}
        if self.task.is_classification:
            model: Any = lightgbm.LGBMClassifier(**options)
        else:
            model = lightgbm.LGBMRegressor(objective=regression_loss, metric="l1", **options)
        model.fit(
            _for_trees(self.train.features),
            self._target(self.train),
            eval_X=_for_trees(self.validation.features),
            eval_y=self._target(self.validation),
            callbacks=[lightgbm.early_stopping(50, verbose=False)],
        )
        return self._score(model, _for_trees(self.scored.features))

    def sklearn_mlp(self) -> float:
        """128-64 on z-scores and one-hot, with its own early stopping, and log1p for a skewed target."""
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier, MLPRegressor

        features = load_features(self.study.folder("00"))
        kind = MLPClassifier if self.task.is_classification else MLPRegressor
        model = kind(hidden_layer_sizes=(128, 64), early_stopping=True, random_state=0)
        # Only its score counts, and beside any other work several threads make it many times slower.
        with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model.fit(features.transform(self.train.features, PLAIN), self._target(self.train))
        return self._score(model, features.transform(self.scored.features, PLAIN))

    def slow_peer(self, name: str, python: str, *, threads: int) -> tuple[float, float]:
        """The score, and the seconds that fitting took. It has a process of its own, as its pins may differ."""
        with TemporaryDirectory() as folder:
            for label, part in (("train", self.train), ("validation", self.validation), ("scored", self.scored)):
                part.features.assign(label=part.target).to_csv(Path(folder, f"{label}.csv"), index=False)
            environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(threads))
            command = [python, "-P", str(Path(__file__).with_name("slow_peers.py")), name, folder]
            ran = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
            if ran.returncode:
                raise UserError(f"{name} failed:\n{ran.stderr[-1000:]}")
            outcome = json.loads(Path(folder, "outcome.json").read_text())
        return score(self.metric, self.task, self.scored.target, np.array(outcome["scores"])), outcome["seconds"]

    def _scale(self) -> TargetScale:
        return TargetScale.fit(self.train.target, log=suits_log(self.train.target))

    def _target(self, part: Part) -> np.ndarray:
        return part.target if self.task.is_classification else self._scale().forward(part.target)

    def _score(self, model: Any, x: Any) -> float:
        if self.task.is_classification:
            return score(self.metric, self.task, self.scored.target, model.predict_proba(x)[:, 1])
        return score(self.metric, self.task, self.scored.target, self._scale().inverse(model.predict(x)))


def _for_trees(frame: pd.DataFrame) -> pd.DataFrame:
    """Dates become the calendar features that the network gets, under names that LightGBM accepts."""
    dates = frame.select_dtypes("datetime").columns
    columns = [frame[name].array for name in frame.columns.drop(dates)]
    columns += [Source(column=name, part=part).numbers(frame) for name in dates for part in CALENDAR_PARTS]
    return pd.DataFrame({f"x{index}": values for index, values in enumerate(columns)})
