"""The trivial and linear baselines, and scikit-learn's MLP, which is a stack of linear layers."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from netgain.models.baselines.arrays import Layers, Link
from netgain.models.baselines.learner import Learner, Rows, constant

NEWTON_WEIGHTS = 600  # with more weights than this, solving for all of them at once costs more than L-BFGS's many steps
REWEIGHTINGS = 8


@dataclass
class Dummy(Learner):
    """The majority class, with the class shares as its scores; or the mean or the median."""

    strategy: Literal["mean", "median"] = "mean"

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[Layers, Link]:
        from sklearn.dummy import DummyClassifier, DummyRegressor

        if self.task.is_classification:
            return constant(x, DummyClassifier(strategy="prior").fit(y, y).class_prior_), "identity"
        return constant(x, DummyRegressor(strategy=self.strategy).fit(x, y).constant_[0]), "identity"


@dataclass
class Linear(Learner):
    """Logistic regression, or ridge regression."""

    penalty: float = 1.0  # on the squared weights: Ridge's alpha, and 1 / C
    loss: Literal["squared_error", "absolute_error"] = "squared_error"
    class_weight: Literal["balanced"] | None = None

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[Layers, Link]:
        from sklearn.linear_model import LogisticRegression, Ridge

        x = x.astype(float)
        if self.task.is_classification:
            solver = "newton-cholesky" if x.shape[1] * self.task.n_outputs <= NEWTON_WEIGHTS else "lbfgs"
            model = LogisticRegression(C=1 / self.penalty, class_weight=self.class_weight, solver=solver, max_iter=500)
        else:
            model = Ridge(alpha=self.penalty)
        model.fit(x, y)
        if self.loss == "absolute_error":
            # A squared error that is divided by the last fit's absolute error is, in the limit, an absolute error.
            for _ in range(REWEIGHTINGS):
                errors = np.abs(y - model.predict(x))
                weights = 1 / np.maximum(errors, 0.05 * errors.mean() + 1e-12)
                model.fit(x, y, sample_weight=weights / weights.mean())
        bias = np.atleast_1d(model.intercept_)
        return Layers((np.atleast_2d(model.coef_).T,), (bias,)), self.link(len(bias))


@dataclass
class SklearnMlp(Learner):
    """Two hidden layers, of 128 and 64 units."""

    penalty: float = 1e-4
    learning_rate: float = 1e-3

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[Layers, Link]:
        from sklearn.neural_network import MLPClassifier, MLPRegressor

        # It stops on a tenth of its own training rows. That is too few to judge by on a small table, and its
        # stratified split fails on a class with a single row.
        rarest = np.unique_counts(y).counts.min() if self.task.is_classification else len(y)
        model = (MLPClassifier if self.task.is_classification else MLPRegressor)(
            hidden_layer_sizes=(128, 64),
            alpha=self.penalty,
            learning_rate_init=self.learning_rate,
            early_stopping=bool(len(y) >= 2000 and rarest >= 2),
            random_state=self.seed,
        ).fit(x, y)
        return Layers(tuple(model.coefs_), tuple(model.intercepts_)), self.link(model.n_outputs_)
