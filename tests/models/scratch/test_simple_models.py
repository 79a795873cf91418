import numpy as np
import pytest
from sklearn.cluster import KMeans as SklearnKMeans
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor, NearestNeighbors
from sklearn.preprocessing import KBinsDiscretizer

from netgain.base.task import Task
from netgain.models.scratch import FAMILIES, combinations, distances
from netgain.models.scratch.edited_neighbours import EditedNeighbours
from netgain.models.scratch.kmeans import KMeans
from netgain.models.scratch.naive_bayes import NaiveBayes
from netgain.models.scratch.neighbours import Neighbours

TASKS = {
    "binary": Task(kind="binary", target="y", classes=("no", "yes")),
    "multiclass": Task(kind="multiclass", target="y", classes=("a", "b", "c")),
    "regression": Task(kind="regression", target="y"),
}


def rows(kind, seed=0, count=200):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(count, 3))
    signal = x[:, 0] + rng.normal(scale=0.4, size=count)
    return x, {"binary": (signal > 0) * 1, "multiclass": np.digitize(signal, [-0.5, 0.5]), "regression": signal}[kind]


@pytest.mark.parametrize("seed", range(3))
def test_naive_bayes_matches_scikit_learn_on_bins_and_categories(seed):
    x, y = rows("multiclass", seed)
    level = (y + np.random.default_rng(seed).integers(2, size=len(y))) % 4
    encoded = np.column_stack([x[:, :1], np.eye(4)[level], x[:, 1:]])
    model = NaiveBayes(TASKS["multiclass"], 0, one_hot=[slice(1, 5)]).fit(encoded[:120], y[:120])

    bins = KBinsDiscretizer(10, encode="ordinal", strategy="uniform").fit(x[:120]).transform(x)
    codes = np.column_stack([bins, level])
    prior = (np.bincount(y[:120]) + 1) / (120 + 3)
    expected = CategoricalNB(class_prior=prior, min_categories=[10, 10, 10, 4]).fit(codes[:120], y[:120])
    np.testing.assert_allclose(model.predict(encoded[120:]), expected.predict_proba(codes[120:]))


def test_naive_bayes_does_not_underflow_on_thousands_of_columns():
    rng = np.random.default_rng(0)
    y = np.arange(40) % 2
    x = rng.normal(size=(40, 1500)) + y[:, None]
    np.testing.assert_allclose(NaiveBayes(TASKS["binary"], 0).fit(x, y).predict(x), y, atol=1e-9)


@pytest.mark.parametrize("k", [1, 4, 9])
def test_knn_matches_scikit_learn(k, monkeypatch):
    monkeypatch.setattr(distances, "DISTANCES_AT_ONCE", 1000)
    x, y = rows("multiclass")
    found = Neighbours(TASKS["multiclass"], 0, k=k).fit(x[:150], y[:150]).predict(x[150:])
    expected = KNeighborsClassifier(k).fit(x[:150], y[:150])
    np.testing.assert_allclose(found, expected.predict_proba(x[150:]))
    np.testing.assert_array_equal(found.argmax(axis=1), expected.predict(x[150:]))

    x, y = rows("regression")
    found = Neighbours(TASKS["regression"], 0, k=k, sigma=0.5).fit(x[:150], y[:150]).predict(x[150:])
    expected = KNeighborsRegressor(k, weights=lambda d: np.exp(-(d**2) / 0.5)).fit(x[:150], y[:150])
    np.testing.assert_allclose(found, expected.predict(x[150:]), atol=1e-7)


def test_a_far_row_gets_its_nearest_neighbours_value():
    model = Neighbours(TASKS["regression"], 0, k=9, sigma=0.01).fit(np.array([[0.0], [1]]), np.array([5.0, 7]))
    assert model.predict(np.array([[1e4]])) == [7]


@pytest.mark.parametrize("kind", ["multiclass", "regression"])
def test_edited_knn_is_knn_on_the_rows_that_their_nearest_neighbour_gets_right(kind, monkeypatch):
    monkeypatch.setattr(distances, "DISTANCES_AT_ONCE", 1000)
    (x, y), (new, _) = rows(kind), rows(kind, seed=1, count=30)
    settings = combinations({"k": [1, 5], "epsilon": [0.3, 1.5], "sigma": [0.2, 2]})
    miss = np.abs(y[NearestNeighbors(n_neighbors=1).fit(x).kneighbors()[1][:, 0]] - y)
    for options in settings:
        found = EditedNeighbours(TASKS[kind], 0, **options).fit(x, y).predict(new)
        kept = miss <= options["epsilon"] * y.std() if kind == "regression" else miss == 0
        assert 0 < kept.sum() < len(y)
        plain = Neighbours(TASKS[kind], 0, k=options["k"], sigma=options["sigma"]).fit(x[kept], y[kept])
        np.testing.assert_allclose(found, plain.predict(new))


def test_editing_that_would_drop_every_row_drops_none():
    x, y = np.arange(4.0)[:, None], np.array([0, 1, 0, 1])
    np.testing.assert_array_equal(EditedNeighbours(TASKS["binary"], 0, k=1).fit(x, y).predict(x), y)


def test_kmeans_matches_scikit_learn_from_the_same_start():
    x, y = rows("regression")
    start = x[np.random.default_rng(5).permutation(len(x))[:6]]
    expected = SklearnKMeans(6, init=start, n_init=1, tol=0).fit(x)
    model = KMeans(TASKS["regression"], 5, k=6).fit(x, y)
    np.testing.assert_allclose(model.centroids, expected.cluster_centers_)
    np.testing.assert_allclose(model.predict(x), [y[expected.labels_ == label].mean() for label in expected.labels_])


def test_kmeans_with_more_clusters_than_distinct_rows():
    x, y = np.array([[0.0], [0], [0], [1]]), np.array([0, 0, 1, 1])
    np.testing.assert_allclose(KMeans(TASKS["binary"], 0, k=50).fit(x, y).predict(x), [1 / 3, 1 / 3, 1 / 3, 1])


@pytest.mark.parametrize(("name", "kind"), [(name, kind) for name in FAMILIES for kind in FAMILIES[name].kinds])
def test_every_family_learns_with_its_default_setting_and_predicts_a_row_alone_as_in_a_batch(name, kind):
    (x, y), (new, truth), task = rows(kind), rows(kind, seed=1), TASKS[kind]
    model = FAMILIES[name].build(task, 0, **FAMILIES[name].grid(task)[0]).fit(x.astype(np.float32), y)
    scores = model.predict(new)
    assert scores.shape == ((200, 3) if kind == "multiclass" else (200,))
    if kind == "regression":
        assert np.mean((scores - truth) ** 2) < 0.5 * truth.var()
    else:
        labels = scores.argmax(axis=1) if kind == "multiclass" else scores > 0.5
        assert np.mean(labels == truth) > np.bincount(truth).max() / 200 + 0.15
    np.testing.assert_allclose(model.predict(new[7:8]), scores[7:8], atol=1e-6)
