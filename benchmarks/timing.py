"""Wall-clock time and peak memory. Run the benchmarks on a machine that is otherwise idle."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return statistics.median(seconds(work) for _ in range(repeats))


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


def netgain_command(*arguments: object, config: Path | None = None, status: int = 0) -> Cost:
    """Run a command as a user would, start-up included. Needs Linux or macOS."""
    command = [sys.executable, "-m", "netgain", *map(str, arguments), *(["--config", str(config)] if config else [])]
    measuring = [sys.executable, "-c", MEASURE, *command]
    ran = subprocess.run(measuring, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    ending, elapsed, peak = map(float, ran.stdout.split())
    if ending != status:
        raise RuntimeError(f"{' '.join(command)} ended with status {ending:g}:\n{ran.stderr}")
    return Cost(elapsed, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024))
