"""The gradient boosting and random forest baselines."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from netgain.models.fitted import Link, Trees, merge_columns
from netgain.models.learner import Learner, Rows

MOST_ROUNDS = 800
PATIENCE = 20
FOREST_TREES = 200
FOREST_SAMPLE = 20_000  # rows a tree at most, which bounds the forest's time and size
LEVEL_PRIOR = 10  # a level's mean target is pulled towards the overall mean as if by this many rows


class _Tree(NamedTuple):
    is_leaf: np.ndarray
    inputs: np.ndarray
    thresholds: np.ndarray
    left: np.ndarray
    right: np.ndarray
    values: np.ndarray
    first_output: int


@dataclass
class _TreeLearner(Learner):
    """Trees take time by the column, so they get each block of inputs as a single column that says the same."""

    one_hot: Sequence[slice] = ()
    categories: Literal["ordered", "one_hot"] = "ordered"

    def plan_merge(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `starts` and `codes` for `merge_columns`."""
        is_start, codes = np.ones(x.shape[1] + 1, dtype=bool), np.ones(x.shape[1], dtype=np.float32)
        # In a piecewise-linear code, an input only rises once the one before it is full, so their sum loses nothing.
        is_start[1:-1] = ((x[:, 1:] > x[:, 1:].min(axis=0)) & (x[:, :-1] < x[:, :-1].max(axis=0))).any(axis=0)
        for block in self.one_hot:
            is_start[block.start : block.stop + 1] = True
        # Levels are ranked by their mean target, so that one split can part the low ones from the high ones.
        target = np.eye(len(self.task.classes))[y] if self.task.kind == "multiclass" else y[:, None].astype(float)
        target -= target.mean(axis=0)
        for block in self.one_hot if self.categories == "ordered" else ():
            means = x[:, block].T @ target / (x[:, block].sum(axis=0)[:, None] + LEVEL_PRIOR)  # (levels, outputs)
            # With several classes, take the direction in which the levels differ most.
            direction = np.linalg.svd(means, full_matrices=False).Vh[0]
            effects = np.append(means @ direction * np.sign(direction[np.abs(direction).argmax()]), 0)
            ranks = effects.astype(np.float32).argsort(kind="stable").argsort()
            codes[block] = ranks[:-1] - ranks[-1]  # a level that was never seen has code 0: that of no effect
            is_start[block][1:] = False
        return np.flatnonzero(is_start[:-1]), codes


@dataclass
class Boosting(_TreeLearner):
    """scikit-learn's histogram gradient boosting, cut back to the round with the lowest validation loss."""

    loss: Literal["squared_error", "absolute_error"] = "squared_error"
    learning_rate: float = 0.1
    leaves: int = 31
    leaf_rows: int = 20
    penalty: float = 0.0  # on the squared leaf values
    column_share: float = 1.0  # of the columns, drawn anew for each split

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[Trees, Link]:
        from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

        merge = self.plan_merge(x, y)
        model = (
            HistGradientBoostingClassifier()
            if self.task.is_classification
            else HistGradientBoostingRegressor(loss=self.loss)
        ).set_params(
            learning_rate=self.learning_rate,
            max_iter=100 if validation is None else MOST_ROUNDS,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=min(self.leaf_rows, max(1, len(y) // 30)),  # or a tiny table could not be split at all
            l2_regularization=self.penalty,
            max_features=float(self.column_share),
            early_stopping=validation is not None,
            n_iter_no_change=PATIENCE,
            random_state=self.seed,
        )
        held_out = {} if validation is None else {"X_val": merge_columns(validation[0], *merge), "y_val": validation[1]}
        model.fit(merge_columns(x, *merge), y, **held_out)
        # The first score is that of no trees. scikit-learn keeps the rounds after the best one, and has no public
        # view of its trees; the tests compare these arrays' predictions with its own.
        rounds = model.n_iter_ if validation is None else int(np.argmax(model.validation_score_[1:])) + 1
        trees = [
            _Tree(n["is_leaf"] == 1, n["feature_idx"], n["num_threshold"], n["left"], n["right"], n["value"], output)
            for predictors in model._predictors[:rounds]
            for output, n in enumerate(predictor.nodes for predictor in predictors)
        ]
        bias = model._baseline_prediction[0]
        return _join(trees, merge, bias), self.link(len(bias))


@dataclass
class Forest(_TreeLearner):
    leaf_rows: int = 3
    column_share: float = 0.33

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[Trees, Link]:
        from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

        merge = self.plan_merge(x, y)
        model = (RandomForestClassifier if self.task.is_classification else RandomForestRegressor)(
            n_estimators=FOREST_TREES,
            min_samples_leaf=self.leaf_rows,
            max_features=float(self.column_share),
            max_samples=min(len(y), FOREST_SAMPLE),
            random_state=self.seed,
        ).fit(merge_columns(x, *merge), y)
        trees = [
            _Tree(t.children_left < 0, t.feature, t.threshold, t.children_left, t.children_right, values, 0)
            for t in (estimator.tree_ for estimator in model.estimators_)
            for values in [t.value[:, 0] / FOREST_TREES]
        ]
        return _join(trees, merge, np.zeros(trees[0].values.shape[1])), "identity"


def _join(trees: Sequence[_Tree], merge: tuple[np.ndarray, np.ndarray], bias: np.ndarray) -> Trees:
    roots = np.cumsum([0] + [len(tree.is_leaf) for tree in trees[:-1]])
    children = [
        root + np.where(tree.is_leaf, np.arange(len(tree.is_leaf)), [tree.left, tree.right]).T
        for root, tree in zip(roots, trees, strict=True)
    ]
    return Trees(
        *merge,
        bias=bias,
        roots=roots,
        first_outputs=np.array([tree.first_output for tree in trees]),
        inputs=np.concatenate([np.where(tree.is_leaf, 0, tree.inputs) for tree in trees]),
        thresholds=np.concatenate([tree.thresholds for tree in trees]),
        children=np.ascontiguousarray(np.concatenate(children)),
        values=np.concatenate([tree.values.reshape(len(tree.is_leaf), -1) for tree in trees]),
    )
