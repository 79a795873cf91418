"""Fitting a baseline from its settings, once in each fold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from netgain.base.task import Task
from netgain.data.features import Encoded
from netgain.data.team.code_copy import CodeCopy
from netgain.models.baselines.custom import custom_family
from netgain.models.baselines.families import FAMILIES
from netgain.models.baselines.learner import Learner
from netgain.models.interface import Family
from netgain.models.seed_model import FoldModel, SeedModel, count_classes, derived_seeds
from netgain.models.target_scale import TargetScale
from netgain.results.baselines import BaselineSettings

BATCH_ROWS = 20_000


@dataclass(frozen=True)
class FoldBaseline:
    model: FoldModel
    scale: TargetScale | None  # regression: what the model learned instead of the target itself
    class_rows: np.ndarray  # (classes,) training rows

    def predict(self, x: np.ndarray) -> np.ndarray:
        batches = np.array_split(np.asarray(x), max(1, len(x) // BATCH_ROWS))
        scores = np.concatenate([self.model.predict(batch) for batch in batches])
        if self.scale is not None:
            return self.scale.inverse(scores)
        if not np.isfinite(scores).all():  # a model that diverged knows no more than the class shares
            shares = self.class_rows / self.class_rows.sum()
            scores = np.where(np.isfinite(scores), scores, shares if scores.ndim == 2 else shares[1])
        return scores


@dataclass(frozen=True)
class BaselineTrainer:
    task: Task
    custom: Mapping[str, CodeCopy] = field(default_factory=dict)  # the team's own, by label

    def family(self, name: str) -> Family:
        return custom_family(self.custom[name]) if name in self.custom else FAMILIES[name]

    def uses_seed(self, settings: BaselineSettings) -> bool:
        return self.family(settings.name).uses_seed

    def fit(self, settings: BaselineSettings, folds: Sequence[Encoded], seed: int) -> SeedModel:
        class_rows = count_classes(folds[0].y_train, len(self.task.classes))
        if settings.name == "dummy" and self.task.is_classification:
            # Class shares that differed a little from fold to fold would seem to rank the out-of-fold rows.
            folds = [replace(data, y_train=folds[0].y_train) for data in folds]
        seeds = [seed, *derived_seeds(len(folds) - 1, seed)]
        return SeedModel(settings, tuple(map(self.fit_fold, [settings] * len(folds), folds, seeds)), class_rows)

    def fit_fold(self, settings: BaselineSettings, data: Encoded, seed: int) -> FoldBaseline:
        task, family = self.task, self.family(settings.name)
        y_train, y_validation, scale = np.asarray(data.y_train), np.asarray(data.y_validation), None
        if not task.is_classification and (settings.name != "dummy" or settings.log_target):
            scale = TargetScale.fit(y_train, log=settings.log_target, standardize=settings.name not in self.custom)
            y_train, y_validation = scale.forward(y_train), scale.forward(y_validation)
        model = family.build(task, seed, **settings.options, **{name: getattr(data, name) for name in family.blocks})
        model.fit(np.asarray(data.x_train), y_train, (np.asarray(data.x_validation), y_validation))
        class_rows = count_classes(data.y_train, len(task.classes))
        return FoldBaseline(model.fitted if isinstance(model, Learner) else model, scale, class_rows)
