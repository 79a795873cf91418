"""Calling the team's code to build their module and their loss."""

import inspect
from collections.abc import Sequence
from typing import Any

import torch
from pydantic import ValidationError
from torch import nn
from torch.nn.parameter import is_lazy

from netgain.base.errors import UserError
from netgain.config.network import NetworkConfig
from netgain.data.team.code_copy import CodeCopy
from netgain.models.network.mistakes import require_same_seed
from netgain.results.network import MODULE_OPTIONS, NetworkSettings, Objective


def module_options(module: CodeCopy) -> dict[str, Any]:
    """Those of hidden, activation, dropout and norm that netgain may set, with the signature's defaults or None.

    An option whose default is of another kind than the config's, such as `activation=nn.ReLU`, is left to the team.
    """
    parameters = inspect.signature(_callable(module)).parameters
    options: dict[str, Any] = {}
    for name in MODULE_OPTIONS:
        if name in parameters and parameters[name].default in (None, inspect.Parameter.empty):
            is_width = name == "hidden" and parameters[name].annotation in (int, "int")
            options[name] = NetworkConfig().hidden[0] if is_width else None
        elif name in parameters:
            default = parameters[name].default
            try:
                NetworkConfig.model_validate(
                    {name: [default] if name == "hidden" and type(default) is int else default}
                )
            except ValidationError:
                continue
            options[name] = default
    return options


def build_network(module: CodeCopy, settings: NetworkSettings, inputs: int, outputs: int, seed: int) -> nn.Module:
    arguments: dict[str, Any] = {"inputs": inputs, "outputs": outputs}
    options, network_class = module_options(module), _callable(module)
    signature = inspect.signature(network_class)
    arguments |= {name: getattr(settings, name) for name in options}
    if "hidden" in options:
        arguments["hidden"] = _as_they_write_it(settings.hidden, options["hidden"], module)
    if arguments.get("norm") == "none" and signature.parameters["norm"].default is None:
        arguments["norm"] = None  # `if norm:` would take the word for a yes
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise UserError(
            f"{module.line()}: the network is called with {', '.join(arguments)}, by those names ({error}). Name its "
            "first two arguments `inputs` and `outputs`, and give any others defaults."
        ) from None
    torch.manual_seed(seed)
    try:
        network = network_class(**arguments)
    except TypeError as error:
        hint = " For a single width, give `hidden` a default such as 64." if options.get("hidden", 0) is None else ""
        error.add_note(f"It was called with {', '.join(f'{key}={value!r}' for key, value in arguments.items())}.{hint}")
        raise
    if not isinstance(network, nn.Module):
        raise UserError(f"{module.line()}: this must make an nn.Module, but makes a {type(network).__name__}.")
    require_same_seed(module, type(network).__init__, seed)
    if any(map(is_lazy, network.parameters())):  # a lazy layer makes its parameters when it first sees rows
        with torch.no_grad():
            network.eval()(torch.zeros(2, inputs))
    return network


def _as_they_write_it(hidden: tuple[int, ...], default: Any, module: CodeCopy) -> int | Sequence[int]:
    if type(default) is not int:
        return hidden if isinstance(default, tuple) else list(hidden)
    if len(hidden) > 1:
        raise UserError(
            f"{module.line()}: `hidden` is one width here, but network.hidden is {list(hidden)}. Give that key one "
            "number, or take a list of widths."
        )
    return hidden[0]


def build_loss(make_loss: CodeCopy, objective: Objective) -> nn.Module:
    weights = None if objective.class_weights is None else torch.tensor(objective.class_weights)
    function = _callable(make_loss)
    try:
        loss = function() if objective.loss == "own" else function(objective.loss, weights)
    except TypeError as error:
        if error.__traceback__ and error.__traceback__.tb_next:  # raised inside their function
            raise
        called = "no arguments" if objective.loss == "own" else "the loss's name and the class weights"
        raise UserError(
            f"{make_loss.line()}: this is called with {called}, and must return an nn.Module whose `forward(outputs, "
            f"targets)` gives the loss ({error})."
        ) from None
    if not isinstance(loss, nn.Module):
        raise UserError(
            f"{make_loss.line()}: this must return a loss module, such as nn.HuberLoss(), but returns {loss!r:.60}."
        )
    return loss


def class_weights_of(loss: nn.Module) -> tuple[float, ...] | None:
    """As the loss really applies them. Only in PyTorch's own two losses is their effect on the logits known."""
    if type(loss) is nn.BCEWithLogitsLoss and loss.pos_weight is not None:
        return 1.0, float(loss.pos_weight)
    if type(loss) is nn.CrossEntropyLoss and loss.weight is not None:
        return tuple(loss.weight.tolist())
    return None


def _callable(code: CodeCopy) -> Any:
    named = code.load()
    if not (inspect.isclass(named) or inspect.isroutine(named) or hasattr(named, "func")):
        raise UserError(f"{code.label} must name a class or a function, but names a {type(named).__name__} object.")
    return named
