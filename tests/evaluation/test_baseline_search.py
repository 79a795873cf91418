import numpy as np
from sklearn.metrics import balanced_accuracy_score, mean_absolute_error

from netgain.config.evaluation import CostsConfig
from netgain.data.features import Encoded
from netgain.evaluation import baseline_search
from netgain.evaluation.baseline_search import BaselineSearch
from netgain.models.baselines import fit_baseline
from netgain.task import Task
from netgain.workers import Workers

REGRESSION = Task(kind="regression", target="y")


def split(x, y):
    x = x.astype(np.float32)
    return Encoded(x[:300], y[:300], x[300:], y[300:])


def searched(names, task, data, metric):
    search = BaselineSearch(names, task, data, metric, CostsConfig(), 0, Workers(1))
    search.try_objectives()
    search.try_encodings()
    search.try_options()
    return search


def skewed_and_curved():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, (500, 2))
    y = np.expm1(1 + x[:, 0] ** 2 + rng.normal(scale=0.05, size=500))
    return {"plain": split(x, y), "squares": split(np.hstack([x, x**2]), y)}


def test_every_encoding_is_tried_and_each_score_is_that_of_its_settings():
    data = skewed_and_curved()
    search = searched(["dummy", "linear", "boosting"], REGRESSION, data, "mae")
    tried = {(trial.settings.name, trial.settings.encoding) for trial in search.trials}
    assert tried == {("dummy", "plain"), *((name, encoding) for name in ("linear", "boosting") for encoding in data)}
    assert len({trial.settings.model_dump_json() for trial in search.trials}) == len(search.trials)
    assert search.best("linear").settings.encoding == "squares"
    assert search.best("linear", "plain").settings.encoding == "plain"
    for name in search.names:
        best = search.best(name)
        rows = data[best.settings.encoding]
        again = fit_baseline(best.settings, REGRESSION, rows, 0).predict(rows.x_validation)
        assert np.isclose(best.score, mean_absolute_error(rows.y_validation, again))
        assert best.score == min(trial.score for trial in search.trials if trial.settings.name == name)


def test_a_log_linear_target_is_learned_on_the_log_scale():
    x = np.random.default_rng(0).normal(size=(500, 2))
    best = searched(["linear"], REGRESSION, {"plain": split(x, np.expm1(4 + x[:, 0]))}, "rmse").best("linear")
    assert best.settings.log_target
    assert best.score < 0.5


def test_rare_classes_are_favoured_only_where_the_metric_wants_it():
    rng = np.random.default_rng(0)
    y = rng.choice(3, 1500, p=[0.86, 0.07, 0.07])
    data = split(np.eye(3)[y] + rng.normal(size=(1500, 3)), y)
    task = Task(kind="multiclass", target="y", classes=("a", "b", "c"))
    plain, fair = (
        searched(["linear"], task, {"plain": data}, m).best("linear") for m in ("accuracy", "balanced_accuracy")
    )
    assert plain.settings.balance == 0
    labels = fit_baseline(fair.settings, task, data, 0).predict(data.x_validation).argmax(axis=1)
    assert np.isclose(fair.score, balanced_accuracy_score(data.y_validation, labels))
    assert fair.score > 0.1 + balanced_accuracy_score(data.y_validation, plain.validation_scores.argmax(axis=1))


def test_trials_use_a_sample_of_a_large_table_and_winners_all_of_it(monkeypatch):
    monkeypatch.setattr(baseline_search, "SEARCH_ROWS", 50)
    data = skewed_and_curved()
    search = searched(["dummy"], REGRESSION, data, "rmse")
    (final,) = search.on_all_rows([search.best("dummy")])
    assert search.rows == 50
    assert not np.isclose(search.best("dummy").validation_scores[0], data["plain"].y_train.mean())
    np.testing.assert_allclose(final.validation_scores, data["plain"].y_train.mean())
