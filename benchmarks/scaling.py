"""Do ten times the rows cost at most ten times the time and the memory? Each size runs once."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks.options import Options
from benchmarks.tables import find, new_study
from benchmarks.timing import netgain_command, verdict
from netgain.console import say, say_table

FACTOR = 10


def main(options: Options) -> None:
    adult = pd.read_csv(str(find("adult")))
    # Copies of Adult's rows, with ages and hours moved a little so that few are exact repeats.
    rng = np.random.default_rng(0)
    larger = adult.sample(frac=FACTOR, replace=True, random_state=rng)
    for column in ("age", "hours_per_week"):
        larger[column] = (larger[column] + rng.integers(-3, 4, len(larger))).clip(lower=1)

    costs = []
    for table in (adult, larger):
        with TemporaryDirectory() as folder:
            table.to_csv(path := Path(folder, "adult.csv"), index=False)
            with new_study("adult", path=path) as config:
                costs.append(netgain_command("run", "--config", config, *(["--draft"] if options.draft else [])))
        say(f"  {len(table):,} rows: {costs[-1].seconds:.1f} s, {costs[-1].gigabytes:.2f} GB in the largest process")
    small, large = costs
    ratios = {"time": large.seconds / small.seconds, "memory": large.gigabytes / small.gigabytes}
    rows = [[name, f"{ratio:.1f}×", f"{FACTOR}×, {verdict(ratio <= FACTOR)}"] for name, ratio in ratios.items()]
    say_table(["", "growth", "target"], rows)
