"""Particle swarm optimization with a star topology: every particle knows the best place that any has found."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field

from netgain.models.scratch.population import Objective, PopulationModel, PopulationOptions


class ParticleSwarmOptions(PopulationOptions):
    inertia: float = Field(0.85, ge=0, lt=1)
    """The share of its velocity that a particle keeps."""
    personal: float = Field(1, ge=0)
    """The greatest pull towards the particle's own best place."""
    social: float = Field(1, ge=0)
    """The greatest pull towards the swarm's best place."""


class ParticleSwarm(PopulationModel[ParticleSwarmOptions]):
    options_type = ParticleSwarmOptions

    def evolve(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        options = self.options
        velocity = np.zeros_like(members)
        personal_best, best_losses = members.copy(), objective(members)
        while True:
            global_best = personal_best[best_losses.argmin()]
            yield global_best
            personal_pull, social_pull = rng.random((2, *members.shape), dtype=np.float32)
            velocity = (
                options.inertia * velocity
                + options.personal * personal_pull * (personal_best - members)
                + options.social * social_pull * (global_best - members)
            )
            members = members + velocity
            losses = objective(members)
            better = losses < best_losses
            personal_best[better], best_losses[better] = members[better], losses[better]
