"""The loss, the optimizer and the training loop. This file is yours to edit, and stages 02 to 05 run it as it stands.

netgain calls `make_loss` and `train`, so keep their arguments and what they return.
"""

import copy
import math

import torch
from torch import Tensor, nn, optim
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

GATE_SPEED = 5  # times the learning rate: a gate has far to go from 1 to 0, and must get there before noise is fitted


def make_loss(name: str, class_weights: Tensor | None) -> nn.Module:
    """`class_weights` has one weight a class, if the rare classes are to count for more."""
    if name == "bce":  # two classes: the sigmoid of one logit, then cross-entropy
        pos_weight = None if class_weights is None else class_weights[1] / class_weights[0]
        return nn.BCEWithLogitsLoss(pos_weight=pos_weight)
    if name == "cross_entropy":  # more classes: the softmax of their logits, then cross-entropy
        return nn.CrossEntropyLoss(weight=class_weights)
    return {"mse": nn.MSELoss, "mae": nn.L1Loss, "huber": nn.HuberLoss}[name]()


def input_gates(model: nn.Module) -> list[nn.Parameter]:
    """A network need not have any."""
    return [parameter for key, parameter in model.named_parameters() if key.endswith("input_gate")]


def make_optimizer(model: nn.Module, name: str, learning_rate: float, weight_decay: float) -> optim.Optimizer:
    weights = [parameter for key, parameter in model.named_parameters() if not key.endswith("input_gate")]
    groups = [
        {"params": weights, "lr": learning_rate, "weight_decay": weight_decay},
        {"params": input_gates(model), "lr": GATE_SPEED * learning_rate, "weight_decay": 0},
    ]
    if name == "sgd":
        return optim.SGD(groups, momentum=0.9)
    # Adam adds the weight decay to the gradient, and AdamW shrinks the weights directly. `fused` is only faster.
    return optim.AdamW(groups, fused=True) if name == "adamw" else optim.Adam(groups, fused=True)


def train(
    model: nn.Module,
    loss_fn: nn.Module,
    x_train: Tensor,  # (rows, inputs)
    y_train: Tensor,  # a class index a row for cross-entropy, and otherwise shaped like the model's output
    x_validation: Tensor,
    y_validation: Tensor,
    *,
    optimizer_name: str,
    learning_rate: float,
    weight_decay: float,
    gate_penalty: float,
    schedule: str,
    batch_size: int,
    epochs: int,
    patience: int,
    averaging: float,
) -> tuple[list[float], list[float]]:
    """Leave `model` with the weights of its best epoch, and return each epoch's training and validation loss."""
    optimizer = make_optimizer(model, optimizer_name, learning_rate, weight_decay)
    gates = input_gates(model)
    n_batches = math.ceil(len(x_train) / batch_size)
    scheduler = None
    if schedule == "one_cycle":  # the rate rises to its peak over the first 15% of the steps, then falls towards zero
        peaks = [group["lr"] for group in optimizer.param_groups]
        scheduler = optim.lr_scheduler.OneCycleLR(
            optimizer, max_lr=peaks, total_steps=epochs * n_batches, pct_start=0.15, cycle_momentum=False
        )
    # Optional: a running average of the weights of the last few epochs, which is steadier than the newest weights.
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(1 - 1 / averaging)) if averaging > 1 else None

    train_losses, validation_losses = [], []
    best_loss, best_weights, waited = math.inf, copy.deepcopy(model.state_dict()), 0
    for _epoch in range(epochs):
        model.train()  # dropout is on, and BatchNorm uses each batch's own mean and variance
        # The rows in a new order, cut into batches of nearly equal size: BatchNorm cannot train on a last single row.
        for batch in torch.randperm(len(x_train)).tensor_split(n_batches):
            optimizer.zero_grad()  # forget the last batch's gradients
            loss = loss_fn(model(x_train[batch]), y_train[batch])  # the forward pass
            loss = loss + gate_penalty * sum(gate.abs().sum() for gate in gates)  # the L1 penalty
            loss.backward()  # backpropagation: the loss's gradient for every parameter
            optimizer.step()  # move every parameter against its gradient
            if scheduler is not None:
                scheduler.step()

        candidate = model
        if average is not None:
            average.update_parameters(model)
            candidate = average.module
        # Both losses are measured in the same way, after the epoch, so that their curves can be compared.
        train_losses.append(mean_loss(candidate, loss_fn, x_train, y_train))
        validation_losses.append(mean_loss(candidate, loss_fn, x_validation, y_validation))

        # Early stopping: keep the best weights so far, and give up after `patience` epochs without better ones.
        if validation_losses[-1] < best_loss:
            best_loss, best_weights, waited = validation_losses[-1], copy.deepcopy(candidate.state_dict()), 0
        else:
            waited += 1
            if waited == patience:
                break

    model.load_state_dict(best_weights)
    return train_losses, validation_losses


def mean_loss(model: nn.Module, loss_fn: nn.Module, x: Tensor, y: Tensor) -> float:
    model.eval()  # dropout is off, and BatchNorm uses the mean and variance that it saw in training
    with torch.no_grad():  # no step follows, so no gradients are needed
        outputs = torch.cat([model(rows) for rows in x.tensor_split(1 + len(x) // 2048)])  # in pieces, to save memory
        return loss_fn(outputs, y).item()
