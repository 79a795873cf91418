"""The training loop.

A *run* is one configuration with one seed. It has one or more *members*, networks whose outputs are averaged. A *stack*
holds the members of several runs side by side. Stage 03 has one run of one member, so its stack is a single network.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor

from netgain.data.features import Encoded
from netgain.models.early_stopping import EarlyStopping
from netgain.models.losses import row_losses
from netgain.models.network import Dropout, Stack, as_tensor, initial_state
from netgain.models.objective import Head
from netgain.models.optimizers import Optimizer, rate_factor
from netgain.models.trained import Run, TrainedNetwork
from netgain.results.network import MEASURED_ROWS


@contextmanager
def _fast_arithmetic() -> Iterator[None]:
    """One thread, so that sums keep their order; and no subnormal numbers, which idle units' gradients decay into."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_fast_arithmetic()
def train_stack(runs: Sequence[Run], data: Encoded, head: Head, device: str) -> list[TrainedNetwork]:
    """Train runs that differ only in seed, learning rate, weight decay and dropout.

    `head` turns the target into what the loss sees, and logits back into scores.
    """
    shared = runs[0][0]
    x, y = as_tensor(data.x_train, device), as_tensor(head.targets(data.y_train), device)
    x_validation = as_tensor(data.x_validation, device)
    y_validation = as_tensor(head.targets(data.y_validation), device)
    rows, inputs = x.shape
    stride = math.ceil(rows / MEASURED_ROWS)
    x_measured, y_measured = x[::stride].contiguous(), y[::stride]
    steps = math.ceil(rows / shared.batch_size)  # an epoch; batches differ by one row at most, so none is tiny

    # Each member of each run is one network, with a generator of its own for its weights, row order and dropout.
    settings = [each for each, _ in runs for _ in range(shared.members)]
    rngs = [np.random.default_rng([seed, member]) for _, seed in runs for member in range(shared.members)]
    output_bias = head.best_constant(data.y_train)
    state = torch.stack([initial_state(shared, inputs, output_bias, rng) for rng in rngs]).to(device)
    stack = Stack(shared, inputs, head.outputs, state)
    # What is measured and kept is `average`, a running average of the weights, or else the weights themselves.
    average = Stack(shared, inputs, head.outputs, state.clone()) if shared.averaging else stack
    for tensor in stack.tensors:
        tensor.requires_grad_()
    optimizer = Optimizer(state, settings, stack.is_weight())
    dropout = Dropout(shared, [each.dropout for each in settings], steps, rngs)
    stoppers = [EarlyStopping(shared.patience, head.outputs) for _ in runs]

    def mean_losses(logits: Tensor, targets: Tensor) -> list[float]:
        return row_losses(head.objective, logits, targets.expand(len(runs), -1)).mean(dim=1).tolist()

    for epoch in range(shared.epochs):
        order = as_tensor(np.stack([rng.permutation(rows) for rng in rngs]), device)
        dropout.draw(math.ceil(rows / steps), x.device)
        for step, batch in enumerate(order.tensor_split(steps, dim=1)):  # batch: (networks, rows) of row numbers
            x_batch = x.index_select(0, batch.flatten()).view(*batch.shape, inputs)
            logits = stack.forward(x_batch, training=True, masks=dropout.masks(step, batch.shape[1]))
            # In the sum of the networks' mean losses, each network's gradient is that of its own loss.
            loss = row_losses(head.objective, logits, y.take(batch)).sum() / batch.shape[1]
            # This is `loss.backward()`, but it returns fresh gradients, so there is nothing to zero. BatchNorm's
            # running statistics have none, and get zeros.
            gradients = torch.autograd.grad(loss, stack.tensors, materialize_grads=True)
            progress = (epoch * steps + step + 0.5) / (shared.epochs * steps)  # mid-step, so the rate is never 0
            gradient = torch.cat([part.flatten(1) for part in gradients], dim=1)
            optimizer.step(gradient, rate_factor(shared.schedule, progress))  # moves `state`, which the layers view
            if shared.averaging:
                # An average that spans n steps gives the newest 1 / n. Early on it spans only about a quarter of
                # the steps so far (at step 1, just that one), so that it soon forgets the untrained weights.
                newest_share = max(1 / (shared.averaging * steps), 4 / (optimizer.steps + 3))
                average.state.lerp_(state, min(1, newest_share))

        # `predict` is `model.eval()` under `no_grad`: no dropout, and BatchNorm's running statistics.
        train_losses = mean_losses(average.predict(x_measured, shared.members), y_measured)
        validation_logits = average.predict(x_validation, shared.members)
        validation_losses = mean_losses(validation_logits, y_validation)
        for run, (stopper, members) in enumerate(zip(stoppers, average.state.split(shared.members), strict=True)):
            if stopper.is_best(train_losses[run], validation_losses[run]):
                stopper.keep(members.cpu().numpy(), validation_logits[run].cpu().numpy())
        if all(stopper.stopped for stopper in stoppers):
            break

    trained = []
    for (run_settings, _), stopper in zip(runs, stoppers, strict=True):
        best_weights, scores = stopper.state, head.scores(stopper.logits)  # of the best epoch, not of the last
        curves = stopper.curves(shared.epochs)
        trained.append(TrainedNetwork(run_settings, inputs, head, curves, stopper.diverged, best_weights, scores))
    return trained
