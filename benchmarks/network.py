"""How long does one network take? Imports are paid for before the clock starts, by every side."""

from functools import partial

from benchmarks import same_network as same
from benchmarks.options import Options
from benchmarks.timing import at_best_threads, median_seconds, show_speeds
from netgain.console import say
from netgain.models.loop import train_stack
from netgain.models.objective import Head

HIDDEN, EPOCHS = (128, 64), 10
PEERS = {same.LOOP: same.with_data_loader, same.SKORCH: same.with_skorch, same.SKLEARN: same.with_sklearn}
TARGETS = {same.LOOP: 2, same.SKORCH: 2, same.SKLEARN: 1}


def main(options: Options) -> None:
    task, data = same.adult()
    settings, head = same.configuration(HIDDEN, 0.001, EPOCHS), Head.fit(task, same.OBJECTIVE, data.y_train)
    for train in PEERS.values():
        train(same.configuration(HIDDEN, 0.001, epochs=1), data)

    ours = median_seconds(partial(train_stack, [(settings, 0)], data, head, "cpu"), options.repeats)
    peers = {name: at_best_threads(partial(train, settings, data), options.repeats) for name, train in PEERS.items()}
    say(f"  {data.x_train.shape[1]}-128-64-1 on {len(data.y_train):,} rows, Adam, batch 256, {EPOCHS} epochs")
    show_speeds((ours, "1 thread"), peers, TARGETS)
