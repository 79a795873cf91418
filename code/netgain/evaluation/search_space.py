"""The configurations that stage 04 may try, and the order in which it tries them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Self

from netgain.config.network import SearchConfig
from netgain.results.network import NetworkSettings

ADAMW_DECAYS = (0.1, 0.3, 1.0)
L2_DECAYS = (0.00001, 0.0001, 0.001)  # for Adam and SGD, which add the decay to the gradient
# After its first round, the search varies these groups of settings in turn.
TURNS = (("width", "depth", "norm"), ("learning_rate", "dropout", "weight_decay"), ("encoding",))
# No value can lie below these, so a winner there is on no edge.
NATURAL_FLOORS = {"learning_rate": 0, "width": 1, "depth": 1, "dropout": 0, "weight_decay": 0}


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

    @classmethod
    def around(cls, start: NetworkSettings, encodings: Sequence[str], config: SearchConfig) -> Self:
        rate, width = start.learning_rate, start.hidden[0]
        numeric: dict[str, Iterable[float]] = {
            "learning_rate": config.learning_rates or [float(f"{rate * factor:.6g}") for factor in (0.5, 1, 2)],
            "width": config.widths or (max(1, width // 2), width, 2 * width),
            "depth": config.depths,
            "dropout": config.dropouts,
            "weight_decay": config.weight_decays or (ADAMW_DECAYS if start.optimizer == "adamw" else L2_DECAYS),
        }
        axes: dict[str, tuple[Any, ...]] = {axis: tuple(sorted(set(values))) for axis, values in numeric.items()}
        return cls(
            start, axes | {"norm": (start.norm,), "encoding": tuple(dict.fromkeys((start.encoding, *encodings)))}
        )

    def with_norms(self, norms: Iterable[str]) -> Self:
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
        """Every encoding, as it matters most: lightly regularized, then more strongly and at the next higher rate."""
        shaped = changed(self.start, width=self._nearest("width"), depth=self._nearest("depth"))
        light = self._lightly_regularized(shaped)
        strong = changed(
            light,
            learning_rate=min(
                (rate for rate in self.axes["learning_rate"] if rate > light.learning_rate), default=light.learning_rate
            ),
            dropout=_middle(self.axes["dropout"]),
            weight_decay=_middle(self.axes["weight_decay"]),
        )
        recipes = dict.fromkeys([light, strong])
        return [changed(recipe, encoding=encoding) for recipe in recipes for encoding in self.axes["encoding"]]

    def neighbours(self, centre: NetworkSettings, axes: Sequence[str]) -> list[NetworkSettings]:
        """What differs from `centre` along `axes`. They take turns, so that a short search still varies each."""
        by_axis = [[changed(centre, **{axis: value}) for value in self._other_values(centre, axis)] for axis in axes]
        if "depth" in axes:
            by_axis += [[grown] for grown in self._grown(centre)]
        return list(
            dict.fromkeys(each for turn in zip_longest(*by_axis) for each in turn if each not in (None, centre))
        )

    def _other_values(self, centre: NetworkSettings, axis: str) -> list[Any]:
        """The nearest first. Of two as near, the smaller shape, as `_grown` has the larger; else the higher value."""
        values = self.axes[axis] if axis in ("width", "depth") else self.axes[axis][::-1]
        own = value_of(centre, axis)
        position = values.index(own) if own in values else 0
        return sorted(
            (value for value in values if value != own), key=lambda value: abs(values.index(value) - position)
        )

    def _grown(self, centre: NetworkSettings) -> list[NetworkSettings]:
        """The deepest and the largest. Depth pays most with a normalization, a moderate rate and little dropout."""
        norm = "layer" if centre.norm == "none" else centre.norm
        deepest = changed(self._lightly_regularized(centre), depth=self.axes["depth"][-1], norm=norm)
        return [deepest, changed(deepest, width=self.axes["width"][-1])]

    def _lightly_regularized(self, settings: NetworkSettings) -> NetworkSettings:
        dropout, decay = self.axes["dropout"][0], self.axes["weight_decay"][0]
        return changed(settings, learning_rate=self._nearest("learning_rate"), dropout=dropout, weight_decay=decay)

    def _nearest(self, axis: str) -> float:
        return min(self.axes[axis], key=lambda value: abs(value - value_of(self.start, axis)))


def _middle(values: Sequence[float]) -> float:
    return values[len(values) // 2]


def edges(winner: NetworkSettings, tried: Sequence[NetworkSettings]) -> tuple[str, ...]:
    """The settings in which the winner has the lowest or highest of several values, so a better may lie beyond."""
    found = []
    for axis, floor in NATURAL_FLOORS.items():
        values, value = {value_of(settings, axis) for settings in tried}, value_of(winner, axis)
        if len(values) > 1 and value in (min(values), max(values)) and value != floor:
            found.append(axis)
    return tuple(found)
