"""On Adult, is the chosen network better than its best peers, and fitted in a twentieth of the neural ones' time?

Every model has one thread. To allow for a peer's best thread count, the target is only met if it would still be met
were the peer's time divided by the number of cores.
"""

import time
from functools import partial
from statistics import fmean, median

import joblib

from benchmarks.options import NEURAL_PEERS, Options
from benchmarks.peers import Contest
from benchmarks.tables import new_study, run_quietly
from benchmarks.timing import seconds, verdict
from netgain.console import say, say_table
from netgain.data.features import load_encoded
from netgain.models.loop import train_stack
from netgain.models.objective import Head
from netgain.models.training import final_seeds
from netgain.results.tuning import TuningResult

SPEED_TARGET = 20


def main(options: Options) -> None:
    import lightgbm  # noqa: F401  (not on the clock)

    outcomes: dict[str, list[tuple[float, float]]] = {}  # for each split seed, ROC-AUC and seconds
    for seed in options.seeds:
        with new_study("adult", seed) as config:
            contest = Contest.of(run_quietly(config, "05", draft=options.draft))
            outcome = {"netgain": (contest.netgain(), fitting_seconds(contest))}
            started = time.perf_counter()
            outcome["LightGBM"] = contest.lightgbm(), time.perf_counter() - started
            for name in options.neural_peers if options.slow else ():
                outcome[name] = contest.slow_peer(name, options.peers_python, threads=1)
        say(f"  seed {seed}: " + "; ".join(f"{name} {auc:.4f} in {s:.1f} s" for name, (auc, s) in outcome.items()))
        for name, pair in outcome.items():
            outcomes.setdefault(name, []).append(pair)

    summary = {name: (fmean(auc for auc, _ in pairs), median(s for _, s in pairs)) for name, pairs in outcomes.items()}
    our_auc, our_seconds = summary.pop("netgain")
    rows = [["netgain", f"{our_auc:.4f}", f"{our_seconds:.1f}", "", ""]]
    for name, (auc, time_taken) in summary.items():
        speed = time_taken / our_seconds
        target = f", {verdict(speed / joblib.cpu_count() >= SPEED_TARGET)}" if name in NEURAL_PEERS else ""
        rows.append(
            [
                name,
                f"{auc:.4f}",
                f"{time_taken:.1f}",
                f"{our_auc - auc:+.4f}, {verdict(our_auc > auc)}",
                f"{speed:.1f}×{target}",
            ]
        )
    scored = "validation" if options.draft else "test"
    say_table(["", f"mean {scored} ROC-AUC", "median seconds to fit", "netgain's lead", "netgain's speed"], rows)
    if not options.slow:
        say(f"  Skipped {' and '.join(NEURAL_PEERS)}, which take many minutes a seed: add --slow.")


def fitting_seconds(contest: Contest) -> float:
    """One seed of the chosen configuration, with all its members, on one thread. The search is not counted."""
    study, decision = contest.study, contest.study.load(TuningResult).decision
    data = load_encoded(study.folder("00"), decision.network.encoding)
    runs = [(decision.network, seed) for seed in final_seeds(study.config.seed, 1)]
    return seconds(partial(train_stack, runs, data, Head.fit(contest.task, decision.objective, data.y_train), "cpu"))
