"""Running the team's module through their loop: arrays become tensors, and the trained weights become arrays."""

import inspect
import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.optimizer import register_optimizer_step_post_hook

from netgain.base.errors import UserError
from netgain.data.features import Encoded
from netgain.data.team.code_copy import CodeCopy
from netgain.models.network.building import build_loss, build_network, class_weights_of
from netgain.models.network.mistakes import RETURN, require_same_seed
from netgain.models.network.objective import Head
from netgain.models.network.recipe import Recipe
from netgain.models.network.side_by_side import MeanLoss, SideBySide, can_train_side_by_side
from netgain.models.network.tracing import ROWS, describe
from netgain.models.seed_model import derived_seeds
from netgain.results.network import Curves, NetworkSettings, Optimization, TrainingRun

MOST_CELLS = 100_000_000  # rows × copies × inputs that are trained side by side: 400 MB
PROBE_ROWS = 8
HOPELESS_LOSS = 1000  # the trivial model's is near 1, so this training loss has diverged, though it is finite

Rows = tuple[Tensor, Tensor, Tensor, Tensor]  # x and y for training, then for validation
State = dict[str, np.ndarray]  # a `state_dict`


def train_folds(
    recipe: Recipe, settings: NetworkSettings, folds: Sequence[Encoded], seed: int
) -> tuple[list[State], list[Head], TrainingRun]:
    """The weights of one network for each fold and member, each fold's head, and how the training went."""
    task, code, members = recipe.task, recipe.code, settings.members
    inputs = widest(folds)
    with code.module.running(), _reproducible_arithmetic():
        loss_fn = build_loss(code.make_loss, recipe.objective).to(recipe.device)
        weights = class_weights_of(loss_fn)
        heads = [Head.fit(task, recipe.objective, data.y_train, weights) for data in folds]
        seeds = derived_seeds(len(folds) * members, seed)
        networks = [build_network(code.module, settings, inputs, task.n_outputs, each) for each in seeds]
        architecture, target_shape = describe(code.module, settings, first_rows(folds), task)
        networks = [network.to(recipe.device) for network in networks]
        by_fold = [as_rows(*pair, inputs, target_shape, recipe.device) for pair in zip(folds, heads, strict=True)]
        rows = [own for own in by_fold for _ in range(members)]

        stacked = _stack(rows) if recipe.loop_is_starter else None
        if stacked and can_train_side_by_side(networks, loss_fn, stacked[0][:PROBE_ROWS], stacked[1][:PROBE_ROWS]):
            together = SideBySide(networks)
            runs = [run_loop(recipe, settings, together, MeanLoss(loss_fn), stacked, seed)]
            together.copy_into(networks)
        else:
            runs = [
                run_loop(recipe, settings, one, loss_fn, own, seed) for one, own in zip(networks, rows, strict=True)
            ]

    states = [{name: value.cpu().numpy() for name, value in network.state_dict().items()} for network in networks]
    curves, optimization, _ = runs[0]
    run = TrainingRun(
        architecture=architecture,
        optimization=optimization,
        curves=curves.model_copy(update={"folds": len(folds) if len(runs) == 1 else 1}),
        diverged=any(diverged for _, _, diverged in runs),
    )
    return states, heads, run


