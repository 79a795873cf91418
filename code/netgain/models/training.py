"""Training many networks: runs of one shape are stacked, and each stack is one job for the workers."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from netgain.data.features import Encoded
from netgain.models.architecture import count_parameters
from netgain.models.objective import Head
from netgain.models.trained import Run, TrainedNetwork, load_networks, save_networks
from netgain.results.network import NetworkSettings, Objective
from netgain.task import Task
from netgain.workers import Workers

__all__ = ["Run", "TrainedNetwork", "final_seeds", "load_networks", "save_networks", "search_seeds", "train_networks"]

# A stack shares the fixed cost of a step. Past either limit that gains nothing, and leaves fewer jobs to share out.
STACK_NETWORKS = 8
STACK_WORK = 32_000_000  # parameters × rows of a batch


def train_networks(
    runs: Sequence[Run],
    data: Mapping[str, Encoded],
    task: Task,
    objective: Objective,
    *,
    workers: Workers,
    device: str = "cpu",
    description: str,
) -> list[TrainedNetwork]:
    """One network a run, in the order of `runs`. `data` holds each encoding that they use."""
    parameters = [
        count_parameters(settings, data[settings.encoding].x_train.shape[1], task.n_outputs) for settings, _ in runs
    ]
    stacks = plan_stacks([settings for settings, _ in runs], parameters)
    jobs = []
    for stack in stacks:
        encoded = data[runs[stack[0]][0].encoding]
        jobs.append(([runs[index] for index in stack], encoded, Head.fit(task, objective, encoded.y_train), device))
    trained: dict[int, TrainedNetwork] = {}
    for stack, networks in zip(stacks, workers.map(_train_job, jobs, description), strict=True):
        trained.update(zip(stack, networks, strict=True))
    return [trained[index] for index in range(len(runs))]


def plan_stacks(configurations: Sequence[NetworkSettings], parameters: Sequence[int]) -> list[list[int]]:
    """The positions that train together, costliest first. The workers have no say in it, so results never vary."""
    alike: dict[NetworkSettings, list[int]] = {}
    for index, settings in enumerate(configurations):
        shape = settings.model_copy(update={"learning_rate": 0, "weight_decay": 0, "dropout": 0})
        alike.setdefault(shape, []).append(index)

    def cost(indices: Iterable[int]) -> int:
        return sum(configurations[index].epochs * parameters[index] for index in indices)

    stacks, total = [], cost(range(len(configurations)))
    for shape, indices in alike.items():
        pieces = max(
            len(indices) * shape.members / STACK_NETWORKS,
            len(indices) * parameters[indices[0]] * shape.batch_size / STACK_WORK,
            2 * cost(indices) / total,  # more than half of all the work in one job would leave a second worker idle
        )
        stacks += [stack.tolist() for stack in np.array_split(indices, min(len(indices), math.ceil(pieces)))]
    return sorted(stacks, key=cost, reverse=True)


def _train_job(runs: Sequence[Run], data: Encoded, head: Head, device: str) -> list[TrainedNetwork]:
    from netgain.models.loop import train_stack  # only the process that trains pays for importing PyTorch

    return train_stack(runs, data, head, device)


def search_seeds(seed: int, count: int) -> list[int]:
    """The seeds of stages 02 to 04. They are even, and the final ones are odd."""
    return [(seed << 32) + 2 * index for index in range(count)]


def final_seeds(seed: int, count: int) -> list[int]:
    """Seeds that played no part in choosing the configuration."""
    return [each + 1 for each in search_seeds(seed, count)]
