"""How long do the commands take on Adult, start-up included?"""

from functools import partial
from statistics import median

import joblib
import pandas as pd

from benchmarks.options import Options
from benchmarks.peers import Contest
from benchmarks.tables import find, new_study, run_quietly
from benchmarks.timing import Cost, netgain_command, verdict
from netgain.config.loading import load_study
from netgain.console import say, say_table

WHOLE = "the whole study"
MLJAR = "mljar-supervised"
LIMITS = {"nothing to do": 1, "--help": 1, "a config mistake": 1, "edited notes": 5, "predict 10,000 rows": 5}
GIGABYTES = 2


def main(options: Options) -> None:
    repeats = [session(options.draft) for _ in range(options.repeats)]
    limits: dict[str, float] = dict(LIMITS)
    if options.slow:
        with new_study("adult") as config:
            contest = Contest.of(run_quietly(config, "00", draft=True))
            mljar = partial(contest.slow_peer, MLJAR, options.peers_python, threads=joblib.cpu_count())
            limits[WHOLE] = median(mljar()[1] for _ in range(options.repeats))

    rows = []
    for name in repeats[0]:
        seconds, peak = median(each[name].seconds for each in repeats), max(each[name].gigabytes for each in repeats)
        target = f"{limits[name]:.3g} s, {verdict(seconds <= limits[name])}" if name in limits else ""
        rows.append([name, f"{seconds:.2f}", target, f"{peak:.2f}, {verdict(peak < GIGABYTES)}"])
    say_table(["", "seconds", "target", f"GB in one process (target {GIGABYTES})"], rows)
    if options.slow:
        ratio = median(each[WHOLE].seconds for each in repeats) / limits[WHOLE]
        say(f"  The whole study takes {ratio:.2f}× as long as {MLJAR}'s Explain run.")
    else:
        say(f"  Skipped {MLJAR}, whose Explain run is the whole study's target: add --slow.")


def session(draft: bool) -> dict[str, Cost]:
    """What a user does with a new study, in order."""
    with new_study("adult") as config:
        run = ("run", "--config", config, *(["--draft"] if draft else []))
        costs = {
            WHOLE: netgain_command(*run),
            "nothing to do": netgain_command(*run),
            "--help": netgain_command("--help"),
            "a config mistake": netgain_command(*run, "--set", "search.configuration=8", status=2),
        }
        with load_study(config).notes_path.open("a", encoding="utf-8") as notes:
            notes.write("\nOne more sentence.\n")
        costs["edited notes"] = netgain_command(*run)
        rows = config.with_name("new.csv")
        pd.read_csv(str(find("adult")), nrows=10_000).to_csv(rows, index=False)
        out = config.with_name("predicted.csv")
        costs["predict 10,000 rows"] = netgain_command("predict", rows, "--out", out, "--config", config)
    return costs
