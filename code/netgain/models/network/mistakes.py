"""Mistakes in a module or a loss that would give a wrong result or an obscure error. Each message names the line."""

import inspect
import re
import warnings
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.data.team.code_copy import CodeCopy, is_theirs
from netgain.data.team.errors import explained

BOUNDED = ("Sigmoid", "Softmax", "ReLU", "tanh")  # as the last step, these cannot give a logit or a standardized target
RETURN = r"\breturn\b"
GRADIENT_BATCHES = 16  # a branch of `forward` may run for some batches only


def require_outputs(code: CodeCopy, network: nn.Module, x: Tensor, task: Task) -> None:
    """In evaluation mode, `forward` takes the rows alone, and gives one and the same answer a row."""
    forward, rows = type(network).forward, len(x)
    if forward is nn.Module.forward:
        raise UserError(f"{code.line()}: the network has no method `forward(self, x)`. Check its name and indentation.")
    try:
        inspect.signature(network.forward).bind(x)
    except TypeError as error:
        raise UserError(
            f"{code.line(forward)}: `forward` is given one tensor, which holds all the encoded columns ({error})."
        ) from None

    first, second = network(x.clone()), network(x.clone())
    shapes = [(rows, task.n_outputs), *([(rows,)] if task.n_outputs == 1 else [])]
    if not isinstance(first, Tensor) or tuple(first.shape) not in shapes:
        found = f"shape {tuple(first.shape)}" if isinstance(first, Tensor) else f"a {type(first).__name__}"
        raise UserError(
            f"{code.line(forward, RETURN)}: for {rows} rows, `forward` must return shape {shapes[0]}, but returns "
            f"{found}. Return the values of a last layer that has `outputs` units."
        )
    if not torch.allclose(first, second, equal_nan=True):
        raise UserError(
            f"{code.line(forward, 'dropout|rand')}: the network is random even after `model.eval()`. Use nn.Dropout, "
            "make layers in `__init__`, or make the randomness depend on `self.training`."
        )


def require_unbounded(last_step: str, line: str, task: Task) -> None:
    if last_step in BOUNDED or (last_step == "log_softmax" and task.n_outputs == 1):  # that of one value is always 0
        wanted = "logits, and the loss applies sigmoid or softmax"
        if not task.is_classification:
            wanted = "the standardized target, which can have any size and sign"
        raise UserError(f"{line}: remove this last {last_step}. The network must return {wanted}.")


def require_same_seed(code: CodeCopy, function: Any, seed: int) -> None:
    """After `function` has run."""
    if torch.initial_seed() != seed:
        raise UserError(
            f"{code.line(function, 'seed')}: remove this fixed seed. netgain sets a different one before each run, to "
            "measure how much the result owes to luck; `seed` in config.yaml makes them repeatable."
        )


def require_whole_state(code: CodeCopy, network: nn.Module, twin: nn.Module, x: Tensor) -> None:
    """A trained network is kept as its `state_dict`, so a twin from another seed must agree once it has loaded that."""
    twin.load_state_dict(network.state_dict())
    if not torch.allclose(network.eval()(x.clone()), twin.eval()(x.clone()), equal_nan=True):
        loose = (
            f"{path}.{name}".lstrip(".")
            for path, module in network.named_modules()
            for name, value in vars(module).items()
            if isinstance(value, Tensor)
        )
        raise UserError(
            f"{_line_of_attribute(code, network, next(loose, ''))}: the network holds random values that are not in "
            "its `state_dict`, so the saved model would predict with others. Keep them with `self.register_buffer`, or "
            "in an nn.Parameter if they are to be trained."
        )


def require_usable_loss(code: CodeCopy, loss_fn: nn.Module, outputs: Tensor, y: Tensor, task: Task) -> None:
    """It gives one finite number, which depends on which output meets which target."""
    line = code.line(type(loss_fn).forward, RETURN)
    given = (
        f"The loss is given {'logits' if task.is_classification else 'outputs'} of shape {tuple(outputs.shape)}, and "
        f"targets of shape {tuple(y.shape)} and type {y.dtype}."
    )
    noise = torch.randn(outputs.shape, generator=torch.Generator().manual_seed(0))
    try:
        loss, *mismatched = (loss_fn(each, y) for each in (outputs, *(noise.roll(by, 0) for by in range(4))))
    except Exception as error:
        raise UserError(f"{explained(error, 'The loss', is_theirs, line)}\n{given}") from error
    if not isinstance(loss, Tensor) or loss.ndim or not loss.isfinite():
        found = f"shape {tuple(loss.shape)}" if getattr(loss, "ndim", 0) else f"{loss!r:.40}"
        raise UserError(
            f"{line}: the loss must be a tensor of one finite number, such as the rows' mean, but is {found}. {given}"
        )
    if outputs.requires_grad and not loss.requires_grad:
        raise UserError(f"{line}: the loss has no gradient. Compute it from the outputs with PyTorch's own operations.")
    if len(y.unique()) > 1 and all(torch.isclose(mismatched[0], other, atol=0) for other in mismatched[1:]):
        raise UserError(
            f"{line}: the loss does not compare each row's output with its own target, so nothing would be learned. "
            f"It may be meant for another task, or broadcast one shape against another. {given}"
        )


def require_gradients(code: CodeCopy, network: nn.Module, loss_fn: nn.Module, x: Tensor, y: Tensor) -> None:
    missing = {name: parameter for name, parameter in network.named_parameters() if parameter.requires_grad}
    if not missing:
        raise UserError(f"{code.line()}: the network has no parameter to train.")
    for batch in torch.arange(len(x)).tensor_split(max(1, min(GRADIENT_BATCHES, len(x) // 2))):
        _backward(code, network, loss_fn, x[batch], y[batch])
        missing = {name: parameter for name, parameter in missing.items() if parameter.grad is None}
        if not missing:
            return
    name = next(iter(missing))
    raise UserError(
        f"{_line_of_attribute(code, network, name)}: `{name}` gets no gradient, so it would never be trained. Use it "
        "in `forward`, without `detach` or `no_grad`, or remove it."
    )


def _backward(code: CodeCopy, network: nn.Module, loss_fn: nn.Module, x: Tensor, y: Tensor) -> None:
    """An error here has no line of theirs. In anomaly mode, PyTorch warns with the lines of the forward pass."""
    with warnings.catch_warnings(record=True) as caught, torch.autograd.set_detect_anomaly(True, check_nan=False):
        warnings.simplefilter("always")
        loss = loss_fn(network.train()(x), y)
        try:
            if loss.requires_grad:
                loss.backward()
        except RuntimeError as error:
            places = re.findall(r'File "(.*)", line (\d+)', "".join(str(warning.message) for warning in caught))
            lines = [code.line(), *(f"{Path(file).name}, line {line}" for file, line in places if is_theirs(file))]
            raise UserError(
                f"{lines[-1]}: backpropagation fails at this step: {str(error).partition(' Hint:')[0]} If a later step "
                "changes its result in place, write `a = a + b` for `a += b`, and remove `inplace=True`."
            ) from error


def _line_of_attribute(code: CodeCopy, network: nn.Module, name: str) -> str:
    """In the innermost of the team's own classes on the way to it."""
    line, owner = code.line(), network
    for step in filter(None, name.split(".")):
        line = code.line(type(owner).__init__, rf"self\.{step}\b[^(]*=", otherwise=line)
        owner = getattr(owner, step)
    return line
