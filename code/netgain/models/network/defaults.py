"""The settings that the config leaves open. They follow from the table's size; docs/network.md says why."""

import math
from collections.abc import Mapping
from typing import Any

from netgain.base.errors import UserError
from netgain.config.schema import Config
from netgain.data.features import PLAIN
from netgain.results.network import MODULE_OPTIONS, Architecture, NetworkSettings

ROW_PASSES = 300_000  # rows × epochs of one network on a large table
ADDED_ROWS = 6_000  # a small table overfits long before that many passes; this holds it to 50 epochs at most
FEWEST_EPOCHS = 8
WIDE_INPUTS = 400  # a wider table gets fewer passes, in proportion
CROWDED = 10  # with fewer rows an input than this, many inputs fit the training rows by chance


def starting_settings(
    config: Config, rows: int, encodings: Mapping[str, int], options: Mapping[str, Any], usual_encoding: str = PLAIN
) -> NetworkSettings:
    """`encodings` gives the width of each, and `options` the defaults in the signature of the team's module."""
    training = config.training
    encoding: str = config.network.encoding or usual_encoding
    if encoding not in encodings:
        raise UserError(
            f"network.encoding must be one that this table has ({', '.join(encodings)}), but is {encoding}. "
            "Change or remove it."
        )
    passes = ROW_PASSES * min(1, WIDE_INPUTS / encodings[encoding])
    epochs = training.epochs or max(FEWEST_EPOCHS, round(passes / (rows + ADDED_ROWS)))
    usual_penalty = 0.004 if rows < CROWDED * encodings[PLAIN] else 0.001
    return NetworkSettings(
        encoding=encoding,
        **{name: _module_option(name, config, options) for name in MODULE_OPTIONS},
        optimizer=training.optimizer,
        learning_rate=training.learning_rate or (0.1 if training.optimizer == "sgd" else 0.01),
        weight_decay=training.weight_decay,
        gate_penalty=usual_penalty if training.gate_penalty is None else training.gate_penalty,
        schedule=training.schedule,
        batch_size=training.batch_size or batch_size(rows),
        averaging=training.averaging,
        **length(epochs, config),
    )


def searchable(options: Mapping[str, Any], network: Architecture) -> tuple[str, ...]:
    """The settings of the module that the search may vary. A `hidden` that is one number has no depth."""
    names = {"hidden": ("width",) if isinstance(options.get("hidden"), int) else ("width", "depth"), "activation": ()}
    found = [name for option in options for name in names.get(option, (option,))]
    return (*found, "gate_penalty") if "Gate" in network.kinds else tuple(found)


def batch_size(rows: int) -> int:
    """A power of two near twice the root of the rows: a small table needs updates, and a large one speed."""
    return min(512, max(32, 2 ** round(math.log2(2 * rows**0.5))))


def shortened(settings: NetworkSettings, config: Config) -> NetworkSettings:
    return settings.changed(**length(config.search.epochs or settings.epochs, config))


def length(epochs: int, config: Config) -> dict[str, Any]:
    return {"epochs": epochs, "patience": config.training.patience or max(5, epochs // 4)}


def _module_option(name: str, config: Config, options: Mapping[str, Any]) -> Any:
    is_written = name in config.network.model_fields_set
    if name not in options:
        if is_written:
            raise UserError(
                f"network.{name} would have no effect, as the network's signature has no `{name}` that netgain can "
                "set. Remove the key, or add the argument."
            )
        return MODULE_OPTIONS[name]
    value = getattr(config.network, name) if is_written or options[name] is None else options[name]
    return (value,) if name == "hidden" and isinstance(value, int) else value
