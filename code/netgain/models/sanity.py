"""Two checks that catch a broken network or badly scaled inputs before any time is spent on training."""

import operator
from dataclasses import dataclass, replace

import numpy as np

from netgain.data.features import Encoded
from netgain.models.objective import Head
from netgain.results.network import NetworkSettings
from netgain.workers import Workers

FIRST_LOSS_TOLERANCE = 0.1  # as a share of the trivial model's loss
MEMORIZED_SHARE = 0.05  # of the trivial model's loss on the same rows
TINY_BATCH = 32
MEMORIZING_STEPS = 300


@dataclass(frozen=True)
class Check:
    rows: int
    loss: float
    trivial_loss: float  # of the best constant prediction, on the same rows


def run_checks(
    settings: NetworkSettings, seed: int, data: Encoded, head: Head, device: str, workers: Workers
) -> list[Check]:
    """`first_loss` and `memorize`. As two jobs, they let two workers import PyTorch at the same time."""
    jobs = [(check, settings, seed, data, head, device) for check in (first_loss, memorize)]
    return workers.map(operator.call, jobs, "sanity checks")


def first_loss(settings: NetworkSettings, seed: int, data: Encoded, head: Head, device: str) -> Check:
    """The loss of the untrained network on the training rows."""
    from netgain.models.network import Stack, as_tensor, initial_state

    x, y, constant = as_tensor(data.x_train, device), data.y_train, head.best_constant(data.y_train)
    state = initial_state(settings, x.shape[1], constant, np.random.default_rng([seed, 0])).to(device)
    logits = Stack(settings, x.shape[1], head.outputs, state[None]).predict(x, members=1)
    return Check(len(y), _mean_loss(logits[0].cpu().numpy(), y, head), _mean_loss(constant, y, head))


def memorize(settings: NetworkSettings, seed: int, data: Encoded, head: Head, device: str) -> Check:
    """The lowest loss that training with no regularizer reaches on one tiny batch."""
    from netgain.models.loop import train_stack

    rows = _tiny_batch(data, np.random.default_rng(seed))
    x, y = data.x_train[rows], data.y_train[rows]
    bare = {"dropout": 0, "weight_decay": 0, "averaging": 0, "schedule": "one_cycle"}
    length = {"batch_size": len(rows), "epochs": MEMORIZING_STEPS, "patience": MEMORIZING_STEPS}
    batch = replace(data, x_train=x, y_train=y, x_validation=x, y_validation=y)
    (network,) = train_stack([(settings.model_copy(update=bare | length), seed)], batch, head, device)
    trivial = _mean_loss(head.best_constant(data.y_train), y, head)
    return Check(len(rows), min(network.curves.train_loss, default=trivial), trivial)


def _tiny_batch(data: Encoded, rng: np.random.Generator) -> np.ndarray:
    """Rows with distinct inputs, as no network can give two answers to one; and not all with the same target."""
    rows = rng.permutation(len(data.y_train))
    other = np.argmax(data.y_train[rows] != data.y_train[rows[0]])
    rows = np.concatenate([rows[[other]], rows[: 8 * TINY_BATCH]])
    return rows[np.sort(np.unique(data.x_train[rows], axis=0, return_index=True)[1])[:TINY_BATCH]]


def _mean_loss(logits: np.ndarray, y: np.ndarray, head: Head) -> float:
    from netgain.models.losses import row_losses
    from netgain.models.network import as_tensor

    targets = as_tensor(head.targets(y)).double()
    return row_losses(head.objective, as_tensor(logits).double().expand(1, len(y), -1), targets[None]).mean().item()
