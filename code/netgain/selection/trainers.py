"""A study's trainers, and the training of the chosen models with fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from netgain.base.jobs import Workers
from netgain.config.study import Study
from netgain.data.encoded import Matrices
from netgain.data.features import Encoded
from netgain.data.starters import is_starter
from netgain.data.team.code_copy import CodeCopy
from netgain.models.baselines.trainer import BaselineTrainer
from netgain.models.network.recipe import NetworkCode
from netgain.models.network.trainer import NetworkTrainer
from netgain.models.seed_model import SeedModel, Settings, Trainer
from netgain.results.network import Objective
from netgain.results.pipeline import PipelineResult


@dataclass(frozen=True)
class Trained:
    model: SeedModel
    validation_scores: np.ndarray  # out of fold


def baseline_trainer(study: Study) -> BaselineTrainer:
    references = study.config.baselines.custom.items()
    custom = {label: CodeCopy.of(study.root, f"baselines.custom.{label}", reference) for label, reference in references}
    return BaselineTrainer(study.load(PipelineResult).task, custom)


def network_trainer(study: Study, objective: Objective) -> NetworkTrainer:
    task, loop_is_starter = study.load(PipelineResult).task, is_starter("train.py", study.code_file("train.py"))
    return NetworkTrainer(task, objective, NetworkCode.of(study), study.config.device, loop_is_starter)


def train_with_seeds(
    chosen: Mapping[str, tuple[Trainer, Settings]], matrices: Matrices, seeds: Sequence[int], workers: Workers
) -> dict[str, list[Trained]]:
    """By name, one model for each seed that did not diverge; or just one, if the seed makes no difference."""
    names, jobs = [], []
    for name, (trainer, settings) in list(chosen.items())[::-1]:  # the last take longest, so they start first
        for seed in seeds if trainer.uses_seed(settings) else seeds[:1]:
            names.append(name)
            jobs.append((trainer, settings, matrices[settings.encoding], seed))
    results = list(zip(names, workers.map(_train, jobs, "final models"), strict=True))
    return {name: [one for own, one in results if own == name and one is not None] for name in chosen}


def _train(trainer: Trainer, settings: Settings, folds: Sequence[Encoded], seed: int) -> Trained | None:
    model = trainer.fit(settings, folds, seed)
    return None if model.diverged else Trained(model, model.out_of_fold(folds))
