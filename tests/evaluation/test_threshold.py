import numpy as np
import pytest

from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import predicted_labels
from netgain.evaluation.threshold import choose_threshold, validation_score
from netgain.task import Task

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))


def test_no_threshold_is_cheaper_than_the_chosen_one():
    rng = np.random.default_rng(0)
    for _ in range(200):
        y = rng.integers(0, 2, 30)
        scores = (rng.random(30) * 0.7 + 0.3 * y).round(rng.integers(1, 3))
        costs = CostsConfig(false_positive=rng.uniform(0.1, 5), false_negative=rng.uniform(0.1, 5))
        called = scores > np.linspace(0, 1, 401)[:, None]
        every = costs.false_positive * (called & (y == 0)) + costs.false_negative * (~called & (y == 1))
        assert validation_score("cost", BINARY, y, scores, costs) == pytest.approx(every.mean(axis=1).min())


def test_calibrated_scores_get_the_threshold_that_theory_gives():
    rng = np.random.default_rng(1)
    scores = rng.random(200_000)
    y = (rng.random(len(scores)) < scores).astype(int)
    assert choose_threshold(BINARY, y, scores, CostsConfig(false_negative=4)) == pytest.approx(0.2, abs=0.02)


@pytest.mark.parametrize(
    ("share", "false_negative", "label"), [(0.24, 1, 0), (0.49, 1, 0), (0.5, 1, 0), (0.51, 1, 1), (0.24, 9, 1)]
)
@pytest.mark.parametrize("y", [[0, 0, 1], [0, 1, 1]])
def test_the_trivial_model_follows_its_training_shares_and_the_costs(share, false_negative, label, y):
    scores = np.full(3, share)
    threshold = choose_threshold(BINARY, np.array(y), scores, CostsConfig(false_negative=false_negative))
    assert list(predicted_labels(BINARY, scores, threshold)) == [label] * 3


def test_neighbouring_single_precision_scores_are_separated():
    scores = np.array([0.7, np.nextafter(np.float32(0.7), np.float32(1))], dtype=np.float32)
    assert validation_score("accuracy", BINARY, np.array([0, 1]), scores, CostsConfig()) == 1


def test_only_a_binary_task_has_a_threshold():
    assert choose_threshold(Task(kind="regression", target="y"), np.ones(2), np.ones(2), CostsConfig()) is None
