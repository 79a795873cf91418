import numpy as np
import pytest
from benchmarks.coverage import LEAST_COVERAGE, PROBLEMS, Cell, draw_test_set, simulate
from scipy import stats

from netgain.evaluation.metrics import score


@pytest.mark.parametrize("metric", PROBLEMS)
def test_the_known_truth_is_what_very_many_rows_give(metric):
    task, truth = PROBLEMS[metric]
    y, _, scores = draw_test_set(Cell(metric, 200_000, "rows"), {"model": [1.5]}, np.random.default_rng(0))
    assert score(metric, task, y, scores["model"][0]) == pytest.approx(truth(1.5), abs=0.006)


def test_the_interval_covers_where_the_seeds_spread_misleads():
    cells = [
        ("roc_auc", "rows"),
        ("average_precision", "groups"),
        ("macro_f1", "network's seeds"),
        ("mae", "baseline's seeds"),
    ]
    outcomes = [simulate(Cell(metric, 200, noise), 100, seed=0) for metric, noise in cells]
    assert np.mean([outcome.coverage for outcome in outcomes]) >= LEAST_COVERAGE
    for outcome in outcomes:
        assert outcome.coverage >= stats.binom.ppf(0.01, 100, 0.95) / 100
        assert outcome.width < 1.5 * outcome.ideal_width
    assert outcomes[0].false_wins < 0.06 < 0.25 < outcomes[0].false_wins_by_spread
