"""A baseline of the team's own: any estimator with scikit-learn's `fit` and `predict`."""

import inspect
import pickle
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, Self

import cloudpickle
import numpy as np

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.data.team.code_copy import CodeCopy
from netgain.models.baselines.arrays import class_scores
from netgain.models.baselines.learner import Rows
from netgain.models.interface import Family

SEED_PARAMETERS = ("random_state", "random_seed", "seed")
CATBOOST_VERBOSITY = {"verbose", "silent", "logging_level", "verbose_eval"}  # it accepts only one of them


def custom_family(code: CodeCopy) -> Family:
    return Family(partial(Custom, code=code), lambda task: [{}], uses_seed=True)


@dataclass
class Custom:
    task: Task
    seed: int
    code: CodeCopy
    pickled: bytes = field(default=b"", repr=False)  # the fitted estimator, with any class that the team wrote
    seen: np.ndarray = field(default_factory=lambda: np.zeros(0, dtype=bool))  # the classes that its rows had

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        if self.task.is_classification:  # some libraries want the labels numbered without a gap
            self.seen = np.isin(np.arange(len(self.task.classes)), y)
            y = np.unique(y, return_inverse=True)[1]
        if len(self.seen) and self.seen.sum() == 1:  # a fold can lack a rare class, and most estimators then refuse
            from sklearn.dummy import DummyClassifier

            self.pickled = cloudpickle.dumps(DummyClassifier().fit(x, y))
            return self
        with self.code.running():
            np.random.seed(self.seed)  # noqa: NPY002 - for an estimator that has no seed of its own
            estimator = self.code.load()()
            if inspect.isclass(estimator) or not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
                raise UserError(
                    f"{self.code.label} must return an unfitted estimator with `fit` and `predict`, as in "
                    f"`return RandomForestClassifier()`, but returns {estimator!r:.80}."
                )
            for part in _parts(estimator):
                _prepare(part, self.seed)
            estimator.fit(np.array(x), np.array(y))  # copies, as it may write to them
        self.pickled = cloudpickle.dumps(estimator)
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        with self.code.running():
            estimator, x = self._estimator, np.array(x)
            if not self.task.is_classification:
                return np.asarray(estimator.predict(x), dtype=float).reshape(len(x))
            if hasattr(estimator, "predict_proba"):
                probabilities = np.asarray(estimator.predict_proba(x), dtype=float)
                if probabilities.shape != (len(x), self.seen.sum()):
                    raise UserError(
                        f"The `predict_proba` of {self.code.label} must give one column a class, which makes the "
                        f"shape {(len(x), int(self.seen.sum()))}, but gives {probabilities.shape}."
                    )
                return class_scores(probabilities, "identity", self.seen)
            if hasattr(estimator, "decision_function"):
                margins = np.asarray(estimator.decision_function(x), dtype=float).reshape(len(x), -1)
                return class_scores(margins, "logistic" if margins.shape[1] == 1 else "softmax", self.seen)
            labels = np.asarray(estimator.predict(x)).reshape(len(x), 1) == np.arange(self.seen.sum())
        if not labels.any(axis=1).all():
            raise UserError(f"{self.code.label} predicts numbers that are no class. Return a classifier.")
        return class_scores(labels.astype(float), "identity", self.seen)

    @cached_property
    def _estimator(self) -> Any:
        return pickle.loads(self.pickled)

    def __getstate__(self) -> dict[str, Any]:
        """Between processes the estimator travels as its bytes, since plain pickle cannot find the team's classes."""
        return {name: value for name, value in vars(self).items() if name != "_estimator"}


def _parts(estimator: Any) -> list[Any]:
    """The estimator and those inside it, such as a pipeline's steps, as far as their parameters can be set."""
    inner = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    parts = (part for part in (estimator, *inner) if not inspect.isclass(part))
    return [part for part in parts if hasattr(part, "get_params") and hasattr(part, "set_params")]


def _prepare(estimator: Any, seed: int) -> None:
    """The seed replaces one that the team wrote, as the seeds are there to show the estimator's luck."""
    given = estimator.get_params()
    wanted: dict[str, Any] = {name: seed for name in SEED_PARAMETERS if name in given}
    if any(kind.__module__.startswith("catboost") for kind in type(estimator).__mro__):
        # It lists only what was set. Left alone, it prints every round, writes a folder and takes all the cores.
        unset = {"allow_writing_files": False, "thread_count": 1}
        unset |= {} if CATBOOST_VERBOSITY & set(given) else {"verbose": False}
        wanted = {name: value for name, value in unset.items() if name not in given} | (wanted or {"random_seed": seed})
    estimator.set_params(**wanted)
