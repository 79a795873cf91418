"""What each model predicted for the evaluated rows, and the files in which stage 05 keeps it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from netgain.base.files import atomic
from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part, read_part, save_part
from netgain.evaluation.intervals import standard_deviation
from netgain.evaluation.metrics import all_scores, predicted_labels, scorer
from netgain.evaluation.weighted import Scorer
from netgain.results.evaluation import ModelScores, Spread

NETWORK, ENSEMBLE, PLAIN_LINEAR, TRIVIAL = "network", "ensemble", "plain_linear", "dummy"


@dataclass(frozen=True)
class Prediction:
    scores: np.ndarray
    threshold: float | None  # chosen on validation


@dataclass(frozen=True)
class ModelPredictions:
    seeds: Sequence[Prediction]  # the verdict uses the mean of their scores
    average: Prediction  # of the seeds' predictions, which is how new rows are predicted

    @classmethod
    def on_validation(cls, by_seed: Sequence[np.ndarray], threshold: Callable[[np.ndarray], float | None]) -> Self:
        *seeds, average = (Prediction(scores, threshold(scores)) for scores in (*by_seed, np.mean(by_seed, axis=0)))
        return cls(seeds, average)

    def on_other_rows(self, by_seed: Sequence[np.ndarray]) -> "ModelPredictions":
        """With the same thresholds."""
        seeds = [replace(seed, scores=scores) for seed, scores in zip(self.seeds, by_seed, strict=True)]
        return ModelPredictions(seeds, replace(self.average, scores=np.mean(by_seed, axis=0)))


Predictions = Mapping[str, ModelPredictions]  # each baseline's, simplest first; then PLAIN_LINEAR's and NETWORK's


def baseline_names(predictions: Predictions) -> list[str]:
    return [name for name in predictions if name not in (NETWORK, PLAIN_LINEAR)]


def scorers(metric: str, task: Task, y: np.ndarray, seeds: Sequence[Prediction], costs: CostsConfig) -> list[Scorer]:
    return [scorer(metric, task, y, seed.scores, threshold=seed.threshold, costs=costs) for seed in seeds]


def model_scores(task: Task, y: np.ndarray, seeds: Sequence[Prediction], costs: CostsConfig) -> ModelScores:
    by_seed = [all_scores(task, y, seed.scores, threshold=seed.threshold, costs=costs) for seed in seeds]
    return ModelScores(
        metrics={metric: spread([scores[metric] for scores in by_seed]) for metric in by_seed[0]},
        thresholds=tuple(seed.threshold for seed in seeds if seed.threshold is not None),
    )


def spread(by_seed: Sequence[float]) -> Spread:
    return Spread(mean=float(np.mean(by_seed)), std=standard_deviation(np.array(by_seed)))


def write_predictions(task: Task, rows: Part, predictions: Predictions, path: Path) -> None:
    """The positive class's probability, the predicted label (multiclass) or the value, with every digit.

    A model's own column is its seeds' average, and the numbered ones are its seeds.
    """
    labels = np.array(task.classes, dtype=object)

    def cells(prediction: Prediction) -> np.ndarray:
        if task.kind == "multiclass":
            return labels[predicted_labels(task, prediction.scores, None)]
        return np.asarray(prediction.scores, dtype=float)

    columns = {"row": rows.features.index, "actual": labels[rows.target] if task.is_classification else rows.target}
    columns |= {name: cells(predictions[name].average) for name in (*baseline_names(predictions), NETWORK)}
    for name, model in predictions.items():
        if len(model.seeds) > 1:
            columns |= {f"{name}_{number}": cells(seed) for number, seed in enumerate(model.seeds, 1)}
    with atomic(path) as temporary:
        pd.DataFrame(columns).sort_values("row").to_csv(temporary, index=False, lineterminator="\n")


@dataclass(frozen=True)
class Evaluated:
    """What stage 06 gets, so that it has no need to open the test rows."""

    rows: Part
    model: Prediction  # the seeds' average of the model that is analysed
    rival: Prediction  # and of the one that stands beside it

    def save(self, folder: Path) -> None:
        save_part(self.rows, folder)
        with atomic(folder / "scores.npz") as path:
            thresholds = np.array([self.model.threshold, self.rival.threshold], dtype=float)  # NaN for None
            np.savez(path, model=self.model.scores, rival=self.rival.scores, thresholds=thresholds)

    @classmethod
    def load(cls, folder: Path) -> "Evaluated":
        with np.load(folder / "scores.npz") as file:
            model, rival = (None if np.isnan(value) else float(value) for value in file["thresholds"])
            return cls(read_part(folder), Prediction(file["model"], model), Prediction(file["rival"], rival))
