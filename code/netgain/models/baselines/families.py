"""Every kind of baseline, and what its search tries."""

from collections.abc import Mapping, Sequence

from netgain.base.task import Task
from netgain.models import scratch
from netgain.models.baselines.boosting import Boosting
from netgain.models.baselines.linear import Dummy, Linear, SklearnMlp
from netgain.models.baselines.trees import Forest
from netgain.models.interface import Family
from netgain.results.baselines import Setting

Options = Mapping[str, Setting]

ABSOLUTE_METRICS = ("mae", "mape")  # the median minimizes these, and the mean the others
BALANCED_METRICS = ("macro_f1", "balanced_accuracy")  # a rare class counts as much as a common one
TREE_BLOCKS = ("one_hot", "piecewise")
MANY_CLASSES = 10


def _dummy_objectives(task: Task, metric: str) -> Sequence[Options]:
    if task.is_classification:
        return [{}]
    return [{"strategy": "median" if metric in ABSOLUTE_METRICS else "mean"}]


def _losses(task: Task, metric: str) -> Sequence[Options]:
    return [{"loss": "squared_error"}, {"loss": "absolute_error"}] if metric in ABSOLUTE_METRICS else [{}]


def _linear_objectives(task: Task, metric: str) -> Sequence[Options]:
    # A binary model needs no weights: its threshold is chosen afterwards.
    if task.kind == "multiclass" and metric in BALANCED_METRICS:
        return [{}, {"class_weight": "balanced"}]
    return _losses(task, metric)


def _boosting_grid(task: Task) -> Sequence[Options]:
    """Many classes get few rounds, so their steps are larger and their trees smaller."""
    rate, sizes = (0.3, (16, 4, 64)) if len(task.classes) > MANY_CLASSES else (0.1, (64, 16, 256))
    return [{"leaves": leaves, "learning_rate": rate} for leaves in sizes]


FAMILIES: dict[str, Family] = {
    "dummy": Family(Dummy, lambda task: [{}], objectives=_dummy_objectives, uses_seed=False),
    "linear": Family(
        Linear,
        lambda task: [{"penalty": penalty} for penalty in (1.0, 10.0, 0.03, 100.0, 1000.0)],
        objectives=_linear_objectives,
        ladders={"penalty": (1e-6, 1e-3, 0.03, 1.0, 10.0, 100.0, 1e3, 1e4)},
        uses_seed=False,
    ),
    "boosting": Family(
        Boosting,
        _boosting_grid,
        objectives=_losses,
        ladders={"leaves": (4, 16, 64, 256), "learning_rate": (0.03, 0.1, 0.3)},
        blocks=TREE_BLOCKS,
    ),
    "forest": Family(
        Forest,
        lambda task: [
            {"leaf_rows": 3, "column_share": 0.33},
            {"leaf_rows": 1, "column_share": 0.5},
            {"leaf_rows": 10, "column_share": 1.0},
        ],
        blocks=TREE_BLOCKS,
    ),
    "sklearn_mlp": Family(
        SklearnMlp,
        lambda task: [{"penalty": 1e-4}, {"penalty": 0.03}, {"penalty": 1.0}],
    ),
    **scratch.FAMILIES,
}
