"""Watching one forward pass of the team's module, to say what it is made of."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from netgain.base.errors import UserError
from netgain.base.task import Task
from netgain.data.team.code_copy import CodeCopy, running_line
from netgain.models.network import mistakes
from netgain.models.network.building import build_network
from netgain.models.network.initialization import InitializationWatcher
from netgain.results.network import ACTIVATIONS, Architecture, Layer, NetworkSettings

ROWS = 7  # of the forward pass that is watched
NAMES = {
    **{"linear": "Linear", "embedding": "Embedding", "conv1d": "Convolution", "dropout": "Dropout"},
    **{"batch_norm": "BatchNorm", "layer_norm": "LayerNorm", "group_norm": "GroupNorm", "rms_norm": "RMSNorm"},
    **{"multi_head_attention_forward": "Attention", **ACTIVATIONS},
}
JOINS = {"add": "Sum", "iadd": "Sum", "mul": "Product", "cat": "Concatenation"}  # of two or more earlier results
KEEP_VALUES = ("squeeze", "unsqueeze", "view", "reshape", "flatten", "getitem", "contiguous", "float", "to", "dropout")


class Tracer(TorchFunctionMode):
    """Sees every PyTorch function that is called, whether by a layer such as nn.ReLU or directly."""

    def __init__(self, network: nn.Module, x: Tensor) -> None:
        super().__init__()
        self.names = {id(parameter): name for name, parameter in network.named_parameters()}
        self.counted: set[int] = set()
        self.layers: list[Layer] = []
        self.weights: list[Tensor] = []  # of the linear layers
        # The rows and all that was computed from them, each with its `sources`. Holding a tensor keeps its id unique.
        self.results: dict[int, tuple[Tensor, set[int]]] = {id(x): (x, {0})}
        self.latest, self.is_chain = x, True
        self.last_step, self.last_line = "", ""

    def __torch_function__(
        self,
        function: Callable[..., Any],
        types: Any,
        args: Sequence[Any] = (),
        kwargs: Mapping[str, Any] | None = None,
    ) -> Any:
        output = function(*args, **(kwargs or {}))
        is_new = function.__name__.endswith("_like")  # such as noise, which takes only its shape from the rows
        if not is_new and (tensors := [item for item in _flat([output]) if isinstance(item, Tensor)]):
            self._note(function.__name__.strip("_"), _flat([*args, *(kwargs or {}).values()]), tensors)
        return output

    def _note(self, function: str, arguments: list[Any], outputs: list[Tensor]) -> None:
        output, results = outputs[0], [item for item in arguments if id(item) in self.results]
        parameters = [item for item in arguments if isinstance(item, nn.Parameter) and item.requires_grad]
        if any(id(parameter) not in self.names for parameter in parameters):
            raise UserError(
                f"{running_line()}: this uses a layer or parameter that the network does not own, so it would never be "
                "trained. Make it in `__init__` as an attribute of `self`, and keep several in an nn.ModuleList."
            )
        kind = NAMES.get(function) or (JOINS.get(function) if len(results) > 1 else None)
        sources = {source for result in results for source in self.results[id(result)][1]}
        if results:
            self.is_chain &= len(results) == 1 and results[0] is self.latest and output.ndim <= 2
            self.latest = output
            if function not in KEEP_VALUES:
                self.last_step, self.last_line = kind or function, running_line()
        rate = next((item for item in arguments if type(item) is float), 0.0) if kind == "Dropout" else 0.0
        if (results and kind and (rate or kind != "Dropout")) or parameters:
            new = [parameter for parameter in parameters if id(parameter) not in self.counted]
            self.counted.update(map(id, new))
            self.weights += parameters[:1] if kind == "Linear" else []
            name = self.names[id(parameters[0])] if parameters else ""
            layer = Layer(
                kind=kind or ("Gate" if name.endswith("input_gate") else "Parameters"),
                name=name.rpartition(".")[0] or name,
                units=max(1, output.numel() // ROWS) if results else output.numel(),
                parameters=sum(parameter.numel() for parameter in new),
                rate=rate,
                sources=tuple(sorted(sources)),
            )
            self.layers.append(layer)
            sources = {len(self.layers)}
        if results:
            self.results |= {id(tensor): (tensor, sources) for tensor in outputs}


def describe(code: CodeCopy, settings: NetworkSettings, x: Tensor, task: Task) -> tuple[Architecture, tuple[int, ...]]:
    """What the untrained network is, and the shape that one row's target must have for the loss."""
    x, inputs = x[torch.arange(ROWS) % len(x)], x.shape[1]
    with InitializationWatcher() as watcher:
        network = build_network(code, settings, inputs, task.n_outputs, seed=0).eval()
    with torch.no_grad():
        mistakes.require_outputs(code, network, x, task)
        with Tracer(network, x) as tracer:
            output = network(x)
    mistakes.require_unbounded(tracer.last_step, tracer.last_line or code.line(), task)
    architecture = Architecture(
        name=type(network).__name__,
        file=code.file_name,
        inputs=inputs,
        parameters=sum(parameter.numel() for parameter in network.parameters() if parameter.requires_grad),
        layers=tuple(tracer.layers),
        is_chain=tracer.is_chain,
        initialization=watcher.rule_of(tracer.weights[:-1]),
    )
    return architecture, () if task.kind == "multiclass" else tuple(output.shape[1:])


def _flat(values: Sequence[Any]) -> list[Any]:
    return [item for value in values for item in (value if isinstance(value, list | tuple) else [value])]
