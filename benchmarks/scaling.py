"""What do ten times the rows cost in time and memory? Each size runs once."""

import numpy as np
import pandas as pd

from benchmarks.options import Options
from benchmarks.tables import find, new_study
from benchmarks.timing import netgain_command
from netgain.base.console import say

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
        with new_study("adult", rows=table) as config:
            costs.append(netgain_command("run", config=config))
        say(f"  {len(table):,} rows: {costs[-1].seconds:.1f} s, {costs[-1].gigabytes:.2f} GB")
    small, large = costs
    time, memory = large.seconds / small.seconds, large.gigabytes / small.gigabytes
    say(f"  That is {time:.1f} times the time, and {memory:.1f} times the memory.")
