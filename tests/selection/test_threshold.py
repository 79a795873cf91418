import numpy as np
import pytest

from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.evaluation.metrics import predicted_labels
from netgain.selection.threshold import LEAST_RECALL, break_even, choose_threshold
from netgain.selection.validation import Validation

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))


def row_costs(y, called, costs):
    return costs.false_positive * (called & (y == 0)) + costs.false_negative * (~called & (y == 1))


def test_the_threshold_is_within_a_standard_error_of_the_cheapest_and_no_dearer_than_theorys():
    rng = np.random.default_rng(0)
    for _ in range(200):
        y = rng.integers(0, 2, 30)
        scores = (0.1 + rng.random(30) * 0.5 + 0.3 * y).round(rng.integers(1, 3))
        costs = CostsConfig(false_positive=rng.uniform(0.1, 5), false_negative=rng.uniform(0.1, 5))
        every = row_costs(y, scores > np.linspace(0, 1, 401)[:, None], costs)
        chosen = row_costs(y, scores > choose_threshold(y, scores, costs), costs)
        excess = chosen - every[every.sum(axis=1).argmin()]
        assert excess.sum() <= np.linalg.norm(excess) + 1e-9
        assert chosen.sum() <= row_costs(y, scores > break_even(costs), costs).sum() + 1e-9


def test_on_few_calibrated_rows_it_strays_less_than_the_cheapest_threshold():
    rng, grid, ours, cheapest = np.random.default_rng(1), np.linspace(0, 1, 201), [], []
    for _ in range(100):
        scores = rng.random(100)
        y = (rng.random(100) < scores).astype(int)
        ours.append(choose_threshold(y, scores, CostsConfig()))
        cheapest.append(grid[row_costs(y, scores > grid[:, None], CostsConfig()).sum(axis=1).argmin()])
    assert np.std(ours) < 0.6 * np.std(cheapest)


@pytest.mark.parametrize("power", [1, 0.5, 3])
def test_many_rows_find_the_threshold_that_theory_gives_even_for_miscalibrated_scores(power):
    rng = np.random.default_rng(1)
    chances = rng.random(100_000)
    y = (rng.random(len(chances)) < chances).astype(int)
    threshold = choose_threshold(y, chances**power, CostsConfig(false_negative=4))
    assert threshold ** (1 / power) == pytest.approx(0.2, abs=0.04)


@pytest.mark.parametrize("rare", [0, 1])
def test_a_rare_class_is_found_unless_the_team_has_stated_the_costs(rare):
    rng = np.random.default_rng(2)
    for _ in range(20):
        chances = rng.beta(2, 60, 1000).round(rng.integers(2, 5))
        is_rare = rng.random(1000) < chances
        y, scores = (is_rare.astype(int), chances) if rare else (1 - is_rare, 1 - chances)
        for costs, is_found in ((CostsConfig(), True), (CostsConfig(false_negative=1), False)):
            labels = predicted_labels(BINARY, scores, Validation(BINARY, "roc_auc", costs, y).threshold(scores))
            assert ((labels[is_rare] == rare).mean() >= LEAST_RECALL - 1e-9) == is_found


@pytest.mark.parametrize(
    ("share", "false_negative", "label"), [(0.24, 1, 0), (0.49, 1, 0), (0.5, 1, 0), (0.51, 1, 1), (0.24, 9, 1)]
)
@pytest.mark.parametrize("y", [[0, 0, 1], [0, 1, 1]])
def test_the_trivial_model_follows_its_training_shares_and_the_costs(share, false_negative, label, y):
    scores = np.full(3, share)
    threshold = choose_threshold(np.array(y), scores, CostsConfig(false_negative=false_negative), LEAST_RECALL)
    assert list(predicted_labels(BINARY, scores, threshold)) == [label] * 3


def test_neighbouring_single_precision_scores_are_separated():
    scores = np.array([0.7, np.nextafter(np.float32(0.7), np.float32(1))], dtype=np.float32).repeat(5)
    assert Validation(BINARY, "accuracy", CostsConfig(), np.repeat([0, 1], 5)).score(scores) == 1


def test_only_a_binary_task_has_a_threshold():
    assert (
        Validation(Task(kind="regression", target="y"), "mae", CostsConfig(), np.ones(2)).threshold(np.ones(2)) is None
    )
