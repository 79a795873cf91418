"""How long do 16 configurations take? Workers are started and imports paid for before the clock starts."""

from collections.abc import Sequence
from functools import partial

import joblib

from benchmarks import same_network as same
from benchmarks.options import Options
from benchmarks.timing import at_best_threads, median_seconds, show_speeds
from netgain.console import say
from netgain.data.features import PLAIN
from netgain.models.training import train_networks
from netgain.results.network import NetworkSettings
from netgain.workers import Workers

SHAPES = ((128, 64), (64, 64, 64), (64, 64), (64,))
LEARNING_RATES = (0.0003, 0.001, 0.003, 0.01)
EPOCHS = 6
TARGETS = {same.LOOP: 6, same.SKLEARN: 2}


def grid(epochs: int) -> list[NetworkSettings]:
    return [same.configuration(hidden, rate, epochs) for hidden in SHAPES for rate in LEARNING_RATES]


def main(options: Options) -> None:
    (task, data), workers = same.adult(), Workers()

    def stacked(configurations: Sequence[NetworkSettings]) -> None:
        runs = [(settings, 0) for settings in configurations]
        train_networks(runs, {PLAIN: data}, task, same.OBJECTIVE, workers=workers, description="netgain")

    def sklearn(configurations: Sequence[NetworkSettings]) -> None:
        workers.map(same.with_sklearn, [(settings, data) for settings in configurations], "scikit-learn")

    def one_by_one(configurations: Sequence[NetworkSettings]) -> None:
        for settings in configurations:
            same.with_data_loader(settings, data)

    stacked(grid(epochs=1))
    sklearn(grid(epochs=1))
    one_by_one(grid(epochs=1)[:1])

    processes = f"{joblib.cpu_count()} processes"
    ours = median_seconds(partial(stacked, grid(EPOCHS)), options.repeats)
    peers = {
        same.SKLEARN: (median_seconds(partial(sklearn, grid(EPOCHS)), options.repeats), processes),
        same.LOOP: at_best_threads(partial(one_by_one, grid(EPOCHS)), options.repeats),
    }
    say(f"  {len(SHAPES)} shapes × {len(LEARNING_RATES)} learning rates on Adult, batch 256, {EPOCHS} epochs each")
    show_speeds((ours, processes), peers, TARGETS)
