"""Each fold chooses every model's setting inside its training rows, then refits and scores on its held-out rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from netgain.compare.candidates import Candidate, main_metric
from netgain.compare.preparation import TextRows
from netgain.compare.results import FoldResult, ModelResult, TableResult
from netgain.compare.tables import Dataset
from netgain.compare.trials import Trial, run_trials
from netgain.config.compare import CompareConfig
from netgain.task import METRICS
from netgain.workers import Workers


def cross_validate(
    datasets: Sequence[Dataset],
    candidates: Mapping[str, Sequence[Candidate]],
    config: CompareConfig,
    *,
    seed: int,
    workers: Workers,
) -> dict[str, TableResult]:
    largest_first = sorted(datasets, key=lambda dataset: -len(dataset.y))
    folds = [(dataset, number) for dataset in largest_first for number in range(len(dataset.folds))]
    jobs = [(dataset, number, candidates[dataset.name], config, seed) for dataset, number in folds]
    finished = workers.map(run_fold, jobs, "Folds")
    results = {}
    for dataset in datasets:
        own = [outcome for (source, _), outcome in zip(folds, finished, strict=True) if source is dataset]
        models = {
            candidate.name: ModelResult(candidate, tuple(outcome[candidate.name] for outcome in own))
            for candidate in candidates[dataset.name]
        }
        results[dataset.name] = TableResult(dataset, main_metric(dataset.task, config), models, seed)
    return results


def run_fold(
    dataset: Dataset, number: int, candidates: Sequence[Candidate], config: CompareConfig, seed: int
) -> dict[str, FoldResult]:
    fold, metric = dataset.folds[number], main_metric(dataset.task, config)
    fold_seed = int(np.random.SeedSequence([seed, number]).generate_state(1)[0])

    def trials(train: np.ndarray, scored: np.ndarray, tried: Sequence[Candidate]) -> dict[str, list[Trial]]:
        rows = [TextRows(dataset.cells.iloc[part], dataset.y[part]) for part in (train, scored)]
        return run_trials(rows[0], rows[1], tried, dataset.task, dataset.config, config, fold_seed)

    tuned = trials(fold.fitting, fold.tuning, candidates)
    chosen = {name: choose(own, metric) for name, own in tuned.items()}
    refitted = {
        one.name: range(len(one.settings)) if one.config.every_setting else [chosen[one.name]] for one in candidates
    }
    narrowed = [replace(one, settings=tuple(one.settings[i] for i in refitted[one.name])) for one in candidates]
    held_out = trials(fold.train, fold.held_out, narrowed)
    return {
        name: FoldResult(
            tuning_scores=tuple(trial.metrics[metric] for trial in tuned[name]),
            chosen=chosen[name],
            trials=dict(zip(refitted[name], held_out[name], strict=True)),
        )
        for name in tuned
    }


def choose(trials: Sequence[Trial], metric: str) -> int:
    """The best on the tuning rows. A few rows often tie on accuracy: then the lower log loss wins, then the earlier."""

    def merit(index: int) -> tuple[bool, float, float]:
        metrics = trials[index].metrics
        return not trials[index].diverged, METRICS[metric].sign * metrics[metric], -metrics.get("log_loss", 0)

    return max(range(len(trials)), key=merit)
