"""On public tables, how do the network and the boosting baseline stand against default CatBoost and AutoGluon?"""

import sys
from collections.abc import Sequence
from itertools import product
from statistics import fmean, median

from benchmarks.options import Options
from benchmarks.peers import error_of, run_peer
from benchmarks.tables import FILES, TABLES, UNSEEN, find, new_study, run_quietly
from netgain.base.console import say, say_table
from netgain.base.task import METRICS
from netgain.results.evaluation import EvaluationResult
from netgain.results.pipeline import PipelineResult

OURS = ("network", "boosting")
GROUPS = {"tables that chose the defaults": TABLES, "unseen tables": tuple(UNSEEN)}


def main(options: Options) -> None:
    peers = {"CatBoost": sys.executable} | ({"AutoGluon": options.peers_python} if options.slow else {})
    errors: dict[str, dict[str, float]] = {}
    for table in options.tables:
        if table in FILES and find(table) is None:
            say(f"  Skipped {table}: put {FILES[table]['path']} in the folder that NETGAIN_DATA names.")
            continue
        by_seed = [contest(table, seed, peers) for seed in options.seeds]
        errors[table] = {name: fmean(one[name] for one in by_seed) for name in by_seed[0]}
    if not errors:
        return
    names = [*OURS, *peers]
    say_table(["error", *names], [[table, *(f"{own[name]:.4g}" for name in names)] for table, own in errors.items()])
    for group, ours, peer in product(GROUPS, OURS, peers):
        if ratios := [ratio(own[ours], own[peer]) for table, own in errors.items() if table in GROUPS[group]]:
            say(f"  On {group}, {ours} against {peer}: {standing(ratios)}")


def ratio(ours: float, theirs: float) -> float:
    return ours / theirs if theirs else float("inf") if ours else 1


def standing(ratios: Sequence[float]) -> str:
    return (
        f"at least as good on {sum(one <= 1 for one in ratios)} of {len(ratios)}; its error is {median(ratios):.3f} "
        f"times as large at the median, and {max(ratios):.3f} at worst."
    )


def contest(table: str, seed: int, peers: dict[str, str]) -> dict[str, float]:
    """netgain's errors are the means of its seeds' errors, as in the report, and not those of the seeds' average."""
    with new_study(table, seed) as config:
        study = run_quietly(config, "05")
        metric, evaluation = study.load(PipelineResult).criterion.metric, study.load(EvaluationResult)
        errors = {name: error_of(metric, evaluation.models[name].metrics[metric].mean) for name in OURS}
        errors |= {name: run_peer(name, python, study)[0] for name, python in peers.items()}
    line = "; ".join(f"{name} {error:.5g}" for name, error in errors.items())
    if coverage := evaluation.coverage.get("network"):
        line += f"; the network's 90% intervals cover {coverage.share:.1%}"
    say(f"  {table}, seed {seed}, {METRICS[metric].label}: {line}")
    return errors
