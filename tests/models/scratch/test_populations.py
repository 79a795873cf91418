from itertools import islice

import numpy as np
import pytest

from netgain.base.task import Task
from netgain.models.scratch import MODELS, population
from netgain.models.scratch.differential_evolution import distinct_others
from netgain.models.scratch.feedforward import Design
from netgain.models.scratch.genetic import Genetic, select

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
    model = MODELS[method](REGRESSION, seed, **METHODS[method])
    members = rng.uniform(-4, 4, (60, len(optimum)))
    *_, best = islice(model.evolve(lambda points: function(points - optimum), members, rng), 200)
    np.testing.assert_allclose(best, optimum, atol=0.05)


@pytest.mark.parametrize("method", METHODS)
def test_it_returns_the_best_member_that_it_ever_scored(method):
    seen, rng = [], np.random.default_rng(0)

    def objective(points):
        seen.extend(rastrigin(points))
        return rastrigin(points)

    *_, best = islice(MODELS[method](REGRESSION, 0).evolve(objective, rng.uniform(-4, 4, (10, 6)), rng), 15)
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


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("cap", [{"evaluations": 130}, {"generations": 4}])
def test_every_method_spends_the_same_evaluations_and_counts_them_truly(method, cap, monkeypatch):
    scored = []

    def objective(members):
        scored.extend(members)
        return sphere(members)

    monkeypatch.setattr(population, "training_loss", lambda *rows: objective)
    model = MODELS[method](REGRESSION, 0, population=25, **cap).fit(np.eye(4), np.arange(4.0))
    assert [point.spent for point in model.history.points] == [25, 50, 75, 100, 125]
    assert len(scored) == 125


@pytest.mark.parametrize(
    ("options", "message"), [({"evaluations": 900, "generations": 5}, "only one"), ({"evaluations": 7}, "twice")]
)
def test_an_unclear_or_impossible_cap_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        Genetic(REGRESSION, 0, **options)


@pytest.mark.parametrize(("losses", "shares"), [([1, 9, 10, 10], [0.9, 0.1, 0, 0]), ([3, 3, 3, 3], [0.25] * 4)])
def test_parents_are_drawn_in_proportion_to_fitness_and_not_to_rank(losses, shares):
    drawn = select(np.array(losses, float), (20_000,), np.random.default_rng(0))
    np.testing.assert_allclose(np.bincount(drawn, minlength=4) / len(drawn), shares, atol=0.01)


def test_in_the_steady_state_a_few_children_are_born_at_a_time_and_the_fittest_ever_born_survive():
    broods, rng = [], np.random.default_rng(0)
    members = rng.normal(size=(20, 6))

    def objective(points):
        broods.append(sphere(points))
        return sphere(points)

    list(islice(Genetic(REGRESSION, 0, replaced=0.1).evolve(objective, members, rng), 4))
    assert [len(brood) for brood in broods] == [20] + [2] * 30
    np.testing.assert_allclose(np.sort(sphere(members)), np.sort(np.concatenate(broods))[:20])


def test_a_member_whose_loss_is_not_finite_is_the_least_fit():
    objective = population.training_loss(Design((1, 1), "relu", "linear", "squared_error"), *np.ones((2, 1, 3)))
    losses = objective(np.array([[np.nan, 0], [np.inf, 0], [3, 0]]))
    assert set(select(losses, (50,), np.random.default_rng(0))) == {2}
