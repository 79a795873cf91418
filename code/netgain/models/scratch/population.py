"""What the three population methods share: a member is one network's parameters, and each parameter is a gene.

An evaluation is one member's loss on all the training rows. A generation of any method costs one for each member.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Self, TypeVar

import numpy as np
from pydantic import Field, model_validator

from netgain.models.scratch.feedforward import ROWS, Design, Network
from netgain.models.scratch.network_model import NetworkModel, NetworkOptions, Step

Objective = Callable[[np.ndarray], np.ndarray]  # from (members, genes) to (members,); lower is better

VALUES_AT_ONCE = 2**16  # in one layer of the members that are scored together; more fall out of the processor's cache


class PopulationOptions(NetworkOptions):
    initial_range: float = Field(2, gt=0, le=100)
    """Wider than backpropagation's: with small weights, all the members predict nearly the same constant."""
    population: int = Field(20, ge=4, le=100_000)
    """How many networks there are at a time."""
    evaluations: int = Field(20_000, ge=1)
    """The most evaluations, with those of the first population."""
    generations: int | None = Field(None, ge=1)
    """The same cap, as the most generations after the first population."""

    @property
    def most_generations(self) -> int:
        return self.generations or self.evaluations // self.population - 1

    @model_validator(mode="after")
    def _one_cap(self) -> Self:
        if self.generations and "evaluations" in self.model_fields_set:
            raise ValueError("evaluations and generations set the same cap, so give only one of them")
        if self.most_generations < 1:
            raise ValueError(f"evaluations must be at least twice the population, but is {self.evaluations}")
        return self


Options = TypeVar("Options", bound=PopulationOptions)


class PopulationModel(NetworkModel[Options]):
    unit = "evaluations"

    def evolve(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        """Yield the best of `members`, and then the best so far after each generation, without end."""
        raise NotImplementedError

    def train(self, design: Design, x: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> Iterator[Step]:
        members = self.random_parameters(design, self.options.population)
        best_members = self.evolve(training_loss(design, x, targets), members, rng)
        for generation, best in enumerate(islice(best_members, self.options.most_generations + 1)):
            yield (generation + 1) * len(members), best


def training_loss(design: Design, x: np.ndarray, targets: np.ndarray) -> Objective:
    at_once = max(1, VALUES_AT_ONCE // (x.shape[ROWS] * max(design.sizes[1:])))

    def objective(members: np.ndarray) -> np.ndarray:
        losses = np.empty(len(members))
        for start in range(0, len(members), at_once):
            some = slice(start, start + at_once)
            outputs = Network(design, members[some]).forward(x)[-1]  # (members, outputs, rows)
            losses[some] = design.node_losses(outputs, targets).sum(axis=1)
        return np.fmin(losses, np.finfo(np.float32).max)  # a loss that is not finite counts as the greatest

    return objective
