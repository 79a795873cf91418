"""Wall-clock time and peak memory. Run the benchmarks on a machine that is otherwise idle."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import joblib
from threadpoolctl import threadpool_limits

from netgain.console import say_table


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(seconds(work) for _ in range(repeats))


def at_best_threads(work: Callable[[], object], repeats: int) -> tuple[float, str]:
    """The median time with one thread or with one a core, whichever is lower, and which it was."""
    import torch

    timings = []
    for threads in sorted({1, joblib.cpu_count()}):
        torch.set_num_threads(threads)
        with threadpool_limits(threads):
            timings.append((median_seconds(work, repeats), f"{threads} thread{'s' * (threads > 1)}"))
    return min(timings)


def show_speeds(ours: tuple[float, str], peers: Mapping[str, tuple[float, str]], targets: Mapping[str, float]) -> None:
    rows = [["netgain", ours[1], f"{ours[0]:.2f}", "", ""]]
    for name, (time_taken, using) in peers.items():
        ratio = time_taken / ours[0]
        rows.append(
            [
                name,
                using,
                f"{time_taken:.2f}",
                f"{ratio:.2f}×",
                f"{targets[name]:g}×, {verdict(ratio >= targets[name])}",
            ]
        )
    say_table(["", "using", "seconds", "netgain's speed", "target"], rows)


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float  # the peak resident memory of the largest process


# A child's peak memory starts at its parent's, so a small process in between does the measuring.
MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=sys.stderr).returncode
print(status, time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def netgain_command(*arguments: object, status: int = 0) -> Cost:
    """Run a command as a user would, start-up included. Needs Linux or macOS."""
    command = [sys.executable, "-m", "netgain", *map(str, arguments)]
    measuring = [sys.executable, "-c", MEASURE, *command]
    ran = subprocess.run(measuring, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    ending, elapsed, peak = map(float, ran.stdout.split())
    if ending != status:
        raise RuntimeError(f"{' '.join(command)} ended with status {ending:g}:\n{ran.stderr}")
    return Cost(elapsed, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024))
