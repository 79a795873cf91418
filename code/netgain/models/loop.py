"""The training loop, for one stack of networks."""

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

MEASURED_ROWS = 2048  # the training loss of a larger table is measured on this many evenly spaced rows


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
    """Train runs that differ only in seed, learning rate, weight decay and dropout."""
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
            gradients = torch.autograd.grad(loss, stack.tensors, materialize_grads=True)
            factor = rate_factor(shared.schedule, (epoch * steps + step + 0.5) / (shared.epochs * steps))
            optimizer.step(torch.cat([gradient.flatten(1) for gradient in gradients], dim=1), factor)
            if shared.averaging:  # the average spans at most a quarter of the steps so far, to forget the start
                average.state.lerp_(state, min(1, max(1 / (shared.averaging * steps), 4 / (optimizer.steps + 3))))

        train_losses = mean_losses(average.predict(x_measured, shared.members), y_measured)
        validation_logits = average.predict(x_validation, shared.members)
        validation_losses = mean_losses(validation_logits, y_validation)
        for run, (stopper, members) in enumerate(zip(stoppers, average.state.split(shared.members), strict=True)):
            if stopper.is_best(train_losses[run], validation_losses[run]):
                stopper.keep(members.cpu().numpy(), validation_logits[run].cpu().numpy())
        if all(stopper.stopped for stopper in stoppers):
            break

    return [
        TrainedNetwork(each, inputs, head, s.curves(shared.epochs), s.diverged, s.state, head.scores(s.logits))
        for (each, _), s in zip(runs, stoppers, strict=True)
    ]
