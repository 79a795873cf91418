"""What the evaluation's figures show: confusion, curves, calibration and residuals, small enough to publish."""

import numpy as np
import pandas as pd

from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import confusion_matrix, cost_per_row, per_class_scores, predicted_labels
from netgain.evaluation.predictions import ENSEMBLE, NETWORK, Prediction, Predictions, baseline_names
from netgain.results.evaluation import ClassDetails, Line, RegressionDetails
from netgain.results.network import Curves

CURVE_POINTS = 80
CURVE_CLASSES = 12
SAMPLE_ROWS = 1500
WORST_ROWS = 25  # always in the sample, as a random one would mostly miss them
CALIBRATION_BINS = 10
ROWS_PER_BIN = 10  # at least, on average


def class_details(task: Task, y: np.ndarray, predictions: Predictions, cost_curve: Line | None) -> ClassDetails:
    ensemble = predictions[NETWORK].average
    labels = predicted_labels(task, ensemble.scores, ensemble.threshold)
    by_model = {name: predictions[name].average.scores for name in baseline_names(predictions)} | {
        ENSEMBLE: ensemble.scores
    }
    if task.kind == "binary":
        rankings = {name: (y == 1, scores) for name, scores in by_model.items()}
        claims = {name: (scores, y == 1) for name, scores in by_model.items()}
    else:
        commonest = np.sort(np.argsort(-np.bincount(y), kind="stable")[:CURVE_CLASSES])
        rankings = {task.classes[k]: (y == k, ensemble.scores[:, k]) for k in commonest}
        claims = {name: (scores.max(axis=1), scores.argmax(axis=1) == y) for name, scores in by_model.items()}
    curves = {name: ranking_curves(*ranking) for name, ranking in rankings.items() if 0 < ranking[0].sum() < len(y)}
    calibrations = {name: calibration(*claim) for name, claim in claims.items()}
    return ClassDetails(
        confusion=confusion_matrix(task, y, labels).tolist(),
        per_class=per_class_scores(task, y, labels),
        roc={name: roc for name, (roc, _) in curves.items()},
        precision_recall={name: precision_recall for name, (_, precision_recall) in curves.items()},
        calibration={name: line for name, (line, _) in calibrations.items()},
        calibration_error={name: error for name, (_, error) in calibrations.items()},
        cost_curve=cost_curve,
    )


def regression_details(y: np.ndarray, predicted: np.ndarray, rng: np.random.Generator) -> RegressionDetails:
    worst = np.argsort(-np.abs(y - predicted), kind="stable")[:WORST_ROWS]
    sample = np.sort(pd.unique(np.concatenate([worst, rng.permutation(len(y))]))[:SAMPLE_ROWS])
    errors, third = np.abs(y - predicted)[np.argsort(predicted, kind="stable")], max(len(y) // 3, 1)
    return RegressionDetails(
        sample=_line(predicted[sample], y[sample]),
        calibration=calibration(predicted, y)[0],
        mean_residual=float((y - predicted).mean()),
        low_error=float(errors[:third].mean()),
        high_error=float(errors[-third:].mean()),
    )


def ranking_curves(positive: np.ndarray, scores: np.ndarray) -> tuple[Line, Line]:
    """The ROC curve and the precision-recall curve, as the threshold falls past each distinct score."""
    ranks = np.unique(-scores, return_inverse=True)[1]
    hits, called = np.bincount(ranks, positive).cumsum(), np.bincount(ranks).cumsum()
    recall, false_alarms, precision = np.append(0, hits / hits[-1]), called - hits, hits / called
    roc = _thinned(np.append(0, false_alarms / false_alarms[-1]), recall)
    return roc, _thinned(recall, np.append(precision[0], precision))


def calibration(predicted: np.ndarray, observed: np.ndarray) -> tuple[Line, float]:
    """Their means in equally full ranges of the prediction, and the row-weighted mean distance between the two."""
    n_bins = np.clip(len(predicted) // ROWS_PER_BIN, 1, CALIBRATION_BINS)
    edges = np.quantile(predicted, np.arange(1, n_bins) / n_bins)
    bins = np.unique(np.searchsorted(edges, predicted), return_inverse=True)[1]
    rows = np.bincount(bins)
    x, y = np.bincount(bins, predicted) / rows, np.bincount(bins, observed) / rows
    return _line(x, y), float(np.average(np.abs(x - y), weights=rows))


def cost_curve(y: np.ndarray, prediction: Prediction, costs: CostsConfig) -> Line | None:
    if prediction.threshold is None:
        return None
    steps = np.linspace(0, 1, 51)  # even ones alone would pass over the few small scores of a rare class
    thresholds = np.unique([*steps, *np.quantile(prediction.scores, steps), prediction.threshold])
    return _line(thresholds, cost_per_row(y, prediction.scores, thresholds, costs))


def rounded_curves(curves: Curves) -> Curves:
    losses = {name: getattr(curves, name) for name in ("train_loss", "validation_loss")}
    return curves.model_copy(update={name: tuple(float(f"{v:.5g}") for v in loss) for name, loss in losses.items()})


def _thinned(x: np.ndarray, y: np.ndarray) -> Line:
    """Points at even steps along the curve, so that its steep parts keep their shape."""
    if len(x) <= CURVE_POINTS:
        return _line(x, y)
    length = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], CURVE_POINTS)))
    return _line(x[kept], y[kept])


def _line(x: np.ndarray, y: np.ndarray) -> Line:
    return Line(x=_rounded(x), y=_rounded(y))


def _rounded(values: np.ndarray) -> tuple[float, ...]:
    """To a ten-thousandth of their range or finer, which no figure can show."""
    decimals = 4 - int(np.floor(np.log10(np.ptp(values) or abs(values[0]) or 1)))
    return tuple(round(value, decimals) for value in values.astype(float).tolist())
