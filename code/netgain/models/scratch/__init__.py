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


def _family(model: type[ScratchModel], uses_seed: bool = True, **grid: Sequence[Setting]) -> Family:
    return Family(
        model,
        lambda task: combinations(grid),
        model.kinds,
        blocks=("one_hot",),
        uses_seed=uses_seed,
    )


FAMILIES: dict[str, Family] = {
    "naive_bayes": _family(NaiveBayes, uses_seed=False),
    "knn": _family(Neighbours, uses_seed=False, k=(15, 5, 45)),
    "edited_knn": _family(EditedNeighbours, k=(15, 5)),
    "kmeans": _family(KMeans, k=(32, 8, 128)),
    # Early stopping suits a noisy table. On a small one it often stops too soon, so each network also tries without it.
    "backprop": _family(
        Backprop, hidden=[32], momentum=[0.9], epochs=[600], learning_rate=(0.1, 0.5, 0.02), patience=(20, None)
    ),
    "genetic": _family(Genetic, mutation_size=(1, 0.3), patience=(200, None)),
    "differential_evolution": _family(DifferentialEvolution, scale=(0.2, 0.1), patience=(200, None)),
    "particle_swarm": _family(ParticleSwarm, inertia=(0.85, 0.8), patience=(200, None)),
}
MODELS = {name: cast(type[ScratchModel], family.build) for name, family in FAMILIES.items()}
