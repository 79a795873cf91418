"""What the three population methods share: a member is one network's weights and biases as a vector."""

from collections.abc import Callable
from typing import Self, TypeVar

import numpy as np
from pydantic import Field

from netgain.models.scratch.base import Rows
from netgain.models.scratch.feedforward import Design, Networks
from netgain.models.scratch.network_model import NetworkModel, NetworkOptions

Objective = Callable[[np.ndarray], np.ndarray]  # from (members, genes) to (members,); lower is better

VALUES_AT_ONCE = 2**16  # in one layer; a larger stack falls out of the processor's cache


class PopulationOptions(NetworkOptions):
    population: int = Field(50, ge=4, le=100_000)
    """How many networks there are at a time."""
    generations: int = Field(100, ge=1)
    """How many rounds of new members are scored."""


Options = TypeVar("Options", bound=PopulationOptions)


class PopulationModel(NetworkModel[Options]):
    def minimize(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Start from `members`, and return the best vector found."""
        raise NotImplementedError

    def fit(self, x: np.ndarray, y: np.ndarray, validation: Rows | None = None) -> Self:
        rng = np.random.default_rng(self.seed)
        design = self.design(x.shape[1])
        self.fit_target_scale(y)
        objective = training_loss(design, *self.as_columns(x, y))
        with np.errstate(all="ignore"):
            best = self.minimize(objective, self.random_parameters(design, self.options.population, rng), rng)
        self.network = Networks.from_vectors(design, best[None])
        return self


def training_loss(design: Design, x: np.ndarray, targets: np.ndarray) -> Objective:
    step = max(1, VALUES_AT_ONCE // (x.shape[1] * max(design.sizes[1:])))

    def objective(members: np.ndarray) -> np.ndarray:
        stacks = (members[start : start + step] for start in range(0, len(members), step))
        losses = np.concatenate([Networks.from_vectors(design, stack).loss(x, targets) for stack in stacks])
        return np.where(np.isnan(losses), np.inf, losses)

    return objective
