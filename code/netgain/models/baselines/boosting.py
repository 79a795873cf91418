"""The gradient boosting baseline, which CatBoost fits."""

import math
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np

from netgain.models.baselines.arrays import BoostedTrees, Link, merge_columns
from netgain.models.baselines.learner import Rows
from netgain.models.baselines.trees import TreeLearner

MOST_ROUNDS = 2000  # for one output; a round's cost grows with the classes, so they share these
FEWEST_ROUNDS = 60  # the limit with very many classes
PATIENCE = 50
WIDE = 200  # columns. Few of so many tell anything, so a split tries more of them, at fewer thresholds each


@dataclass
class Boosting(TreeLearner):
    """Cut back to the round with the lowest validation loss."""

    loss: Literal["squared_error", "absolute_error"] = "squared_error"
    learning_rate: float = 0.1
    leaves: int = 64
    # Without this, a tree asks all the nodes of a level the same question, which keeps it from fitting noise.
    # With it, a tree grows leaf by leaf, and a leaf with fewer rows is not split.
    leaf_rows: int | None = None
    penalty: float = 3.0  # on the squared leaf values
    column_share: float | None = None  # drawn anew for each split; it follows from their number if absent

    def learn(self, x: np.ndarray, y: np.ndarray, validation: Rows | None) -> tuple[BoostedTrees, Link]:
        from catboost import CatBoost

        merge = self.plan_merge(x, y)
        columns, classes = merge_columns(x, *merge), np.unique(y) if self.task.is_classification else ()
        outputs = len(classes) if len(classes) > 2 else 1
        objective = "MultiClass" if outputs > 1 else "Logloss" if len(classes) else "RMSE"
        shape = {"depth": max(1, round(math.log2(self.leaves)))}
        if self.leaf_rows is not None:
            shape = {"depth": 16, "max_leaves": self.leaves, "min_data_in_leaf": self.leaf_rows}
        share, thresholds = min(1, 2 / columns.shape[1] ** 0.5), int(np.clip(len(y) / 20 / outputs, 16, 254))
        if columns.shape[1] > WIDE:
            share, thresholds = 0.25, 16
        model = CatBoost(
            {
                "loss_function": "MAE" if self.loss == "absolute_error" else objective,
                "iterations": max(FEWEST_ROUNDS, MOST_ROUNDS // outputs) if validation else 100,
                "learning_rate": self.learning_rate,
                "grow_policy": "SymmetricTree" if self.leaf_rows is None else "Lossguide",
                **shape,
                "l2_leaf_reg": self.penalty,
                "rsm": self.column_share or share,
                "border_count": thresholds,
                "leaf_estimation_iterations": 1,
                "random_seed": self.seed,
                "thread_count": 1,
                "logging_level": "Silent",
                "allow_writing_files": False,
            }
        )
        held_out = validation and (merge_columns(validation[0], *merge), validation[1])
        model.fit(columns, y, eval_set=held_out, early_stopping_rounds=PATIENCE if validation else None)
        metadata = model.get_metadata()
        for key in {"model_guid", "train_finish_time", "training"} & set(metadata):  # the same fit, the same bytes
            del metadata[key]
        with TemporaryDirectory() as folder:
            model.save_model(str(Path(folder, "model.cbm")))
            return BoostedTrees(*merge, np.fromfile(Path(folder, "model.cbm"), np.uint8)), self.link(outputs)
