"""The multilayer perceptron.

Networks of one shape are held side by side, so that one batched product computes a layer for all of them. The first
dimension of every tensor is the network, and no operation mixes values along it.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from netgain.errors import UserError
from netgain.models.architecture import initialization, layer_shapes
from netgain.results.network import NetworkSettings

ACTIVATIONS = {"relu": torch.relu_, "gelu": functional.gelu, "tanh": torch.tanh_}
OUTPUT_GAIN = 0.03  # small output weights, so that the first prediction is close to the output bias
NORM_EPSILON = 1e-5
NORM_MOMENTUM = 0.1


@dataclass(frozen=True)
class Layer:
    weight: Tensor  # (networks, inputs, units)
    bias: Tensor  # (networks, 1, units), as are the rest
    scale: Tensor | None = None  # BatchNorm and LayerNorm learn a scale and a shift
    shift: Tensor | None = None
    running_mean: Tensor | None = None  # BatchNorm predicts with these
    running_variance: Tensor | None = None


class Stack:
    """Each row of `state` holds all the numbers of one network, and the layers are views of it.

    That lets the optimizer update, and early stopping copy, a whole network in one operation.
    """

    def __init__(self, settings: NetworkSettings, inputs: int, outputs: int, state: Tensor) -> None:
        self.state = state  # (networks, numbers)
        self.activation = ACTIVATIONS[settings.activation]
        self.norm = settings.norm
        self.layers: list[Layer] = []
        self.tensors: list[Tensor] = []  # in the order of `state`
        start = 0
        for shapes in layer_shapes(settings, inputs, outputs):
            views = {}
            for name, (height, width) in shapes.items():
                views[name] = state[:, start : start + height * width].view(-1, height, width)
                start += height * width
            self.layers.append(Layer(**views))
            self.tensors += views.values()

    def is_weight(self) -> Tensor:
        """(numbers,) whether each is a weight, and not a bias or a normalization's."""
        flags = [(tensor, any(tensor is layer.weight for layer in self.layers)) for tensor in self.tensors]
        return torch.cat([torch.full_like(tensor[0], flag).flatten() for tensor, flag in flags])

    def forward(self, x: Tensor, *, training: bool = False, masks: Sequence[Tensor] = ()) -> Tensor:
        """x (networks, rows, inputs) -> logits (networks, rows, outputs). `masks` are dropout's, one a hidden layer."""
        *hidden, output = self.layers
        for index, layer in enumerate(hidden):
            x = torch.baddbmm(layer.bias, x, layer.weight)  # x @ weight + bias, for each network
            if layer.scale is not None and layer.shift is not None:
                x = torch.addcmul(layer.shift, _normalize(x, layer, training), layer.scale)  # shift + x * scale
            x = self.activation(x)
            if masks:
                x = x * masks[index]
        if output.weight.shape[2] == 1:  # the same product, written out: BLAS is slow at one with a single column
            return (x * output.weight.mT).sum(dim=2, keepdim=True) + output.bias
        return torch.baddbmm(output.bias, x, output.weight)

    @torch.no_grad()
    def predict(self, x: Tensor, members: int) -> Tensor:
        """x (rows, inputs) -> (networks / members, rows, outputs): the mean logits of each group of members."""
        networks = len(self.state)
        # A chunk stays in the cache. It is copied because a product's rounding can depend on where its input lies.
        chunks = [self.forward(chunk.clone().expand(networks, -1, -1)) for chunk in x.split(512)]
        return torch.cat(chunks, dim=1).unflatten(0, (-1, members)).mean(dim=1)


def _normalize(x: Tensor, layer: Layer, training: bool) -> Tensor:
    """LayerNorm standardizes each row over its units, and BatchNorm each unit over the batch's rows."""
    if layer.running_mean is None or layer.running_variance is None:
        return functional.layer_norm(x, x.shape[-1:], eps=NORM_EPSILON)
    if not training:
        return (x - layer.running_mean) * (layer.running_variance + NORM_EPSILON).rsqrt()
    mean = x.mean(dim=1, keepdim=True)
    centred = x - mean
    variance = (centred * centred).mean(dim=1, keepdim=True)
    if (rows := x.shape[1]) > 1:  # one row says nothing of the variance
        layer.running_mean.data.lerp_(mean.detach(), NORM_MOMENTUM)
        layer.running_variance.data.lerp_(variance.detach() * rows / (rows - 1), NORM_MOMENTUM)
    return centred * (variance + NORM_EPSILON).rsqrt()


def initial_state(settings: NetworkSettings, inputs: int, output_bias: np.ndarray, rng: np.random.Generator) -> Tensor:
    """(numbers,) one untrained network. He's and Xavier's variances keep a signal's size from layer to layer."""
    layers = []
    for shapes in layer_shapes(settings, inputs, len(output_bias)):
        ones = ("scale", "running_variance")
        layer = {name: np.ones(shape) if name in ones else np.zeros(shape) for name, shape in shapes.items()}
        fan_in, fan_out = shapes["weight"]
        variance = 2 / fan_in if initialization(settings) == "he" else 2 / (fan_in + fan_out)
        layer["weight"] = rng.normal(0, variance**0.5, (fan_in, fan_out))
        layers.append(layer)
    layers[-1]["weight"] *= OUTPUT_GAIN
    layers[-1]["bias"] += output_bias
    return torch.from_numpy(np.concatenate([values.ravel() for layer in layers for values in layer.values()])).float()


class Dropout:
    """One epoch's masks: 0 for a dropped unit and 1 / (1 - rate) for a kept one.

    Fresh draws for every step would cost as much as the products. So each layer draws one long strip of random
    values an epoch, and every step reads it from one place further on. Each unit of each row still gets an independent
    draw; only the draws are reused, and by then they fall on other rows.
    """

    def __init__(
        self, settings: NetworkSettings, rates: Sequence[float], steps: int, rngs: Sequence[np.random.Generator]
    ) -> None:
        self.widths = settings.hidden if any(rates) else ()
        self.rates, self.steps, self.rngs = rates, steps, rngs

    def draw(self, rows: int, device: torch.device) -> None:
        self.strips = []
        for width in self.widths:
            length = rows * width + self.steps
            strips = np.ones((len(self.rates), length), np.float32)
            for strip, rate, rng in zip(strips, self.rates, self.rngs, strict=True):
                if rate:
                    np.multiply(rng.random(length, np.float32) >= rate, np.float32(1 / (1 - rate)), out=strip)
            self.strips.append(torch.from_numpy(strips).to(device))

    def masks(self, step: int, rows: int) -> list[Tensor]:
        """One (networks, rows, units) a hidden layer."""
        return [
            strip[:, step : step + rows * width].view(-1, rows, width)
            for strip, width in zip(self.strips, self.widths, strict=True)
        ]


def as_tensor(array: np.ndarray, device: str = "cpu") -> Tensor:
    if device == "cuda" and not torch.cuda.is_available():
        raise UserError(
            f"device is cuda, but PyTorch {torch.__version__} finds no CUDA GPU. "
            "Install a CUDA build of torch on a machine that has one, or remove `device`."
        )
    with warnings.catch_warnings(action="ignore"):  # that a memory-mapped array is read-only; nothing writes to it
        return torch.from_numpy(np.ascontiguousarray(array)).to(device)
