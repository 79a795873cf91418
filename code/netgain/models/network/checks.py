"""Two checks that catch a broken network or badly scaled inputs before any time is spent on training."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from netgain.base.errors import UserError
from netgain.base.jobs import Workers
from netgain.data.features import Encoded
from netgain.models.network.objective import Head
from netgain.models.network.recipe import NetworkCode
from netgain.models.network.trainer import NetworkTrainer
from netgain.results.network import Architecture, NetworkSettings

MEASURED_ROWS = 2048
TINY_BATCH = 32
SPREAD_BATCH = 6
MEMORIZING_STEPS = 200
MEMORIZED_SHARE = 0.05  # the loss on a few rows must fall to this share of that of an output of zero


@dataclass(frozen=True)
class Untrained:
    architecture: Architecture
    loss_name: str
    class_weights: tuple[float, ...] | None
    loss: float
    zero_loss: float  # of an output of zero, which knows nothing


@dataclass(frozen=True)
class Memorized:
    rows: int
    lowest_loss: float
    zero_loss: float


def read_code(code: NetworkCode, workers: Workers) -> dict[str, Any]:
    """The options in the module's signature. As two jobs, this lets two workers import PyTorch at the same time."""
    return workers.map(_module_options, [(code,), (code,)], "reading the network")[0]


def _module_options(code: NetworkCode) -> dict[str, Any]:
    import torch._dynamo  # noqa: F401  (the first optimizer imports this, which takes as long as PyTorch itself)

    from netgain.models.network.building import module_options

    return module_options(code.module)


def first_losses(trainer: NetworkTrainer, settings: NetworkSettings, folds: Sequence[Encoded], seed: int) -> Untrained:
    """On training rows, before any update. It also looks for the usual mistakes in the module and the loss."""
    import torch

    from netgain.models.network import bridge, building, mistakes, tracing

    task, code, data = trainer.task, trainer.code, folds[0]
    inputs, head = bridge.widest(folds), Head.fit(task, trainer.objective, data.y_train, None)
    with code.module.running():
        architecture, target_shape = tracing.describe(code.module, settings, bridge.first_rows(folds), task)
        network, twin = (
            building.build_network(code.module, settings, inputs, task.n_outputs, each) for each in (seed, seed + 1)
        )
        sample = _take(data, np.arange(0, len(data.y_train), 1 + len(data.y_train) // MEASURED_ROWS))
        x, y, _, _ = bridge.as_rows(sample, head, inputs, target_shape, "cpu")
        loss_fn = building.build_loss(code.make_loss, trainer.objective)
        if trainer.loop_is_starter and any(parameter.requires_grad for parameter in loss_fn.parameters()):
            raise UserError(
                f"{code.make_loss.line(type(loss_fn).__init__, 'Parameter')}: the loss has a parameter, which the loop "
                "would never train. Keep it with `self.register_buffer`, or give it to the optimizer in train.py."
            )
        mistakes.require_whole_state(code.module, network, twin, x)
        outputs = network.train()(x.clone())
        if not outputs.isfinite().all():
            line = code.module.line(type(network).forward)
            raise UserError(f"{line}: the untrained network returns NaN or infinity. Look for a log, root or division.")
        mistakes.require_usable_loss(code.make_loss, loss_fn, outputs, y, task)
        mistakes.require_gradients(code.module, network, loss_fn, x, y)
        loss, zero_loss = (loss_fn(each, y).item() for each in (outputs, torch.zeros_like(outputs)))
    return Untrained(architecture, type(loss_fn).__name__, building.class_weights_of(loss_fn), loss, zero_loss)


def memorize(trainer: NetworkTrainer, settings: NetworkSettings, folds: Sequence[Encoded], seed: int) -> Memorized:
    """The lowest loss that the team's loop reaches on one tiny batch, with no regularizer."""
    batch = _take(folds[0], _tiny_batch(folds[0], np.random.default_rng(seed)))
    memorized = _memorize(trainer, settings, batch, seed)
    if memorized.lowest_loss <= MEMORIZED_SHARE * memorized.zero_loss:
        return memorized
    # With few inputs, some rows lie so close that a sound network needs far more steps to give them different answers.
    return _memorize(trainer, settings, _take(batch, _far_apart(batch)), seed)


def _memorize(trainer: NetworkTrainer, settings: NetworkSettings, batch: Encoded, seed: int) -> Memorized:
    zero_loss = first_losses(trainer, settings, [batch], seed).zero_loss
    bare = settings.changed(dropout=0.0, weight_decay=0.0, gate_penalty=0.0, averaging=0.0, schedule="one_cycle")
    length = {"batch_size": len(batch.y_train), "epochs": MEMORIZING_STEPS, "patience": MEMORIZING_STEPS}
    run = trainer.fit(bare.changed(**length), [batch], seed).run
    return Memorized(len(batch.y_train), min(run.curves.train_loss if run else (), default=zero_loss), zero_loss)


def _take(data: Encoded, rows: np.ndarray) -> Encoded:
    x, y = data.x_train[rows], data.y_train[rows]
    return replace(data, x_train=x, y_train=y, x_validation=x, y_validation=y)


def _tiny_batch(data: Encoded, rng: np.random.Generator) -> np.ndarray:
    """Rows with distinct inputs, as no network can give two answers to one; and not all with the same target."""
    rows = rng.permutation(len(data.y_train))
    other = np.argmax(data.y_train[rows] != data.y_train[rows[0]])
    rows = np.concatenate([rows[[other]], rows[: 8 * TINY_BATCH]])
    return rows[np.sort(np.unique(data.x_train[rows], axis=0, return_index=True)[1])[:TINY_BATCH]]


def _far_apart(batch: Encoded) -> np.ndarray:
    """Two rows with different targets, and then each time the row that lies furthest from those taken."""
    distances = np.linalg.norm(batch.x_train[:, None] - batch.x_train, axis=2)
    rows = [0, int(np.argmax(distances[0] * (batch.y_train != batch.y_train[0])))]
    while len(rows) < SPREAD_BATCH:
        rows.append(int(np.argmax(distances[rows].min(axis=0))))
    return np.unique(rows)
