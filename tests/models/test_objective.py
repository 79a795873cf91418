import numpy as np
import pytest

from netgain.config.network import NetworkConfig
from netgain.errors import UserError
from netgain.models.objective import Head, choose_objective
from netgain.models.target_scale import TargetScale, suits_log
from netgain.task import Task

NUMBER, BINARY = Task(kind="regression", target="y"), Task(kind="binary", target="y", classes=("a", "b"))
NORMAL = np.random.default_rng(0).normal(size=5000)
SKEWED = 100 * np.exp(NORMAL)


@pytest.mark.parametrize("log", [False, True])
def test_the_scale_is_undone_and_predictions_stay_finite(log):
    scale = TargetScale.fit(SKEWED, log=log)
    z = scale.forward(SKEWED)
    assert (z.mean(), z.std()) == pytest.approx((0, 1))
    np.testing.assert_allclose(scale.inverse(z), SKEWED)
    assert np.abs(scale.inverse(np.array([np.nan, np.inf, -np.inf, 1e30]))).max() <= 2 * SKEWED.max()


def test_log_suits_only_a_skewed_target_that_is_never_negative():
    assert suits_log(SKEWED) and not suits_log(NORMAL + 10) and not suits_log(SKEWED - 50)
    with pytest.raises(UserError, match=r"never negative.*network\.log_target"):
        choose_objective(NUMBER, "mae", SKEWED - 50, NetworkConfig(log_target=True))


@pytest.mark.parametrize(
    ("y", "metric", "expected"),
    [
        (SKEWED, "mae", ("mae", "metric", True)),
        (SKEWED, "rmse", ("mse", "metric", False)),
        (NORMAL, "r2", ("mse", "no_outliers", False)),
        (NORMAL**3, "mae", ("mae", "outliers", False)),
    ],
)
def test_the_loss_follows_the_metric_and_the_outliers(y, metric, expected):
    objective = choose_objective(NUMBER, metric, y, NetworkConfig())
    assert (objective.loss, objective.loss_reason, objective.log_target) == expected


def test_only_an_imbalanced_target_gets_weights_by_default():
    assert choose_objective(BINARY, "roc_auc", np.repeat([0, 1], [60, 40]), NetworkConfig()).class_weights is None
    common, rare = choose_objective(BINARY, "roc_auc", np.repeat([0, 1], [90, 10]), NetworkConfig()).class_weights
    assert (rare / common, 0.9 * common + 0.1 * rare) == pytest.approx((3, 1))


def test_a_key_for_another_task_is_refused():
    with pytest.raises(UserError, match=r"network\.loss"):
        choose_objective(BINARY, "roc_auc", np.arange(10) % 2, NetworkConfig(loss="huber"))
    with pytest.raises(UserError, match=r"network\.class_weights"):
        choose_objective(NUMBER, "mae", NORMAL, NetworkConfig(class_weights="balanced"))


def test_full_balance_makes_the_trivial_model_uniform():
    task, y = Task(kind="multiclass", target="y", classes=("a", "b", "c")), np.repeat([0, 1, 2], [70, 20, 10])
    objective = choose_objective(task, "macro_f1", y, NetworkConfig())
    for balance, expected in ((0, [0.7, 0.2, 0.1]), (1, [1 / 3] * 3)):
        head = Head.fit(task, objective.model_copy(update={"balance": balance}), y)
        np.testing.assert_allclose(head.scores(head.best_constant(y)[None])[0], expected)
