"""What each model predicted for the evaluated rows, and the files in which stage 05 keeps it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from netgain.config.evaluation import CostsConfig
from netgain.data.parts import Part, read_part, save_part
from netgain.evaluation.intervals import standard_deviation
from netgain.evaluation.metrics import all_scores, predicted_labels, scorer
from netgain.evaluation.weighted import Scorer
from netgain.files import atomic
from netgain.results.evaluation import ModelScores, Spread
from netgain.task import Task

NETWORK, ENSEMBLE, PLAIN_LINEAR, TRIVIAL = "network", "ensemble", "plain_linear", "dummy"


@dataclass(frozen=True)
class Prediction:
    scores: np.ndarray
    threshold: float | None  # chosen on validation


# By model, one prediction a seed. The keys are those of `EvaluationResult.models`, and only NETWORK has several seeds.
Predictions = Mapping[str, Sequence[Prediction]]


def with_thresholds(
    scores: Mapping[str, Sequence[np.ndarray]], thresholds: Mapping[str, Sequence[float | None]]
) -> Predictions:
    return {
        name: [Prediction(*pair) for pair in zip(seeds, thresholds[name], strict=True)]
        for name, seeds in scores.items()
    }


def baseline_names(predictions: Predictions) -> list[str]:
    return [name for name in predictions if name not in (NETWORK, ENSEMBLE, PLAIN_LINEAR)]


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
    """The positive class's probability, the predicted label (multiclass) or the value, with every digit."""
    labels = np.array(task.classes, dtype=object)

    def cells(prediction: Prediction) -> np.ndarray:
        if task.kind == "multiclass":
            return labels[predicted_labels(task, prediction.scores, None)]
        return np.asarray(prediction.scores, dtype=float)

    columns = {"row": rows.features.index, "actual": labels[rows.target] if task.is_classification else rows.target}
    columns |= {name: cells(predictions[name][0]) for name in baseline_names(predictions)}
    columns |= {f"{NETWORK}_{number}": cells(seed) for number, seed in enumerate(predictions[NETWORK], 1)}
    with atomic(path) as temporary:
        pd.DataFrame(columns).sort_values("row").to_csv(temporary, index=False, lineterminator="\n")


@dataclass(frozen=True)
class Evaluated:
    """What stage 06 gets, so that it has no need to open the test rows."""

    rows: Part
    network: Prediction  # the seeds' average
    baseline: Prediction  # the best one

    def save(self, folder: Path) -> None:
        save_part(self.rows, folder)
        with atomic(folder / "scores.npz") as path:
            thresholds = np.array([self.network.threshold, self.baseline.threshold], dtype=float)  # NaN for None
            np.savez(path, network=self.network.scores, baseline=self.baseline.scores, thresholds=thresholds)

    @classmethod
    def load(cls, folder: Path) -> "Evaluated":
        with np.load(folder / "scores.npz") as file:
            network, baseline = (None if np.isnan(value) else float(value) for value in file["thresholds"])
            return cls(read_part(folder), Prediction(file["network"], network), Prediction(file["baseline"], baseline))
