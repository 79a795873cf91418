"""Each fold chooses every model's setting inside its training rows, then refits and scores on its held-out rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from netgain.base.jobs import InTurn, Workers
from netgain.compare.candidates import Candidate
from netgain.compare.preparation import Prepared, encode, typed_parts
from netgain.compare.results import FoldResult, ModelResult, TableResult, Trial
from netgain.compare.tables import Dataset
from netgain.compare.training import saved_network, training_of
from netgain.config.compare import CompareConfig
from netgain.config.evaluation import CostsConfig
from netgain.data.features import PLAIN, Encoded
from netgain.models.network.objective import choose_objective
from netgain.models.network.trainer import NetworkTrainer
from netgain.models.seed_model import SeedModel, Settings, Trainer, derived_seeds
from netgain.selection.search import Attempt, S, Search
from netgain.selection.validation import Validation

# A log loss. Below it every row is right and sure, and a lower one would only reward the least regularized setting.
CERTAIN = 0.01


class Tuning(Validation):
    def threshold(self, scores: np.ndarray) -> None:
        """None is chosen: a model answers with its likeliest class, as the textbooks' do."""


class FoldSearch(Search):
    def ranked(self, attempts: Iterable[Attempt[S]]) -> list[Attempt[S]]:
        """A few rows often tie on accuracy. Then the lower log loss wins, or else the earlier attempt."""
        by_loss = replace(self.validation, metric="log_loss")

        def log_loss(attempt: Attempt[S]) -> float:
            return max(by_loss.score(attempt.validation_scores), CERTAIN) if attempt.seed_scores else np.inf

        return super().ranked(sorted(attempts, key=log_loss) if by_loss.task.is_classification else attempts)


@dataclass(frozen=True)
class Remembering:
    """A trainer that fits nothing twice: a model that stops early is scored just as it was tuned."""

    trainer: Trainer
    models: dict[tuple[str, int], SeedModel] = field(default_factory=dict)

    def fit(self, settings: Settings, folds: Sequence[Encoded], seed: int) -> SeedModel:
        key = settings.model_dump_json(), id(folds[0])
        if key not in self.models:
            self.models[key] = self.trainer.fit(settings, folds, seed)
        return self.models[key]

    def uses_seed(self, settings: Settings) -> bool:
        return self.trainer.uses_seed(settings)


def cross_validate(
    tables: list[tuple[Dataset, Mapping[str, Candidate]]], config: CompareConfig, workers: Workers
) -> dict[str, TableResult]:
    largest_first = sorted(tables, key=lambda table: -len(table[0].y))
    jobs = [(dataset, number, own, config) for dataset, own in largest_first for number in range(len(dataset.folds))]
    finished = list(zip(jobs, workers.map(run_fold, jobs, "Folds"), strict=True))
    results = {}
    for dataset, candidates in tables:
        folds = [outcome for job, outcome in finished if job[0] is dataset]
        models = {name: ModelResult(one, tuple(fold[name] for fold in folds)) for name, one in candidates.items()}
        results[dataset.name] = TableResult(dataset, models)
    return results


def run_fold(
    dataset: Dataset, number: int, candidates: Mapping[str, Candidate], config: CompareConfig
) -> dict[str, FoldResult]:
    fold, task, study = dataset.folds[number], dataset.task, dataset.study
    (seed,) = derived_seeds(1, study.config.seed, number)
    inner = typed_parts(dataset, fold.fitting, fold.tuning, fold.held_out)
    outer = typed_parts(dataset, fold.train, fold.held_out)
    tuning = Tuning(task, dataset.metric, CostsConfig(), dataset.y[fold.tuning])
    results: dict[str, FoldResult] = {}

    @cache
    def prepared(noise: str | None, on_all_rows: bool) -> Prepared:
        return encode(outer if on_all_rows else inner, task, config, noise, seed)

    for name, candidate in candidates.items():
        own = candidate.trainer
        if isinstance(own, NetworkTrainer):  # the class weights and the loss follow from this fold's rows alone
            own = replace(own, objective=choose_objective(task, tuning.metric, inner[0].target, study.config.network))
        trainer = Remembering(own)
        search = FoldSearch(trainer, tuning, {PLAIN: [prepared(candidate.config.noise, False).data]}, InTurn())
        tried = search.explore(candidate.first, candidate.axes, candidate.budget, seed)

        trials = []
        for attempt in tried if candidate.config.every_setting else tried[:1]:
            rows = prepared(candidate.config.noise, not candidate.stops_early(attempt.settings))
            model = trainer.fit(attempt.settings, [rows.data], seed)
            training = training_of(model)
            diverged = training is not None and training.stopped == "diverged"
            scores = results["dummy"].chosen.scores if diverged else model.predict({0: rows.x_held_out})
            is_saved = config.weights and name == config.focus and attempt is tried[0] and not diverged
            saved = saved_network(model, rows.encoding) if is_saved else None
            trials.append(Trial(attempt.settings, attempt.score, scores, training, saved))
        tuning_scores = tried[0].validation_scores if tried[0].seed_scores else results["dummy"].tuning_scores
        results[name] = FoldResult(tuple(attempt.settings for attempt in tried), tuple(trials), tuning_scores)
    return results
