"""A genetic algorithm: fitness-weighted selection, uniform crossover, Gaussian mutation, steady-state replacement."""

import numpy as np
from pydantic import Field

from netgain.models.scratch.population import Objective, PopulationModel, PopulationOptions


class GeneticOptions(PopulationOptions):
    crossover: float = Field(0.9, ge=0, le=1)
    """The chance that a child mixes both parents' genes; otherwise it copies the first."""
    mutation: float = Field(0.1, ge=0, le=1)
    """The chance that a gene mutates."""
    mutation_size: float = Field(0.5, gt=0)
    """The standard deviation of a mutation."""
    replaced: float = Field(0.5, gt=0, lt=1)
    """The share of the population, its least fit, that a generation's children replace."""


class Genetic(PopulationModel[GeneticOptions]):
    options_type = GeneticOptions

    def minimize(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        options = self.options
        n_children = max(1, int(options.replaced * len(members)))
        shape = n_children, members.shape[1]
        # Fitness is the rank from the worst, so that selection is as keen when the losses are close as when not.
        fitness = np.arange(len(members), 0, -1)
        losses = objective(members)
        for _ in range(options.generations):
            ranking = losses.argsort(kind="stable")
            first, second = members[rng.choice(ranking, (2, n_children), p=fitness / fitness.sum())]
            from_second = (rng.random((n_children, 1)) < options.crossover) & (rng.random(shape) < 0.5)
            children = np.where(from_second, second, first)
            mutated = rng.random(shape) < options.mutation
            children[mutated] += rng.normal(0, options.mutation_size, mutated.sum())
            least_fit = ranking[-n_children:]
            members[least_fit], losses[least_fit] = children, objective(children)
        return members[losses.argmin()]
