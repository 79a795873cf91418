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
    gigabytes: float  # the peak memory of all its processes together


# A child's peak memory starts at its parent's, so a small process in between does the measuring. Once a second it adds
# up the processes, with each one's share of the pages that they have in common. A short peak of one process counts too.
MEASURE = """
import contextlib, psutil, resource, subprocess, sys, time
started, peak = time.perf_counter(), 0
command = subprocess.Popen(sys.argv[1:], stdout=sys.stderr)
while command.returncode is None:
    with contextlib.suppress(psutil.Error):
        peak = max(peak, sum(child.memory_full_info().pss for child in psutil.Process().children(recursive=True)))
    with contextlib.suppress(subprocess.TimeoutExpired):
        command.wait(1)
largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024
print(command.returncode, time.perf_counter() - started, max(peak, largest))
"""


def netgain_command(*arguments: object, config: Path | None = None, status: int = 0) -> Cost:
    return python_command("-m", "netgain", *arguments, *(["--config", config] if config else []), status=status)


def python_command(*arguments: object, status: int = 0) -> Cost:
    """Run it as a user would, start-up included. Needs Linux."""
    command = [sys.executable, *map(str, arguments)]
    measuring = [sys.executable, "-c", MEASURE, *command]
    ran = subprocess.run(measuring, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    ending, elapsed, peak = map(float, ran.stdout.split())
    if ending != status:
        raise RuntimeError(f"{' '.join(command)} ended with status {ending:g}:\n{ran.stderr}")
    return Cost(elapsed, peak / 1e9)
