"""The out-of-fold rows, and how every choice is judged on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from netgain.base.task import METRICS, Task
from netgain.config.evaluation import CostsConfig
from netgain.config.study import Study
from netgain.data.folds import Folds
from netgain.evaluation.intervals import QUICK_RESAMPLES, estimate, independent_units
from netgain.evaluation.metrics import LABEL_METRICS, scorer
from netgain.evaluation.weighted import Scorer
from netgain.models.baselines.families import BALANCED_METRICS
from netgain.models.seed_model import rebalance
from netgain.results.pipeline import PipelineResult
from netgain.selection.threshold import LEAST_RECALL, choose_threshold

BALANCES = (0.0, 0.5, 1.0)


@dataclass(frozen=True)
class Validation:
    task: Task
    metric: str
    costs: CostsConfig
    y: np.ndarray
    groups: np.ndarray | None = None

    @classmethod
    def of(cls, study: Study) -> Self:
        pipeline, rows = study.load(PipelineResult), Folds.load(study.folder("00")).out_of_fold
        return cls(pipeline.task, pipeline.criterion.metric, study.config.costs, rows.target, rows.groups)

    @property
    def sign(self) -> int:
        return METRICS[self.metric].sign

    @property
    def least_recall(self) -> float:
        """At equal costs it can be cheapest never to answer with a rare class. Only the team can mean that."""
        is_meant = self.costs.is_stated or self.metric in ("accuracy", "cost")
        return LEAST_RECALL if self.task.kind == "binary" and not is_meant else 0

    def threshold(self, scores: np.ndarray) -> float | None:
        return choose_threshold(self.y, scores, self.costs, self.least_recall) if self.task.kind == "binary" else None

    def score(self, scores: np.ndarray) -> float:
        """The main metric, at the threshold that these same rows choose."""
        return float(self._scorer(scores)(np.ones((1, len(self.y))))[0])

    def best_balance(self, by_seed: Sequence[np.ndarray], class_rows: np.ndarray) -> float:
        """How far to favour the rare classes, where the metric counts every class alike. It needs no new fit."""
        if self.task.kind != "multiclass" or self.metric not in BALANCED_METRICS:
            return 0
        return max(BALANCES, key=lambda power: sum(self.score(rebalance(s, class_rows, power)) for s in by_seed))

    def standard_error(self, first: np.ndarray, second: np.ndarray, seed: int) -> float:
        """Of the difference between two models' scores, from a paired bootstrap."""
        scorers = {"first": [self._scorer(first)], "second": [self._scorer(second)]}
        a, b = estimate(
            scorers, independent_units(len(self.y), self.groups), QUICK_RESAMPLES, np.random.default_rng(seed)
        ).values()
        return a.lead_over(b).row_error

    def _scorer(self, scores: np.ndarray) -> Scorer:
        threshold = self.threshold(scores) if self.metric in LABEL_METRICS else None
        return scorer(self.metric, self.task, self.y, scores, threshold=threshold, costs=self.costs)
