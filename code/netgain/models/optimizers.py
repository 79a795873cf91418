"""SGD with momentum, Adam and AdamW, and the learning-rate schedules.

They are written out because `torch.optim` cannot give each row of a tensor its own learning rate, and each network
of a stack is one row.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from netgain.results.network import NetworkSettings

MOMENTUM = 0.9
SQUARE_MOMENTUM = 0.999
EPSILON = 1e-8
WARM_UP = 0.1  # the share of the steps over which a one-cycle rate rises


def rate_factor(schedule: str, progress: float) -> float:
    """The share of the learning rate that applies at `progress`, which runs from 0 to 1."""
    if schedule == "constant":
        return 1
    if progress < WARM_UP:
        return progress / WARM_UP
    return (1 + math.cos(math.pi * (progress - WARM_UP) / (1 - WARM_UP))) / 2


class Optimizer:
    def __init__(self, state: Tensor, settings: Sequence[NetworkSettings], is_weight: Tensor) -> None:
        """`state` is (networks, numbers), with one of `settings` a network. Only where `is_weight` does it decay."""
        self.state, self.kind = state, settings[0].optimizer
        self.rate = state.new_tensor([[each.learning_rate] for each in settings])
        self.decay = state.new_tensor([[each.weight_decay] for each in settings]) * is_weight
        if self.kind == "adamw":
            self.decay *= self.rate
        self.mean = torch.zeros_like(state)  # of the recent gradients
        self.square = torch.zeros_like(state)  # the mean of their squares
        self.steps = 0

    def step(self, gradient: Tensor, factor: float) -> None:
        """Move every network against its gradient, at `factor` times its learning rate. Overwrites `gradient`."""
        self.steps += 1
        if self.kind == "adamw":  # shrinks the weights directly
            self.state.addcmul_(self.state, self.decay, value=-factor)
        else:  # adds the gradient of an L2 penalty
            gradient.addcmul_(self.state, self.decay)

        if self.kind == "sgd":
            self.mean.mul_(MOMENTUM).add_(gradient)
            self.state.addcmul_(self.mean, self.rate, value=-factor)
            return
        self.mean.lerp_(gradient, 1 - MOMENTUM)
        self.square.lerp_(gradient.mul_(gradient), 1 - SQUARE_MOMENTUM)
        # Both means start at 0, so they are too small at first by these shares. Adam moves by
        #     rate * (mean / mean_share) / sqrt(square / root_share² + EPSILON²)
        # and below, the shares are taken out of the tensors, to spare a pass over each.
        mean_share, root_share = 1 - MOMENTUM**self.steps, math.sqrt(1 - SQUARE_MOMENTUM**self.steps)
        under_root = torch.add(self.square, (EPSILON * root_share) ** 2, out=gradient)  # reuses its memory
        direction = under_root.rsqrt_().mul_(self.mean)  # mean / sqrt(under_root)
        self.state.addcmul_(direction, self.rate, value=-factor * root_share / mean_share)
