"""The facts that the report draws from several models or settings at once."""

from dataclasses import dataclass, replace

import numpy as np

from netgain.compare.results import Comparison, TableResult, sign
from netgain.compare.wording import standing
from netgain.results.baselines import Setting
from netgain.results.evaluation import Interval


@dataclass(frozen=True)
class Change:
    """The commonest choice of setting, with one option at another value."""

    value: Setting
    setting: int
    lead: Interval  # over the commonest choice itself


def best_first(table: TableResult) -> list[str]:
    return sorted(table.models, key=lambda name: -sign(table.metric) * table.mean(name))


def standings(table: TableResult, rival: str) -> dict[str, list[str]]:
    """The labels of the models that are ahead of the rival, level with it and behind it."""
    groups: dict[str, list[str]] = {"ahead": [], "level": [], "behind": []}
    for name, model in table.models.items():
        if name not in (rival, "dummy"):
            groups[standing(table.lead(name, rival))].append(model.label)
    return groups


def by_setting(table: TableResult, name: str) -> TableResult:
    """Each setting as if it were a model that every fold had chosen, named by its number, beside the trivial model."""
    model = table.models[name]
    fixed = {
        str(index): replace(model, folds=tuple(replace(fold, chosen=index) for fold in model.folds))
        for index in range(len(model.candidate.settings))
    }
    return TableResult(
        table.dataset, table.metric, fixed | {key: table.models[key] for key in ("dummy", "linear")}, table.seed
    )


def changes(table: TableResult, name: str, option: str) -> list[Change]:
    settings, fixed = table.models[name].candidate.settings, by_setting(table, name)
    usual = table.models[name].choices[0][0]
    return [
        Change(options[option], index, fixed.lead(str(index), str(usual)))
        for index, options in enumerate(settings)
        if index != usual and option in options and {**options, option: None} == {**settings[usual], option: None}
    ]


def mean_errors(table: TableResult, name: str, setting: int) -> tuple[float, float] | None:
    """The output nodes' training error after the first epoch and the last, over nodes and folds."""
    trainings = [training for fold in table.models[name].folds if (training := fold.trials[setting].training)]
    if not trainings:
        return None
    return float(np.mean([t.first_errors for t in trainings])), float(np.mean([t.last_errors for t in trainings]))


def diverged(table: TableResult, name: str) -> int:
    return sum(trial.diverged for fold in table.models[name].folds for trial in fold.trials.values())


def never_predicted(table: TableResult, name: str) -> list[str]:
    classes = table.dataset.task.classes
    return [classes[index] for index in np.flatnonzero(table.confusion(name).sum(axis=0) == 0)] if classes else []


def noise_pairs(table: TableResult) -> list[tuple[str, str]]:
    """Each model that sees noise, with the one that differs from it in nothing else."""
    candidates = [model.candidate for model in table.models.values()]
    return [
        (noisy.name, clean.name)
        for noisy in candidates
        for clean in candidates
        if noisy.config.noise and not clean.config.noise
        if (noisy.family, noisy.settings) == (clean.family, clean.settings)
    ]


def time_pairs(comparison: Comparison) -> list[tuple[TableResult, TableResult]]:
    """Each table that is split at random, with the same one split by time."""
    tables = comparison.tables.values()
    return [
        (shuffled, timed)
        for shuffled in tables
        for timed in tables
        if shuffled.dataset.times is None and timed.dataset.times is not None
        if (shuffled.dataset.digest, shuffled.dataset.task) == (timed.dataset.digest, timed.dataset.task)
    ]