def run_loop(
    recipe: Recipe, settings: NetworkSettings, model: nn.Module, loss_fn: nn.Module, rows: Rows, seed: int
) -> tuple[Curves, Optimization, bool]:
    """Call `train` in train.py. Returns its curves, what its optimizer was seen to do, and whether it diverged."""
    code, train = recipe.code.train, recipe.code.train.load()
    names = [
        "learning_rate",
        "weight_decay",
        "gate_penalty",
        "schedule",
        "batch_size",
        "epochs",
        "patience",
        "averaging",
    ]
    arguments = {name: getattr(settings, name) for name in names} | {"optimizer_name": settings.optimizer}
    try:
        inspect.signature(train).bind(model, loss_fn, *rows, **arguments)
    except TypeError as error:
        raise UserError(
            f"{code.line()}: `train` must keep the starter's arguments, and give any new ones defaults ({error})."
        ) from None

    steps: list[tuple[str, float, float]] = []
    own = set(map(id, model.parameters()))

    def watch(optimizer: torch.optim.Optimizer, *_: Any) -> None:
        group = optimizer.param_groups[0]
        if not own.isdisjoint(map(id, group["params"])):
            steps.append((type(optimizer).__name__, float(group["lr"]), float(group.get("weight_decay", 0))))

    torch.manual_seed(seed)
    with register_optimizer_step_post_hook(watch):
        returned = train(model, loss_fn, *rows, **arguments)
    require_same_seed(code, train, seed)
    try:
        train_losses, validation_losses = returned
        losses = np.array([list(map(float, train_losses)), list(map(float, validation_losses))])
        epochs = losses.shape[1]
        updates = len(steps) / epochs
    except (TypeError, ValueError, ZeroDivisionError):
        raise UserError(
            f"{code.line(train, RETURN)}: `train` must return two lists: each epoch's training and validation loss."
        ) from None
    if not steps:
        raise UserError(
            f"{code.line()}: `train` never calls `step()` on a torch.optim optimizer of `model.parameters()`."
        )

    is_sound = np.isfinite(losses).all(axis=0) & (losses[0] <= HOPELESS_LOSS)
    sound_epochs = epochs if is_sound.all() else int(is_sound.argmin())
    rates = [rate for _, rate, _ in steps]
    optimization = Optimization(
        optimizer=steps[0][0],
        lowest_rate=min(rates),
        highest_rate=max(rates),
        weight_decay=steps[0][2],
        updates=math.ceil(updates),
    )
    return Curves.read(*losses[:, :sound_epochs].tolist(), limit=settings.epochs), optimization, sound_epochs < epochs


def mean_outputs(
    module: CodeCopy, settings: NetworkSettings, members: Sequence[State], x: np.ndarray, inputs: int, outputs: int
) -> np.ndarray:
    """(rows, outputs), averaged over the members. A trained network always predicts on the CPU."""
    answers = []
    with module.running(), _reproducible_arithmetic(), torch.no_grad():
        network = build_network(module, settings, inputs, outputs, seed=0).eval()
        for state in members:
            network.load_state_dict({name: torch.tensor(value) for name, value in state.items()})
            parts = _padded(x, inputs, "cpu").split(2048)
            answers.append(torch.cat([network(part).reshape(len(part), outputs) for part in parts]))
    return torch.stack(answers).mean(dim=0).numpy()


def widest(folds: Sequence[Encoded]) -> int:
    """The inputs of every fold's network. A fold's encoding is narrower if its rows lack a level, say."""
    return max(data.x_train.shape[1] for data in folds)


def first_rows(folds: Sequence[Encoded]) -> Tensor:
    return _padded(folds[0].x_train[:ROWS], widest(folds), "cpu")


def as_rows(data: Encoded, head: Head, inputs: int, target_shape: tuple[int, ...], device: str) -> Rows:
    def target(y: np.ndarray) -> Tensor:
        return torch.tensor(head.targets(y), device=device).reshape(-1, *target_shape)

    x_train, x_validation = (_padded(x, inputs, device) for x in (data.x_train, data.x_validation))
    return x_train, target(data.y_train), x_validation, target(data.y_validation)


def _stack(rows: Sequence[Rows]) -> Rows | None:
    """Each tensor as (rows, copies, ...). A fold with fewer rows than the largest repeats its first ones."""
    if len(rows) == 1 or len(rows) * rows[0][0].numel() > MOST_CELLS:
        return None

    def stacked(tensors: Sequence[Tensor]) -> Tensor:
        positions = torch.arange(max(map(len, tensors)))
        return torch.stack([tensor[positions % len(tensor)] for tensor in tensors], dim=1)

    x_train, y_train, x_validation, y_validation = map(stacked, zip(*rows, strict=True))
    return x_train, y_train, x_validation, y_validation


def _padded(x: np.ndarray, inputs: int, device: str) -> Tensor:
    """A copy, as the team's code may write to it."""
    return torch.from_numpy(np.pad(np.asarray(x, np.float32), ((0, 0), (0, inputs - x.shape[1])))).to(device)


@contextmanager
def _reproducible_arithmetic() -> Iterator[None]:
    """One thread, so that sums keep their order; and no subnormal numbers, which are slow to compute with."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "There is a performance drop")  # an operation that vmap runs in turn
            yield
    finally:
        torch.set_flush_denormal(False)
