import numpy as np
import pytest
from scipy import stats

from netgain.base.task import Task
from netgain.config.evaluation import CostsConfig
from netgain.evaluation.intervals import estimate, independent_units, mean_interval
from netgain.evaluation.weighted import mean_of, roc_auc
from netgain.selection.validation import Validation


def estimate_of(*seeds, groups=None, resamples=2000):
    units = independent_units(len(seeds[0]), groups)
    return estimate({"model": [mean_of(values) for values in seeds]}, units, resamples, np.random.default_rng(0))[
        "model"
    ]


def test_with_noise_from_the_seeds_alone_it_is_students_interval():
    by_seed = [0.3, 0.1, 0.45, 0.2, 0.25]
    interval = estimate_of(*(np.full(20, value) for value in by_seed)).interval()
    assert (interval.low, interval.high) == pytest.approx(stats.ttest_1samp(by_seed, 0).confidence_interval())


def test_with_few_equal_groups_it_is_students_interval_on_their_means():
    means = np.array([1.0, 2, 3, 4, 5, 6])
    interval = estimate_of(means.repeat(30), groups=np.arange(6).repeat(30) * 7).interval()
    low, high = stats.ttest_1samp(means, 0).confidence_interval()
    assert interval.high - interval.low == pytest.approx(high - low, rel=0.04)


def test_with_noise_from_both_models_seeds_it_is_cochran_and_coxs_interval():
    ours, theirs = [0.3, 0.1, 0.45, 0.2, 0.25], [1.2, -0.4, 0.5]
    a, b = (estimate_of(*(np.full(20, value) for value in seeds), resamples=200) for seeds in (ours, theirs))
    interval = a.lead_over(b).interval()
    variances, quantiles = np.square([stats.sem(ours), stats.sem(theirs)]), stats.t.ppf(0.975, [4, 2])
    assert interval.high - interval.mean == pytest.approx(quantiles @ variances / variances.sum() ** 0.5)
    welch = stats.ttest_ind(ours, theirs, equal_var=False).confidence_interval()
    assert interval.low < welch.low < welch.high < interval.high


def test_the_two_variances_add():
    rows, by_seed = np.random.default_rng(1).normal(size=400), np.array([-0.1, 0, 0.05, 0.1, 0.2])
    found = estimate_of(*(rows + shift for shift in by_seed))
    assert found.row_error == pytest.approx(stats.sem(rows), rel=0.04)
    assert found.variance == pytest.approx(stats.sem(rows) ** 2 + stats.sem(by_seed) ** 2, rel=0.04)


def test_the_paired_error_of_roc_auc_is_delongs():
    rng = np.random.default_rng(2)
    y = (rng.random(600) < 0.3).astype(int)
    a = y + rng.normal(size=600)
    b = a + rng.normal(0, 0.4, 600)
    wins = [(scores[y == 1, None] > scores[y == 0]).astype(float) for scores in (a, b)]
    delong = np.hypot(*(stats.sem((wins[0] - wins[1]).mean(axis=axis)) for axis in (0, 1)))
    task = Task(kind="binary", target="y", classes=("no", "yes"))
    ours = Validation(task, "roc_auc", CostsConfig(), y).standard_error(a, b, seed=0)
    assert ours == pytest.approx(delong, rel=0.12)


@pytest.mark.parametrize(("better_rows", "is_win"), [(4, False), (12, True)])
def test_a_lead_on_a_handful_of_rows_is_no_win_as_in_the_sign_test(better_rows, is_win):
    assert (stats.binomtest(better_rows, better_rows).pvalue < 0.05) == is_win
    assert (estimate_of((np.arange(300) < better_rows).astype(float)).interval().low > 0) == is_win


def test_resamples_without_a_positive_row_are_passed_over():
    positive, scores = np.arange(12) == 0, np.array([5.5, *range(11)])
    found = estimate({"a": [roc_auc(positive, scores)]}, np.arange(12), 200, np.random.default_rng(0))["a"]
    assert np.isnan(found.resampled).any()
    assert found.interval().low < 6 / 11 < found.interval().high


def test_a_large_test_set_gets_fewer_resamples():
    assert estimate_of(np.zeros(100_000), resamples=1000).resampled.shape == (200,)


@pytest.mark.parametrize("wrong", [0, 3, 150, 500])
def test_a_share_gets_wilsons_interval(wrong):
    interval = mean_interval((np.arange(500) < wrong).astype(float), None, share=True)
    expected = stats.binomtest(wrong, 500).proportion_ci(method="wilson")
    assert (interval.low, interval.high) == pytest.approx(expected, abs=2e-4)


def test_copies_of_a_row_in_its_group_add_no_certainty():
    values = np.random.default_rng(3).normal(size=15)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    for copies, groups in ((1, None), (10, np.arange(15).repeat(10))):
        interval = mean_interval(values.repeat(copies), groups, share=False)
        assert (interval.low, interval.high) == pytest.approx(expected)
