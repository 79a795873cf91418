import numpy as np
import pytest

from netgain.evaluation.conformal import Residuals, read_residuals, rows_needed, save_residuals


def rows(kind, n, rng):
    """Targets, and a fair model's predictions of them."""
    signal, noise = rng.normal(size=(2, n))
    return {
        "even": (20 + 3 * signal + noise, 20 + 3 * signal),
        "signed": (signal + noise, signal),
        "skewed": (np.exp(6 + signal + 0.2 * noise), np.exp(6 + signal)),
        "grades": (np.round(6 + 0.6 * signal + 0.6 * noise), 6 + 0.6 * signal),
        "counts": (rng.poisson(np.exp(signal)).astype(float), np.exp(signal)),
        "mostly zero": ((signal + noise > 1) * np.exp(5 + noise), 60 * np.exp(signal)),
    }[kind]


@pytest.mark.parametrize("kind", ["even", "signed", "skewed", "grades", "counts", "mostly zero"])
@pytest.mark.parametrize("level", [0.5, 0.9, 0.99])
def test_new_rows_are_covered_at_the_level(kind, level):
    rng = np.random.default_rng(0)
    residuals, (y, predicted) = Residuals.of(*rows(kind, 5000, rng)), rows(kind, 20_000, rng)
    low, high = residuals.interval(predicted, level)
    assert np.mean((low <= y) & (y <= high)) == pytest.approx(level, abs=0.03 * (level * (1 - level)) ** 0.5 * 2)
    assert ((low <= predicted) & (predicted <= high)).all()
    assert (low.min() < 0) == (kind == "signed")


def test_errors_that_grow_with_the_target_get_intervals_that_do():
    rng = np.random.default_rng(0)
    residuals, (y, predicted) = Residuals.of(*rows("skewed", 5000, rng)), rows("skewed", 20_000, rng)
    dearest = predicted > np.quantile(predicted, 0.9)
    assert residuals.coverage(y[dearest], predicted[dearest]).share == pytest.approx(0.9, abs=0.03)
    assert not Residuals.of(*rows("even", 5000, rng)).log


def test_the_rank_allows_for_the_new_row():
    residuals = Residuals.of(-np.arange(1.0, 20), np.zeros(19))
    assert residuals.interval(np.zeros(1), 0.9)[1] == pytest.approx(18)  # (19 + 1) × 0.9
    assert [rows_needed(level) for level in (0.5, 0.8, 0.9, 0.95, 0.99, 0.999)] == [1, 4, 9, 19, 99, 999]


@pytest.mark.parametrize("value", range(1, 12))
def test_tied_values_on_an_end_are_inside(value):
    y, predicted = np.repeat([6.0, value], 50), np.full(100, 6.0)
    logged = Residuals(np.sort(np.abs(np.log1p(y) - np.log1p(predicted))), log=True, never_negative=True)
    assert logged.coverage(y, predicted).share == 1


def test_residuals_are_read_as_they_were_saved(tmp_path):
    rng = np.random.default_rng(0)
    saved = {kind: Residuals.of(*rows(kind, 200, rng)) for kind in ("signed", "skewed")}
    save_residuals(saved, tmp_path / "residuals.npz")
    for kind, read in read_residuals(tmp_path / "residuals.npz").items():
        assert np.array_equal(read.interval(np.arange(5.0), 0.8), saved[kind].interval(np.arange(5.0), 0.8))
