import numpy as np
import pytest

from netgain.models.scratch import MODELS
from netgain.models.scratch.differential_evolution import distinct_others
from netgain.task import Task

REGRESSION = Task(kind="regression", target="y")
METHODS = {
    "genetic": {"mutation": 0.2, "mutation_size": 0.4},
    "differential_evolution": {"scale": 0.4, "crossover": 0.3},
    "particle_swarm": {},
}


def sphere(points):
    return (points**2).sum(axis=1)


def rastrigin(points):
    """A local minimum beside every whole-numbered point; only the origin has a value under 0.99."""
    return (points**2 + 10 - 10 * np.cos(2 * np.pi * points)).sum(axis=1)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("function", "optimum"), [(sphere, [1.5, -2, 0.5, 3, -1]), (rastrigin, [1.3, -0.6])])
@pytest.mark.parametrize("seed", [0, 1])
def test_it_finds_a_known_optimum(method, function, optimum, seed):
    rng = np.random.default_rng(seed)
    model = MODELS[method](REGRESSION, seed, population=60, generations=200, **METHODS[method])
    best = model.minimize(lambda points: function(points - optimum), rng.uniform(-4, 4, (60, len(optimum))), rng)
    np.testing.assert_allclose(best, optimum, atol=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_it_returns_the_best_member_that_it_ever_scored(method):
    seen, rng = [], np.random.default_rng(0)

    def objective(points):
        seen.extend(rastrigin(points))
        return rastrigin(points)

    best = MODELS[method](REGRESSION, 0, generations=15).minimize(objective, rng.uniform(-4, 4, (10, 6)), rng)
    assert rastrigin(best[None])[0] == min(seen)


@pytest.mark.parametrize("method", METHODS)
def test_without_a_hidden_layer_it_reaches_least_squares(method):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(80, 3))
    y = 20 + x @ [3, -2, 0] + rng.normal(size=80)
    with_ones = np.column_stack([x, np.ones(80)])
    found = MODELS[method](REGRESSION, 0, hidden=0, generations=150, **METHODS[method]).fit(x, y).predict(x)
    assert np.mean((found - y) ** 2) < 1.02 * np.linalg.lstsq(with_ones, y)[1][0] / 80


def test_a_donors_members_differ_from_each_other_and_from_its_base():
    others = distinct_others(5, 4, np.random.default_rng(0))
    assert all(sorted([member, *others[:, member]]) == [0, 1, 2, 3, 4] for member in range(5))
