"""Differential evolution: each member is the base of its own donor, and gives way to a trial that is no worse."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from netgain.models.scratch.population import Objective, PopulationModel, PopulationOptions


class DifferentialEvolutionOptions(PopulationOptions):
    differences: int = Field(2, ge=1)
    """How many differences between other members are added to the base."""
    scale: float = Field(0.2, gt=0)
    """What each difference is multiplied by."""
    crossover: float = Field(0.1, ge=0, le=1)
    """The chance that a gene of the trial comes from the donor; one always does."""

    @model_validator(mode="after")
    def _enough_members(self) -> Self:
        if self.population <= 2 * self.differences:
            raise ValueError(f"population must be more than twice the differences, but is {self.population}")
        return self


class DifferentialEvolution(PopulationModel[DifferentialEvolutionOptions]):
    options_type = DifferentialEvolutionOptions

    def evolve(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        options = self.options
        count, genes = members.shape
        losses = objective(members)
        while True:
            yield members[losses.argmin()]
            others = distinct_others(count, 2 * options.differences, rng)
            donors = members + options.scale * (members[others[0::2]] - members[others[1::2]]).sum(axis=0)
            from_donor = rng.random(members.shape, dtype=np.float32) < options.crossover
            from_donor[np.arange(count), rng.integers(genes, size=count)] = True
            trials = np.where(from_donor, donors, members)
            trial_losses = objective(trials)
            wins = trial_losses <= losses
            members[wins], losses[wins] = trials[wins], trial_losses[wins]


def distinct_others(count: int, picks: int, rng: np.random.Generator) -> np.ndarray:
    """(picks, count): for each member, `picks` different members other than itself.

    The members stand in a ring in random order, and each takes those that follow it.
    """
    ring = rng.permutation(count)
    return ring[(ring.argsort() + np.arange(1, picks + 1)[:, None]) % count]
