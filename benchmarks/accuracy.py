"""Is the default network as good as early-stopped LightGBM, and better than scikit-learn's MLP, on nine tables?

The network's loss follows the metric, so for MAE there is also a LightGBM that minimizes absolute errors.
"""

from collections.abc import Sequence
from statistics import fmean

from benchmarks.options import Options
from benchmarks.peers import Contest
from benchmarks.tables import TABLES, find, new_study, run_quietly
from benchmarks.timing import verdict
from netgain.console import say, say_table
from netgain.phrases import counted
from netgain.task import METRICS

PEERS = ("LightGBM", "LightGBM, matched loss", "scikit-learn's MLP")
FEWEST_WINS, WORST_LEAD = 7, -0.02  # against either LightGBM


def main(options: Options) -> None:
    import lightgbm  # noqa: F401  (if it is missing, say so before the first study is run)

    rows, leads = [], []
    for table in options.tables:
        if find(table) is None:
            say(f"  Skipped {table}: put {TABLES[table]['path']} in the folder that NETGAIN_DATA names.")
            continue
        metrics, by_seed = zip(*(contest(table, seed, options.draft) for seed in options.seeds), strict=True)
        metric, (ours, *peers) = METRICS[metrics[0]], map(fmean, zip(*by_seed, strict=True))
        leads.append([metric.sign * (ours - peer) / peer for peer in peers])
        cells = [f"{peer:.5g} ({lead:+.2%})" for peer, lead in zip(peers, leads[-1], strict=True)]
        rows.append([table, metric.label, f"{ours:.5g}", *cells])
    if not rows:
        return
    scored = "validation" if options.draft else "test"
    say(f"\n  Means of {counted(len(options.seeds), 'split seed')} on {scored} rows, with netgain's lead")
    say_table(["table", "metric", "netgain", *PEERS], rows)
    for peer, column in zip(PEERS, zip(*leads, strict=True), strict=True):
        say(f"  {peer}: {standing(peer, column)}")


def standing(peer: str, leads: Sequence[float]) -> str:
    """How netgain stands against a peer, and against the target if every table was run."""
    if "LightGBM" in peer:
        wins = sum(lead >= 0 for lead in leads)
        relation, target = "at least as good", f"{FEWEST_WINS}, and never below {WORST_LEAD:.0%}"
        met = wins >= FEWEST_WINS and min(leads) >= WORST_LEAD
    else:
        wins = sum(lead > 0 for lead in leads)
        relation, target, met = "better", "all", wins == len(TABLES)
    judged = verdict(met) if len(leads) == len(TABLES) else f"needs all {len(TABLES)} tables"
    return f"netgain is {relation} on {wins} of {len(leads)}, at worst {min(leads):+.2%}. Target {target}: {judged}"


def contest(table: str, seed: int, draft: bool) -> tuple[str, list[float]]:
    """The metric, with netgain's score and then those of `PEERS`."""
    with new_study(table, seed) as config:
        rows = Contest.of(run_quietly(config, "05", draft=draft))
        lightgbm = rows.lightgbm()
        scores = [
            rows.netgain(),
            lightgbm,
            lightgbm if rows.task.is_classification else rows.lightgbm("l1"),
            rows.sklearn_mlp(),
        ]
    named = zip(("netgain", *PEERS), scores, strict=True)
    say(f"  {table}, seed {seed}: " + "; ".join(f"{name} {value:.5g}" for name, value in named))
    return rows.metric, scores
