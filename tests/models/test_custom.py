"""`baselines.custom`: the team's own estimators."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.data.team.code_copy import CodeCopy
from netgain.models.baselines.custom import Custom

MODULE = """
import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import LinearSVC

def catboost():
    from catboost import CatBoostClassifier
    return CatBoostClassifier(iterations=10, depth=3)

def catboost_in_a_pipeline():
    return make_pipeline(PolynomialFeatures(), catboost())

def squares():
    return make_pipeline(PolynomialFeatures(), LogisticRegression())

class NearestMean:
    def fit(self, x, y):
        self.means = np.array([x[y == k].mean(axis=0) for k in np.unique(y)])
        self.means += np.random.normal(0, 0.1, self.means.shape)

    def predict(self, x):
        return ((x[:, None] - self.means) ** 2).sum(axis=2).argmin(axis=1)

class OneColumn(NearestMean):
    def predict_proba(self, x):
        return self.predict(x)

def the_class():
    return LinearSVC
"""
BINARY = Task(kind="binary", target="y", classes=("no", "yes"))
THREE_CLASSES = Task(kind="multiclass", target="y", classes=("a", "b", "c"))
X = np.random.default_rng(0).normal(size=(300, 3)).astype(np.float32)
Y = (X[:, 0] > 0).astype(int)


def scores_of(folder, name, task=BINARY, y=Y, seed=0):
    (folder / "own.py").write_text(MODULE)
    return Custom(task, seed, CodeCopy.of(folder, "baselines.custom.own", f"own.py:{name}")).fit(X, y).predict(X)


@pytest.mark.parametrize("name", ["catboost", "catboost_in_a_pipeline", "NearestMean"])
def test_an_estimator_follows_the_seed_and_leaves_no_trace(tmp_path, name, capsys):
    first, again, other = (scores_of(tmp_path, name, seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert roc_auc_score(Y, first) > 0.85
    assert not capsys.readouterr().out and [path.name for path in tmp_path.iterdir()] == ["own.py"]


@pytest.mark.parametrize("name", ["squares", "LinearSVC", "NearestMean"])
def test_a_class_that_the_fold_lacks_gets_probability_zero(tmp_path, name):
    scores = scores_of(tmp_path, name, THREE_CLASSES, 2 * Y)
    assert (scores[:, 1] == 0).all() and (scores.argmax(axis=1) == 2 * Y).mean() > 0.85
    assert (scores_of(tmp_path, name, BINARY, 0 * Y) == 0).all()


@pytest.mark.parametrize(
    ("name", "message"),
    [("LinearRegression", "Return a classifier"), ("OneColumn", "one column a class"), ("the_class", "unfitted")],
)
def test_a_mistake_gets_one_message(tmp_path, name, message):
    with pytest.raises(UserError, match=message):
        scores_of(tmp_path, name)


def test_on_folds_the_teams_baseline_is_shipped_and_predicts_in_a_new_process(study_at, table_of, tmp_path):
    custom = {"with squares": "own.py:squares", "nearest": "own.py:NearestMean"}
    study = study_at(tmp_path, table_of(), split={"folds": 2}, baselines={"custom": custom})
    (tmp_path / "own.py").write_text(MODULE)
    assert "Ship: with squares" in study.netgain("run", "05")
    (tmp_path / "own.py").unlink()
    script = """
import netgain, pandas as pd
model, table = netgain.load(), pd.read_csv("table.csv")
both = {"with squares": model.predict(table), "nearest": model.predict(table, "nearest")}
pd.DataFrame({name: frame.probability_yes for name, frame in both.items()}).to_csv("out.csv")
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    saved = pd.read_csv(tmp_path / "artifacts/05_evaluation/predictions.csv", index_col="row")[list(custom)]
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out.csv").loc[saved.index, list(custom)], saved, atol=1e-6)
