"""A trained model as a scikit-learn estimator, for the tools that explain or score one."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from netgain.base.errors import UserError


class TrainedEstimator(BaseEstimator):
    """Takes the table's own columns: by name from a DataFrame, or in the order of `feature_names_in_` from an array."""

    def __init__(self, predictor: Any, model: str) -> None:
        self.predictor, self.model = predictor, model
        self.feature_names_in_ = np.array(predictor.saved.schema.names, dtype=object)  # SHAP blanks it in its copy
        self.n_features_in_ = len(self.feature_names_in_)

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return f"<netgain estimator of {self.predictor.saved.card.task.target}: {self.model}>"

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Refuses, or a cross-validation would score the model on rows that it was trained on."""
        raise UserError("This estimator is trained already, and cannot be fitted again. Train with `netgain run`.")

    def predict(self, X: Any) -> np.ndarray:
        return self.predictor.typed(self._predict(X).values)

    def _predict(self, X: Any) -> Any:
        if not isinstance(X, pd.DataFrame):
            if np.shape(X)[1:] != (self.n_features_in_,):
                raise UserError(
                    f"An array needs the {self.n_features_in_} columns of `feature_names_in_`, in that order, but has "
                    f"the shape {np.shape(X)}. A DataFrame's columns are found by name."
                )
            X = pd.DataFrame(X, columns=self.predictor.saved.schema.names)
        # An explainer repeats one row's value down a whole column, which would pass for a change of unit.
        return self.predictor.predict_table(self.predictor.read(X), self.model, check_units=False)


class Regressor(RegressorMixin, TrainedEstimator):
    pass


class Classifier(ClassifierMixin, TrainedEstimator):
    @property
    def classes_(self) -> np.ndarray:
        """Sorted, as scikit-learn's scorers assume."""
        return np.sort(self._classes)

    def predict_proba(self, X: Any) -> np.ndarray:
        """(rows, classes) in the order of `classes_`."""
        return np.column_stack(list(self._predict(X).probabilities.values()))[:, np.argsort(self._classes)]

    @property
    def _classes(self) -> np.ndarray:
        return self.predictor.typed(np.array(self.predictor.saved.card.task.classes, dtype=object))
