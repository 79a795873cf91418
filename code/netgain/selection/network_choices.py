"""What stage 04 tries: the regularizers, and the values of each setting around the starting network."""

import statistics
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from netgain.config.network import SearchConfig
from netgain.evaluation.intervals import student_quantile
from netgain.models.seed_model import Settings
from netgain.results.network import NetworkSettings
from netgain.results.tuning import Regularizer, RegularizerResult
from netgain.selection.search import Axis

DEPTHS = (1, 2, 3, 4)
DROPOUTS = (0.0, 0.1, 0.25, 0.5)
GATE_PENALTIES = (0.0, 0.00025, 0.001, 0.004, 0.016)
ADAMW_DECAYS = (0.0, 0.3, 1.0, 3.0)
L2_DECAYS = (0.0, 0.0001, 0.001, 0.01)  # for Adam and SGD, which add the decay to the gradient
# No value can lie below these, so a winner there is on no edge.
NATURAL_FLOORS = {"learning_rate": 0, "width": 1, "depth": 1, "dropout": 0, "weight_decay": 0, "gate_penalty": 0}


def network_axes(
    start: NetworkSettings, encodings: Iterable[str], searchable: Collection[str], config: SearchConfig
) -> list[Axis]:
    """In the order of the search. A list in the config replaces a ladder, and the module must take the setting."""

    def axis(name: str, given: Sequence[Any] | None, ladder: Iterable[float]) -> Axis:
        if given is not None:
            return Axis(name, tuple(dict.fromkeys(given)))
        return Axis(name, tuple(sorted({*ladder, start.value_of(name)})), is_ladder=True)

    rates = [float(f"{start.learning_rate * 2**step:.6g}") for step in range(-4, 5) if step]
    widths = [max(1, int(start.value_of("width") * 2**step)) for step in range(-2, 3)]
    axes = [
        Axis("encoding", tuple(encodings)),
        axis("learning_rate", config.learning_rates, rates),
        axis("gate_penalty", config.gate_penalties, GATE_PENALTIES),
        axis("depth", config.depths, DEPTHS),
        axis("weight_decay", config.weight_decays, ADAMW_DECAYS if start.optimizer == "adamw" else L2_DECAYS),
        axis("dropout", config.dropouts, DROPOUTS),
        axis("width", config.widths, widths),
        Axis("norm", config.norms or ("none", "layer", "batch")),
    ]
    return [axis for axis in axes if axis.name in ("encoding", "learning_rate", "weight_decay", *searchable)]


def regularized(start: NetworkSettings, axes: Sequence[Axis]) -> dict[Regularizer, NetworkSettings]:
    """The starting network with no regularizer, and with each one alone: at its own strength, or else the mildest."""
    values = {axis.name: axis.values for axis in axes}
    bare = start.changed(weight_decay=0.0, dropout=0.0, gate_penalty=0.0, norm="none")
    variants: dict[Regularizer, NetworkSettings] = {"none": bare}
    for name in ("gate_penalty", "weight_decay", "dropout"):
        if name in values and (strength := start.value_of(name) or min(filter(None, values[name]), default=0)):
            variants[name] = bare.changed(**{name: strength})
    if "norm" in values:
        variants |= {"batch_norm": bare.changed(norm="batch"), "layer_norm": bare.changed(norm="layer")}
    return variants


def noticeable_loss(results: Sequence[RegularizerResult]) -> float | None:
    """The 95% margin of a difference between two mean losses, from the seeds' variance pooled over all regularizers."""
    repeated = [result.losses for result in results if len(result.losses) > 1]
    if not repeated:
        return None
    variance, n_seeds = statistics.fmean(map(statistics.variance, repeated)), len(repeated[0])
    return student_quantile(len(repeated) * (n_seeds - 1)) * (2 * variance / n_seeds) ** 0.5


def within(axes: Sequence[Axis], settings: NetworkSettings) -> NetworkSettings:
    """Moved to the nearest values that the config's lists allow."""
    for axis in axes:
        own = settings.value_of(axis.name)
        if own not in axis.values:
            nearest = axis.values[0] if isinstance(own, str) else min(axis.values, key=lambda value: abs(value - own))
            settings = settings.changed(**{axis.name: nearest})
    return settings


def edges(winner: Settings, tried: Sequence[Settings], floors: Mapping[str, float] = NATURAL_FLOORS) -> tuple[str, ...]:
    """The settings in which the winner has the lowest or highest of several values, so a better may lie beyond."""
    found = []
    for name, floor in floors.items():
        values = {own for settings in tried if type(own := settings.value_of(name)) in (int, float)}
        value = winner.value_of(name)
        if len(values) > 1 and value in (min(values), max(values)) and value != floor:
            found.append(name)
    return tuple(found)
