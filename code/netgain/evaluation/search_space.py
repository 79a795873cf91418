"""The configurations that stage 04 may try, and the order in which it tries them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Self

from netgain.config.network import SearchConfig
from netgain.results.network import NetworkSettings
from netgain.results.tuning import Trial
from netgain.task import METRICS

DEPTHS = (1, 2, 3)
DROPOUTS = (0.0, 0.05, 0.2)
ADAMW_DECAYS = (0.1, 0.3, 1.0)
L2_DECAYS = (0.00001, 0.0001, 0.001)  # for Adam and SGD, which add the decay to the gradient
SHAPE = ("width", "depth", "norm")
TRAINING = ("learning_rate", "dropout", "weight_decay")
TURNS = (SHAPE, TRAINING, ("encoding",))  # after its first round, the search varies these groups of settings in turn
# No value can lie below these, so a winner there is on no edge.
NATURAL_FLOORS = {"learning_rate": 0, "width": 1, "depth": 1, "dropout": 0, "weight_decay": 0}
CLEAR_GAIN = 0.001  # as a share of the score
MUCH_LARGER = 3  # times the parameters; such a network is worth its time only for a clear gain


def value_of(settings: NetworkSettings, axis: str) -> Any:
    if axis == "width":
        return settings.hidden[0]
    return len(settings.hidden) if axis == "depth" else getattr(settings, axis)


def changed(settings: NetworkSettings, **values: Any) -> NetworkSettings:
    """A new `width` or `depth` makes all hidden layers equally wide."""
    width, depth = value_of(settings, "width"), value_of(settings, "depth")
    shape = values.pop("width", width), values.pop("depth", depth)
    if shape != (width, depth):
        values["hidden"] = (shape[0],) * shape[1]
    return settings.model_copy(update=values)


@dataclass(frozen=True)
class Space:
    start: NetworkSettings
    axes: dict[str, tuple[Any, ...]]  # each setting that the search varies, with its values
    norms_are_given: bool = False  # by the config, so that the search may add none

    @classmethod
    def around(cls, start: NetworkSettings, encodings: Sequence[str], config: SearchConfig) -> Self:
        """A list that the config leaves open holds the starting network's own value."""
        rate, width = start.learning_rate, start.hidden[0]
        decays = ADAMW_DECAYS if start.optimizer == "adamw" else L2_DECAYS
        numeric: dict[str, Iterable[float]] = {
            "learning_rate": config.learning_rates or [float(f"{rate * factor:.6g}") for factor in (0.5, 1, 2)],
            "width": config.widths or (max(1, width // 2), width, 2 * width),
            "depth": config.depths or (*DEPTHS, len(start.hidden)),
            "dropout": config.dropouts or (*DROPOUTS, start.dropout),
            "weight_decay": config.weight_decays or (*decays, start.weight_decay or decays[0]),
        }
        named = {"norm": config.norms or (start.norm,), "encoding": (start.encoding, *encodings)}
        axes: dict[str, tuple[Any, ...]] = {axis: tuple(sorted(set(values))) for axis, values in numeric.items()}
        axes |= {axis: tuple(dict.fromkeys(values)) for axis, values in named.items()}
        return cls(start, axes, norms_are_given=config.norms is not None)

    def with_norms(self, norms: Iterable[str]) -> Self:
        if self.norms_are_given:
            return self
        return replace(self, axes=self.axes | {"norm": tuple(dict.fromkeys((*self.axes["norm"], *norms)))})

    def regularized(self) -> dict[str, NetworkSettings]:
        """The starting network with no regularizer, and with each one alone."""
        bare = changed(self.start, weight_decay=0.0, dropout=0.0, norm="none")
        decays, dropouts = ([value for value in self.axes[axis] if value] for axis in ("weight_decay", "dropout"))
        return (
            {"none": bare}
            | ({"weight_decay": changed(bare, weight_decay=_middle(decays))} if decays else {})
            | ({"dropout": changed(bare, dropout=_middle(dropouts))} if dropouts else {})
            | {"batch_norm": changed(bare, norm="batch"), "layer_norm": changed(bare, norm="layer")}
        )

    def first_round(self) -> list[NetworkSettings]:
        """Every encoding, as it matters most: as the starting network trains, then one step higher in `TRAINING`."""
        light = changed(self.start, **{axis: self._nearest(axis) for axis in (*SHAPE, *TRAINING)})
        strong = changed(light, **{axis: self._next_higher(axis, value_of(light, axis)) for axis in TRAINING})
        recipes = dict.fromkeys([light, strong])
        return [changed(recipe, encoding=encoding) for recipe in recipes for encoding in self.axes["encoding"]]

    def neighbours(self, centre: NetworkSettings, axes: Sequence[str]) -> list[NetworkSettings]:
        """What differs from `centre` along `axes`. They take turns, so that a short search still varies each."""
        by_axis = [[changed(centre, **{axis: value}) for value in self._other_values(centre, axis)] for axis in axes]
        if axes == SHAPE:
            deepest = self._deepest(centre)
            by_axis = [[deepest], *by_axis, [changed(deepest, width=self.axes["width"][-1])]]
        return list(
            dict.fromkeys(each for turn in zip_longest(*by_axis) for each in turn if each not in (None, centre))
        )

    def _other_values(self, centre: NetworkSettings, axis: str) -> list[Any]:
        """The nearest first. Of two as near, the higher; but the smaller shape, as the largest is tried anyway."""
        values = self.axes[axis] if axis in SHAPE else self.axes[axis][::-1]
        own = value_of(centre, axis)
        position = values.index(own) if own in values else 0
        others = [value for value in values if value != own]
        return sorted(others, key=lambda value: abs(values.index(value) - position))

    def _deepest(self, centre: NetworkSettings) -> NetworkSettings:
        """Depth pays most with a normalization, and at the starting network's rate and regularization."""
        may_normalize = centre.norm == "none" and ("layer" in self.axes["norm"] or not self.norms_are_given)
        training = {axis: self._nearest(axis) for axis in TRAINING}
        return changed(centre, depth=self.axes["depth"][-1], norm="layer" if may_normalize else centre.norm, **training)

    def _nearest(self, axis: str) -> Any:
        """To the starting network's value."""
        values, own = self.axes[axis], value_of(self.start, axis)
        if axis == "norm":
            return own if own in values else values[0]
        return min(values, key=lambda value: abs(value - own))

    def _next_higher(self, axis: str, value: float) -> float:
        return min((each for each in self.axes[axis] if each > value), default=value)


def _middle(values: Sequence[float]) -> float:
    return values[len(values) // 2]


def contenders(trials: Sequence[Trial], metric: str) -> list[Trial]:
    """The trials that did not diverge, in order, less those that a much smaller network all but matches."""
    scored = [(trial, METRICS[metric].sign * trial.score) for trial in trials if trial.score is not None]
    return [
        trial
        for trial, score in scored
        if not any(
            MUCH_LARGER * other.parameters <= trial.parameters and score - other_score <= CLEAR_GAIN * abs(score)
            for other, other_score in scored
        )
    ]


def edges(winner: NetworkSettings, tried: Sequence[NetworkSettings]) -> tuple[str, ...]:
    """The settings in which the winner has the lowest or highest of several values, so a better may lie beyond."""
    found = []
    for axis, floor in NATURAL_FLOORS.items():
        values, value = {value_of(settings, axis) for settings in tried}, value_of(winner, axis)
        if len(values) > 1 and value in (min(values), max(values)) and value != floor:
            found.append(axis)
    return tuple(found)
