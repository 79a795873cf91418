"""The names that a comparison's text, figures, log and console share."""

from netgain.base.task import METRICS, Task
from netgain.config.compare import CompareConfig
from netgain.report.sentences import model_label
from netgain.report.text import decimals, difference, number
from netgain.results.evaluation import Interval

LABELS = {"precision": "precision", "recall": "recall"} | {name: metric.label for name, metric in METRICS.items()}
MEASURES = {
    "cross_entropy": "cross-entropy",
    "squared_error": "squared error ÷ 2",
    "own": "loss",
    "error": "error rate",
}
NOISES = {"features": ", 10% of columns shuffled", "cells": ", 10% of cells shuffled", None: ""}


def model_labels(config: CompareConfig, task: Task) -> dict[str, str]:
    """By name. A model whose label is taken gets its name too."""
    labels: dict[str, str] = {}
    for name, model in config.all_models.items():
        family = model.family or name
        usual = "PyTorch network" if family == "network" else model_label(family, task)
        label = model.label or usual + NOISES[model.noise]
        labels[name] = f"{label} ({name})" if label in labels.values() else label
    return labels


def interval_text(interval: Interval, *, signed: bool = True) -> str:
    """To the precision that its width supports. An end near zero keeps its side, which decides the verdict."""
    mean, low, high = (round(value, 12) + 0 for value in (interval.mean, interval.low, interval.high))
    places = decimals((high - low) / 2)
    ends = " to ".join(difference(end, places, signed=signed) for end in (low, high))
    return number(round(mean, places) + 0, places, signed=signed) + (f" ({ends})" if low < high else "")
