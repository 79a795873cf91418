"""Training several copies of the team's module in one pass of their own loop, which is several times faster.

Every parameter gets a first dimension for the copies, and `vmap` runs the module's own `forward` once for all of them.
The rows come as (rows, copies, inputs), so each copy has rows of its own. The optimizer works value by value, so each
copy takes the steps that it would take alone. Early stopping sees their mean loss, and keeps one epoch for them all.
"""

import copy
from collections.abc import Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap

ROW_MEANS = (nn.BCEWithLogitsLoss, nn.MSELoss, nn.L1Loss, nn.HuberLoss)  # plain means over the rows


class SideBySide(nn.Module):
    def __init__(self, networks: Sequence[nn.Module]) -> None:
        super().__init__()
        self.stacked = copy.deepcopy(networks[0])
        own = [_tensors(network) for network in networks]
        for name, tensor in _tensors(self.stacked).items():
            tensor.data = torch.stack([tensors[name].detach() for tensors in own])
        self.tensors = _tensors(self.stacked)
        self.has_ties = len(self.tensors) < len(_tensors(self.stacked, remove_duplicate=False))  # one tensor, two names

    def forward(self, x: Tensor) -> Tensor:
        """(rows, copies, inputs) -> (rows, copies, outputs)"""

        def one_copy(rows: Tensor, *own: Tensor) -> Tensor:
            tensors = dict(zip(self.tensors, own, strict=True))
            return functional_call(self.stacked, tensors, rows, tie_weights=self.has_ties)

        return vmap(one_copy, randomness="different")(x.transpose(0, 1), *self.tensors.values()).transpose(0, 1)

    def copy_into(self, networks: Sequence[nn.Module]) -> None:
        for index, network in enumerate(networks):
            network.load_state_dict({name: tensor[index] for name, tensor in self.stacked.state_dict().items()})


class MeanLoss(nn.Module):
    """Its value is the mean of the copies' losses, and each copy's gradient is that of its own loss."""

    def __init__(self, loss_fn: nn.Module) -> None:
        super().__init__()
        self.loss_fn = loss_fn

    def forward(self, outputs: Tensor, targets: Tensor) -> Tensor:
        if type(self.loss_fn) in ROW_MEANS and self.loss_fn.reduction == "mean":  # the same, without vmap's cost
            loss = self.loss_fn(outputs.flatten(0, 1), targets.flatten(0, 1))
        else:
            loss = vmap(self.loss_fn, in_dims=1)(outputs, targets).mean()
        if outputs.requires_grad:  # the mean has divided each gradient by the number of copies
            outputs.register_hook(lambda gradient: gradient * gradient.shape[1])
        return loss


def can_train_side_by_side(networks: Sequence[nn.Module], loss_fn: nn.Module, x: Tensor, y: Tensor) -> bool:
    """Tried on a few rows. `vmap` refuses code that branches on values, and misses state that is in no tensor."""
    try:
        together = SideBySide(networks).eval()
        with torch.no_grad():
            alone = torch.stack([network.eval()(x[:, index]) for index, network in enumerate(networks)], dim=1)
            if not torch.allclose(together(x), alone, rtol=1e-3, atol=1e-4):
                return False
        MeanLoss(loss_fn)(together.train()(x), y).backward()
        together.copy_into([copy.deepcopy(networks[0])])
    except Exception:
        return False
    return True


def _tensors(module: nn.Module, **options: Any) -> dict[str, Tensor]:
    return dict(chain(module.named_parameters(**options), module.named_buffers(**options)))
