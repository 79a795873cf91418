"""A genetic algorithm: fitness-weighted selection, uniform crossover, Gaussian mutation, steady-state replacement.

In a steady state, a few children are bred at a time. They take the places of less fit members, and may be parents of
the very next children. A generation is as many births as there are members.
"""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from netgain.models.scratch.population import Objective, PopulationModel, PopulationOptions


class GeneticOptions(PopulationOptions):
    crossover: float = Field(0.9, ge=0, le=1)
    """The chance that a child mixes both parents' genes; otherwise it copies the first."""
    mutation: float = Field(0.03, ge=0, le=1)
    """The chance that a gene mutates."""
    mutation_size: float = Field(1, gt=0)
    """The standard deviation of a mutation."""
    replaced: float = Field(0.2, gt=0, lt=1)
    """How many children are bred at a time, as a share of the population; at least one."""


class Genetic(PopulationModel[GeneticOptions]):
    options_type = GeneticOptions

    def evolve(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        options, count = self.options, len(members)
        at_a_time = max(1, round(options.replaced * count))
        losses = objective(members)
        while True:
            yield members[losses.argmin()]
            for born in range(0, count, at_a_time):
                first, second = members[select(losses, (2, min(at_a_time, count - born)), rng)]
                children = cross(first, second, options.crossover, rng)
                mutate(children, options.mutation, options.mutation_size, rng)
                for child, loss in zip(children, objective(children), strict=True):
                    worst = losses.argmax()
                    if loss <= losses[worst]:
                        members[worst], losses[worst] = child, loss


def select(losses: np.ndarray, shape: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    """Spin a roulette wheel on which each member's slice is its fitness: how far its loss is below the worst.

    Measured from the worst, the slices still differ late in a run, when all the losses are close.
    """
    fitness = losses.max() - losses
    wheel = (fitness if fitness.any() else np.ones_like(fitness)).cumsum()
    return wheel.searchsorted(rng.random(shape) * wheel[-1], side="right")


def cross(first: np.ndarray, second: np.ndarray, chance: float, rng: np.random.Generator) -> np.ndarray:
    """Uniform crossover: a coin decides which parent gives each gene."""
    is_mixed = rng.random((len(first), 1)) < chance
    return np.where(is_mixed & (rng.random(first.shape) < 0.5), second, first)


def mutate(children: np.ndarray, chance: float, size: float, rng: np.random.Generator) -> None:
    """Add Gaussian noise to some genes, in place."""
    mutated = rng.random(children.shape) < chance
    children[mutated] += rng.normal(0, size, np.count_nonzero(mutated))
