"""The losses, computed from logits."""

from torch import Tensor
from torch.nn import functional

from netgain.models.objective import HUBER_DELTA
from netgain.results.network import Objective


def row_losses(objective: Objective, logits: Tensor, targets: Tensor) -> Tensor:
    """logits (networks, rows, outputs), targets (networks, rows) -> (networks, rows)."""
    match objective.loss:
        case "bce":
            losses = functional.binary_cross_entropy_with_logits(logits.squeeze(2), targets, reduction="none")
        case "cross_entropy":
            losses = functional.cross_entropy(logits.transpose(1, 2), targets.long(), reduction="none")
        case "mse":
            losses = functional.mse_loss(logits.squeeze(2), targets, reduction="none")
        case "mae":
            losses = functional.l1_loss(logits.squeeze(2), targets, reduction="none")
        case "huber":
            losses = functional.huber_loss(logits.squeeze(2), targets, reduction="none", delta=HUBER_DELTA)
    if objective.class_weights is None:
        return losses
    return losses * losses.new_tensor(objective.class_weights)[targets.long()]
