"""The settings that the config leaves open. They follow from the table's size; docs/network.md says why."""

import math
import statistics
from collections.abc import Mapping, Sequence
from typing import Any

from netgain.config.schema import Config
from netgain.data.features import PLAIN
from netgain.errors import UserError
from netgain.models.trained import TrainedNetwork
from netgain.results.network import NetworkSettings

ROW_PASSES = 600_000  # rows × epochs of one network on a large table
ADDED_ROWS = 6_000  # a small table overfits long before that many passes; this holds it to 100 epochs at most
FEWEST_EPOCHS = 10
WIDE_INPUTS = 400  # a wider table gets fewer passes, in proportion
MOST_MEMBERS = 8
# A row's pass costs about as much as its network's parameters, plus this many for the work around the products.
OVERHEAD_PARAMETERS = 8_000
FINAL_WORK = 3e10  # row passes × that cost, for all the members of one final network


def starting_settings(config: Config, rows: int, encodings: Mapping[str, int]) -> NetworkSettings:
    """`encodings` gives the width of each."""
    network, training = config.network, config.training
    encoding: str = network.encoding or ("piecewise" if "piecewise" in encodings else PLAIN)
    if encoding not in encodings:
        raise UserError(
            f"network.encoding must be one that this table has ({', '.join(encodings)}), but is {encoding}. "
            "Change or remove it."
        )
    passes = ROW_PASSES * min(1, WIDE_INPUTS / encodings[encoding])
    epochs = training.epochs or max(FEWEST_EPOCHS, round(passes / (rows + ADDED_ROWS)))
    return NetworkSettings(
        encoding=encoding,
        hidden=network.hidden,
        activation=network.activation,
        norm=network.norm,
        dropout=network.dropout,
        optimizer=training.optimizer,
        learning_rate=training.learning_rate or (0.1 if training.optimizer == "sgd" else 0.01),
        weight_decay=training.weight_decay,
        schedule=training.schedule,
        batch_size=training.batch_size or batch_size(rows),
        **_length(epochs, config),
    )


def batch_size(rows: int) -> int:
    """A power of two near twice the root of the rows: a small table needs updates, and a large one speed."""
    return min(512, max(32, 2 ** round(math.log2(2 * rows**0.5))))


def shortened(settings: NetworkSettings, config: Config) -> NetworkSettings:
    """The same configuration, for one of the search's many short runs."""
    return settings.model_copy(update=_length(config.search.epochs or max(1, round(0.4 * settings.epochs)), config))


def scaled_up(
    networks: Sequence[TrainedNetwork], config: Config, rows: int, *, averaging_pays: bool
) -> NetworkSettings:
    """The final form of the configuration that `networks` share: what a fixed amount of work can add to it.

    The work buys twice the epochs if every seed was at its best at the very end, and then further members.
    """
    settings = networks[0].settings
    epochs = statistics.fmean(network.curves.stop_epoch for network in networks)
    affordable = FINAL_WORK / (rows * epochs * (networks[0].parameters + OVERHEAD_PARAMETERS))
    unfinished = all(network.curves.best_epoch >= 0.9 * settings.epochs for network in networks)
    if unfinished and affordable >= 1 and config.training.epochs is None:
        settings, affordable = settings.model_copy(update=_length(2 * settings.epochs, config)), affordable / 2
    members = min(MOST_MEMBERS, max(1, round(affordable if averaging_pays else affordable / 4)))
    return settings.model_copy(update={"members": config.search.members or members})


def _length(epochs: int, config: Config) -> dict[str, Any]:
    """The settings that follow the number of epochs."""
    patience = config.training.patience or max(4, epochs // 4)
    averaging = epochs / 20 if config.training.averaging is None else config.training.averaging
    return {"epochs": epochs, "patience": patience, "averaging": averaging}
