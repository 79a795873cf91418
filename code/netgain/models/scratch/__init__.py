"""Models written in NumPy alone, one algorithm a file."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypeVar

from netgain.models.interface import Family
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.differential_evolution import DifferentialEvolution
from netgain.models.scratch.edited_neighbours import EditedNeighbours
from netgain.models.scratch.genetic import Genetic
from netgain.models.scratch.kmeans import KMeans
from netgain.models.scratch.naive_bayes import NaiveBayes
from netgain.models.scratch.neighbours import Neighbours
from netgain.models.scratch.particle_swarm import ParticleSwarm

T = TypeVar("T")


def combinations(values: Mapping[str, Sequence[T]]) -> list[dict[str, T]]:
    """Every way to take one value of each option; the last option changes fastest."""
    return [dict(zip(values, choice, strict=True)) for choice in product(*values.values())]


FAMILIES: dict[str, Family] = {
    "naive_bayes": Family(lambda task: "Naive Bayes", NaiveBayes, lambda task: [{}], ("binary", "multiclass")),
    "knn": Family(lambda task: "k-NN", Neighbours, lambda task: combinations({"k": (15, 5, 45)})),
    "edited_knn": Family(lambda task: "edited k-NN", EditedNeighbours, lambda task: combinations({"k": (15, 5)})),
    "kmeans": Family(lambda task: "k-means", KMeans, lambda task: combinations({"k": (32, 8, 128)})),
    "backprop": Family(
        lambda task: "backpropagation",
        Backprop,
        lambda task: [
            {"hidden": "32", "learning_rate": rate, "momentum": 0.9, "epochs": 200, "patience": 10}
            for rate in (0.03, 0.2)
        ],
    ),
    "genetic": Family(lambda task: "genetic algorithm", Genetic, lambda task: combinations({"mutation": (0.1, 0.02)})),
    "differential_evolution": Family(
        lambda task: "differential evolution",
        DifferentialEvolution,
        lambda task: combinations({"crossover": (0.5, 0.1)}),
    ),
    "particle_swarm": Family(
        lambda task: "particle swarm", ParticleSwarm, lambda task: combinations({"inertia": (0.7, 0.5)})
    ),
}
