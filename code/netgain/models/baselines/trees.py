"""What trees make of an encoding's blocks, and the random forest baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from netgain.models.baselines.arrays import Link, Trees, merge_columns
from netgain.models.baselines.learner import Learner, Rows

FOREST_TREES = 200
FOREST_SAMPLE = 20_000  # rows a tree at most, which bounds the forest's time and size
LEVEL_PRIOR = 10  # a level's mean target is pulled towards the overall mean as if by this many rows


@dataclass
class TreeLearner(Learner):
    """Trees take time by the column, so they get each block of inputs as a single column that says the same."""

    one_hot: Sequence[slice] = ()
    piecewise: Sequence[slice] = ()
    categories: Literal["ordered", "one_hot"] = "ordered"

    def plan_merge(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The `starts` and `codes` for `merge_columns`."""
        is_start, codes = np.ones(x.shape[1], dtype=bool), np.ones(x.shape[1], dtype=np.float32)
        for block in self.piecewise:  # it orders the rows as the column's z-score does, so it tells a tree nothing new
            is_start[block], codes[block] = False, 0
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
        return np.flatnonzero(is_start), codes


@dataclass
class Forest(TreeLearner):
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
        trees = [estimator.tree_ for estimator in model.estimators_]
        roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
        children = [  # a leaf is its own child
            root + np.where(t.children_left < 0, np.arange(t.node_count), [t.children_left, t.children_right]).T
            for root, t in zip(roots, trees, strict=True)
        ]
        values = np.concatenate([tree.value[:, 0] for tree in trees]) / FOREST_TREES
        form = Trees(
            *merge,
            bias=np.zeros(values.shape[1]),
            roots=roots,
            first_outputs=np.zeros(len(trees), dtype=int),
            inputs=np.concatenate([tree.feature.clip(min=0) for tree in trees]),
            thresholds=np.concatenate([tree.threshold for tree in trees]),
            children=np.ascontiguousarray(np.concatenate(children)),
            values=values,
        )
        return form, "identity"
