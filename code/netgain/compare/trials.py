"""The job that workers run: fit settings to some rows and score them on others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from netgain.compare.candidates import Candidate
from netgain.compare.preparation import TextRows, add_noise, encode, typed_parts
from netgain.compare.weights import SavedNetwork, saved_network
from netgain.config.compare import CompareConfig, TableConfig
from netgain.data.features import Encoded, Encoding
from netgain.evaluation.metrics import per_class_scores, predicted_labels, score, why_undefined
from netgain.models import scratch
from netgain.models.baselines import fit_baseline
from netgain.models.interface import Model
from netgain.models.scratch.backprop import Backprop, stopping_split
from netgain.models.scratch.base import as_scores, target_matrix
from netgain.models.scratch.feedforward import Design
from netgain.models.scratch.network_model import NetworkModel
from netgain.results.baselines import BaselineSettings
from netgain.task import Task

CLASSIFICATION_METRICS = ("accuracy", "precision", "recall", "f1", "log_loss")
REGRESSION_METRICS = ("rmse", "mae", "r2")
STOPS_EARLY = ("boosting",)  # the pipeline's baselines that need rows of their own to stop on


@dataclass(frozen=True)
class Training:
    """How backpropagation went. The errors are each output node's mean squared error on the training rows."""

    epochs: int
    learning_rate: float | str
    hidden: str
    first_errors: tuple[float, ...]
    last_errors: tuple[float, ...]
    seconds: float


@dataclass(frozen=True)
class Trial:
    """One setting, fitted once."""

    metrics: dict[str, float]
    scores: np.ndarray
    diverged: bool  # it is then scored as the trivial model
    design: Design | None = None
    training: Training | None = None
    network: SavedNetwork | None = None


def run_trials(
    train: TextRows,
    scored: TextRows,
    candidates: Sequence[Candidate],
    task: Task,
    table: TableConfig,
    config: CompareConfig,
    seed: int,
) -> dict[str, list[Trial]]:
    """A trial for each setting of each candidate. The scored rows' targets are used for nothing but the metrics."""
    clean = typed_parts(train, scored, table)
    encoded = {}
    for noise in dict.fromkeys(candidate.config.noise for candidate in candidates):
        parts = clean if noise is None else add_noise(*clean, noise, np.random.default_rng(seed))
        encoded[noise] = encode(*parts, task, config, seed)
    trials = {}
    for candidate in candidates:
        data, encoding = encoded[candidate.config.noise]
        saved_with = encoding if config.weights and candidate.name == config.focus else None
        trials[candidate.name] = [
            _trial(model, scores, data, task, saved_with) for model, scores in _predict(candidate, data, task, seed)
        ]
    return trials


def measure(task: Task, y: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    """Precision, recall and F1 are the positive class's, or the mean over the classes that occur or are predicted."""
    if not task.is_classification:
        return {name: score(name, task, y, scores) for name in REGRESSION_METRICS if not why_undefined(name, task, y)}
    labels = predicted_labels(task, scores, None)
    classes = per_class_scores(task, y, labels)
    counted = [classes[index] for index in ([1] if task.kind == "binary" else np.union1d(y, labels))]
    by_class = {name: float(np.mean([getattr(one, name) for one in counted])) for name in ("precision", "recall", "f1")}
    return {
        name: by_class[name] if name in by_class else score(name, task, y, scores) for name in CLASSIFICATION_METRICS
    }


def _predict(candidate: Candidate, data: Encoded, task: Task, seed: int) -> list[tuple[Model | None, np.ndarray]]:
    x, y, x_scored = data.x_train, data.y_train, data.x_validation
    if candidate.family in scratch.MODELS:
        kind = scratch.MODELS[candidate.family]
        models = [kind(task, seed, one_hot=data.one_hot, **options) for options in candidate.settings]
        kind.fit_together(models, x, y)
        return list(zip(models, kind.predict_together(models, x_scored), strict=True))

    fitting = stopping = np.arange(len(y))
    if candidate.family in STOPS_EARLY:
        fitting, stopping = stopping_split(len(y), np.random.default_rng(seed))
    own = Encoded(x[fitting], y[fitting], x[stopping], y[stopping], data.one_hot)
    settings = (BaselineSettings(name=candidate.family, encoding="", options=dict(one)) for one in candidate.settings)
    return [(None, fit_baseline(one, task, own, seed).predict(x_scored)) for one in settings]


def _trial(model: Model | None, scores: np.ndarray, data: Encoded, task: Task, saved_with: Encoding | None) -> Trial:
    diverged = not np.isfinite(scores).all()
    if diverged:
        scores = as_scores(task, np.tile(target_matrix(task, data.y_train).mean(axis=0), (len(scores), 1)))
    trial = Trial(measure(task, data.y_validation, scores), scores, diverged)
    if isinstance(model, NetworkModel):
        network = saved_network(model, saved_with) if saved_with and not diverged else None
        trial = replace(trial, design=model.network.design, network=network)
    if isinstance(model, Backprop):
        errors = tuple(model.first_errors.tolist()), tuple(model.last_errors.tolist())
        training = Training(model.epochs_run, model.options.learning_rate, model.options.hidden, *errors, model.seconds)
        trial = replace(trial, training=training)
    return trial
