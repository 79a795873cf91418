"""The population methods as they trained in format 1, which saved their rows and settings but not their weights.

They are chaotic: one draw or one rounding that differs leads to another network, so both are kept as they were.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from netgain.models.baselines.trainer import BaselineTrainer
from netgain.models.interface import Family, Model
from netgain.models.scratch.differential_evolution import DifferentialEvolution
from netgain.models.scratch.feedforward import NODES, Design
from netgain.models.scratch.genetic import Genetic, cross, mutate
from netgain.models.scratch.network_model import Step
from netgain.models.scratch.particle_swarm import ParticleSwarm
from netgain.models.scratch.population import Objective, PopulationModel, training_loss


class TrueClassDesign(Design):
    """Sums a softmax's loss over the rows alone, not class by class, which rounds differently."""

    def node_losses(self, outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        if self.output == "softmax":
            outputs, targets = (outputs * targets).sum(axis=NODES, keepdims=True), np.ones(1, np.float32)
        return super().node_losses(outputs, targets)


class FixedLength(PopulationModel[Any]):
    """Runs all its generations, with one generator for the first members and for every later draw."""

    def train(self, design: Design, x: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> Iterator[Step]:
        options, rng = self.options, np.random.default_rng(self.seed)
        members = rng.uniform(-options.initial_range, options.initial_range, (options.population, design.n_parameters))
        objective = training_loss(TrueClassDesign(**vars(design)), x, targets)
        best_members = self.evolve(objective, members.astype(np.float32), rng)
        yield (options.generations + 1) * len(members), next(islice(best_members, options.generations, None))


class RankedGenetic(FixedLength, Genetic):
    """Parents are drawn by rank, and a generation's children replace the least fit, whatever their own loss."""

    def evolve(self, objective: Objective, members: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        options, losses = self.options, objective(members)
        n_children, fitness = int(options.replaced * len(members)), np.arange(len(members), 0, -1)
        while True:
            yield members[losses.argmin()]
            ranking = losses.argsort(kind="stable")
            first, second = members[rng.choice(ranking, (2, n_children), p=fitness / fitness.sum())]
            children = cross(first, second, options.crossover, rng)
            mutate(children, options.mutation, options.mutation_size, rng)
            least_fit = ranking[-n_children:]
            members[least_fit], losses[least_fit] = children, objective(children)


class FixedLengthEvolution(FixedLength, DifferentialEvolution):
    pass


class FixedLengthSwarm(FixedLength, ParticleSwarm):
    pass


# With the defaults of format 1, where a model's settings do not state them and today's differ.
BUILDERS: dict[str, Callable[..., Model]] = {
    "genetic": partial(RankedGenetic, population=50, generations=100, mutation=0.1, replaced=0.5),
    "differential_evolution": partial(FixedLengthEvolution, population=50, generations=100),
    "particle_swarm": partial(FixedLengthSwarm, population=50, generations=100, personal=1.5, social=1.5),
}


class Format1Trainer(BaselineTrainer):
    def family(self, name: str) -> Family:
        family = super().family(name)
        return replace(family, build=BUILDERS.get(name, family.build))
