"""Columns that give the target almost without error. Real measurements seldom do."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.tree import DecisionTreeClassifier

from netgain.base.task import Task
from netgain.data.audit import formulas, quick_model
from netgain.data.parts import Part
from netgain.results.pipeline import Finding

CAUSES = ("disguised_target", "copies", "groups")  # findings that already account for a perfect score
MIN_ROWS = 100
MIN_TRIVIAL_ERRORS = 30
ERRORS_LEFT = 0.01  # of the errors of always answering with the commonest class
SPREAD_LEFT = 0.03  # of the target's standard deviation, which is an R² of 0.999


def too_good(train: Part, task: Task, *, seed: int, explained_by: Sequence[Finding] = ()) -> list[Finding]:
    if len(train) < MIN_ROWS or any(finding.kind in CAUSES for finding in explained_by):
        return []
    rng = np.random.default_rng(seed)
    sample = train.take(rng.permutation(len(train))[: quick_model.MAX_ROWS])
    if task.is_classification:
        model, names = "tree", _tree_columns(sample, task, rng)
    else:
        numbers = sample.features.select_dtypes("number")
        model, names = "linear", formulas.linear_terms(numbers, sample.target, SPREAD_LEFT)
    if not names:
        return []
    return [Finding.of("likely_leak", columns=names, target=task.target, model=model, limits_result=True)]


def _tree_columns(sample: Part, task: Task, rng: np.random.Generator) -> list[str]:
    """The columns of a small tree that is all but perfect on held-out rows, most important first."""
    names, y = quick_model.strongest_columns(sample, task, rng), sample.target
    x = quick_model.as_matrix(sample.features[names])[:, : len(names)]
    tree = DecisionTreeClassifier(max_leaf_nodes=12 + 2 * len(task.classes), random_state=0)
    errors, trivial_errors = (cross_val_predict(tree, x, y, cv=KFold(5)) != y).sum(), len(y) - np.bincount(y).max()
    if trivial_errors < MIN_TRIVIAL_ERRORS or errors > ERRORS_LEFT * trivial_errors:
        return []
    importance = tree.fit(x, y).feature_importances_
    return [names[place] for place in np.argsort(-importance, kind="stable") if importance[place] > 0.01]
