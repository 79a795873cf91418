import numpy as np
import pytest
from sklearn.calibration import calibration_curve
from sklearn.metrics import precision_recall_curve, roc_auc_score, roc_curve

from netgain.base.task import Task
from netgain.evaluation.details import calibration, class_details, ranking_curves, regression_details
from netgain.evaluation.predictions import ModelPredictions


def scored_rows(n):
    rng = np.random.default_rng(0)
    scores = rng.random(n)
    return rng.random(n) < scores**2, scores


def test_short_curves_are_scikit_learns():
    positive, scores = scored_rows(200)
    roc, pr = ranking_curves(positive, scores.round(1))
    assert np.allclose([roc.x, roc.y], roc_curve(positive, scores.round(1), drop_intermediate=False)[:2], atol=1e-4)
    precision, recall, _ = precision_recall_curve(positive, scores.round(1))
    assert np.allclose([pr.x[1:], pr.y[1:]], [recall[-2::-1], precision[-2::-1]], atol=1e-4)


def test_a_thinned_curve_keeps_its_ends_and_its_area():
    positive, scores = scored_rows(20_000)
    roc, _ = ranking_curves(positive, scores)
    assert len(roc.x) <= 80
    assert (roc.x[0], roc.y[0], roc.x[-1], roc.y[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(roc_auc_score(positive, scores), abs=1e-3)


def test_calibration_is_scikit_learns_and_its_error_the_closed_form():
    positive, scores = scored_rows(20_000)
    line, error = calibration(scores, positive)
    assert np.allclose([line.y, line.x], calibration_curve(positive, scores, n_bins=10, strategy="quantile"), atol=1e-4)
    assert error == pytest.approx(1 / 2 - 1 / 3, abs=0.01)


def test_an_absent_class_has_no_curve():
    task = Task(kind="multiclass", target="y", classes=("a", "b", "c"))
    scores = np.array([[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.1, 0.1, 0.8]])
    predictions = {"network": ModelPredictions.on_validation([scores], lambda scores: None)}
    details = class_details(task, np.array([0, 2, 2]), predictions, None)
    assert list(details.roc) == ["a", "c"]
    assert details.confusion == ((1, 0, 0), (0, 0, 0), (0, 1, 1))


@pytest.mark.parametrize(("offset", "scale"), [(0, 1e-9), (1e9, 1), (0, 1e12)])
def test_rounding_keeps_the_residuals_at_any_scale(offset, scale):
    predicted = offset + scale * np.linspace(0, 1, 3000)
    details = regression_details(predicted + scale * np.linspace(0, 0.3, 3000), predicted, np.random.default_rng(0))
    assert len(details.sample.x) == 1500
    assert np.mean(np.subtract(details.sample.y, details.sample.x)) / scale == pytest.approx(0.15, abs=0.01)
    found = np.array([details.low_error, details.mean_residual, details.high_error]) / scale
    assert found == pytest.approx([0.05, 0.15, 0.25], abs=1e-3)


def test_the_sample_of_residuals_holds_the_worst_rows():
    rng = np.random.default_rng(0)
    y, predicted = rng.normal(size=(2, 30_000))
    sample = regression_details(y, predicted, rng).sample
    shown, every = (np.sort(np.abs(np.subtract(*pair))) for pair in ((sample.x, sample.y), (predicted, y)))
    assert len(shown) == 1500
    np.testing.assert_allclose(shown[-25:], every[-25:], atol=1e-3)
