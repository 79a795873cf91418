"""What a configuration's network is made of. Counting it does not need PyTorch, which is slow to import."""

from itertools import pairwise
from typing import Literal

from netgain.results.network import NetworkSettings

NORM_TENSORS = {
    "none": (),
    "layer": ("scale", "shift"),
    "batch": ("scale", "shift", "running_mean", "running_variance"),
}


def layer_shapes(settings: NetworkSettings, inputs: int, outputs: int) -> list[dict[str, tuple[int, int]]]:
    """For each layer of one member, the name and shape of each of its tensors."""
    layers = []
    for index, (fan_in, units) in enumerate(pairwise((inputs, *settings.hidden, outputs))):
        norm = NORM_TENSORS[settings.norm] if index < len(settings.hidden) else ()
        layers.append({"weight": (fan_in, units)} | dict.fromkeys(("bias", *norm), (1, units)))
    return layers


def count_parameters(settings: NetworkSettings, inputs: int, outputs: int) -> int:
    """Of all members together. BatchNorm's running statistics are not trained, so they do not count."""
    return settings.members * sum(
        height * width
        for shapes in layer_shapes(settings, inputs, outputs)
        for name, (height, width) in shapes.items()
        if not name.startswith("running")
    )


def initialization(settings: NetworkSettings) -> Literal["he", "xavier"]:
    """He's variance makes up for the half of the signal that ReLU and GELU cut off; tanh cuts nothing off."""
    return "xavier" if settings.activation == "tanh" else "he"
