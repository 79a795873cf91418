"""The settings that the config leaves open. They follow from the table's size; docs/network.md says why."""

import math
from collections.abc import Sequence

from netgain.config.schema import Config
from netgain.errors import UserError
from netgain.models.architecture import count_parameters
from netgain.results.network import NetworkSettings

ROW_PASSES = 500_000  # rows × epochs of one network, within the next two limits
FEWEST_EPOCHS, MOST_EPOCHS = 10, 100
MOST_MEMBERS = 8
# A row's pass costs about as much as its network's parameters, plus this many for the work around the products.
OVERHEAD_PARAMETERS = 8_000
FINAL_WORK = 3e10  # row passes × that cost, for all the members of one final network


def starting_settings(config: Config, rows: int, encodings: Sequence[str]) -> NetworkSettings:
    network, training = config.network, config.training
    encoding = network.encoding or ("piecewise" if "piecewise" in encodings else encodings[0])
    if encoding not in encodings:
        raise UserError(
            f"network.encoding must be one that this table has ({', '.join(encodings)}), but is {encoding}. "
            "Change or remove it."
        )
    epochs = training.epochs or min(MOST_EPOCHS, max(FEWEST_EPOCHS, round(ROW_PASSES / rows)))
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
        epochs=epochs,
        patience=training.patience or max(4, epochs // 4),
        averaging=epochs / 20 if training.averaging is None else training.averaging,
    )


def batch_size(rows: int) -> int:
    """A power of two near twice the root of the rows: a small table needs updates, and a large one speed."""
    return min(512, max(32, 2 ** round(math.log2(2 * rows**0.5))))


def shortened(settings: NetworkSettings, config: Config) -> NetworkSettings:
    """The same configuration, for one of the search's many short runs."""
    epochs = config.search.epochs or max(1, round(0.4 * settings.epochs))
    patience = config.training.patience or max(4, epochs // 4)
    averaging = settings.averaging * epochs / settings.epochs
    return settings.model_copy(update={"epochs": epochs, "patience": patience, "averaging": round(averaging, 6)})


def member_count(settings: NetworkSettings, rows: int, inputs: int, outputs: int, epochs: float) -> int:
    """As many networks as a fixed amount of work pays for, if each trains for `epochs`."""
    work = rows * epochs * (count_parameters(settings, inputs, outputs) + OVERHEAD_PARAMETERS)
    return min(MOST_MEMBERS, max(1, round(FINAL_WORK / work)))
