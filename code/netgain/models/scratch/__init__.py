"""Models written in NumPy alone, one algorithm a file."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import TypeVar, cast

from netgain.models.interface import Family
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.base import ScratchModel
from netgain.models.scratch.differential_evolution import DifferentialEvolution
from netgain.models.scratch.edited_neighbours import EditedNeighbours
from netgain.models.scratch.genetic import Genetic
from netgain.models.scratch.kmeans import KMeans
from netgain.models.scratch.naive_bayes import NaiveBayes
from netgain.models.scratch.neighbours import Neighbours
from netgain.models.scratch.particle_swarm import ParticleSwarm
from netgain.results.baselines import Setting

T = TypeVar("T")


def combinations(values: Mapping[str, Sequence[T]]) -> list[dict[str, T]]:
    """Every way to take one value of each option; the last option changes fastest."""
    return [dict(zip(values, choice, strict=True)) for choice in product(*values.values())]


def _family(label: str, model: type[ScratchModel], **grid: Sequence[Setting]) -> Family:
    return Family(lambda task: label, model, lambda task: combinations(grid), model.kinds, takes_blocks=True)


FAMILIES: dict[str, Family] = {
    "naive_bayes": _family("Naive Bayes", NaiveBayes),
    "knn": _family("k-NN", Neighbours, k=(15, 5, 45)),
    "edited_knn": _family("edited k-NN", EditedNeighbours, k=(15, 5)),
    "kmeans": _family("k-means", KMeans, k=(32, 8, 128)),
    "backprop": _family(
        "backpropagation", Backprop, hidden=[32], learning_rate=(0.03, 0.2), momentum=[0.9], epochs=[200], patience=[20]
    ),
    "genetic": _family("genetic algorithm", Genetic, initial_range=[2], mutation_size=(1, 0.3)),
    "differential_evolution": _family(
        "differential evolution", DifferentialEvolution, initial_range=[2], scale=[0.2], crossover=(0.5, 0.9)
    ),
    "particle_swarm": _family("particle swarm", ParticleSwarm, initial_range=[2], inertia=(0.7, 0.5)),
}
MODELS = {name: cast(type[ScratchModel], family.build) for name, family in FAMILIES.items()}
