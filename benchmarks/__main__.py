"""Run: python -m benchmarks [NAME ...] [--slow]"""

import argparse
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.options import Options
from benchmarks.tables import SCORED
from netgain.base.console import say
from netgain.base.errors import UserError

BENCHMARKS = {
    "commands": "the commands on Adult and glass; with --slow, the whole study against mljar-supervised",
    "accuracy": "37 tables, against CatBoost; with --slow, also against AutoGluon",
    "scaling": "time and memory on ten times Adult's rows",
    "coverage": "how often the gap's interval holds the true gap",
}
SLOW_PEERS = {"commands": "supervised", "accuracy": "autogluon"}  # the module that each needs with --slow


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        epilog="benchmarks:\n" + "\n".join(f"  {name:10}{about}" for name, about in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of them if none is named")
    parser.add_argument("--slow", action="store_true", help="also run mljar-supervised and AutoGluon")
    parser.add_argument("--peers-python", default=sys.executable, help="a Python that has the slow peers installed")
    parser.add_argument("--tables", nargs="+", choices=SCORED, default=SCORED, help="for accuracy")
    parser.add_argument("--seeds", nargs="+", type=int, default=[7], help="split seeds, for accuracy")
    parser.add_argument("--repeats", type=int, default=3, help="timings are the median of this many")
    arguments = vars(parser.parse_args())
    names = arguments.pop("names") or list(BENCHMARKS)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"NAME must be one of {', '.join(BENCHMARKS)}, but is {unknown[0]}")
    options = Options(**arguments)
    if options.repeats < 1:
        parser.error(f"--repeats must be at least 1, but is {options.repeats}")
    if (folder := os.environ.get("NETGAIN_DATA")) and not Path(folder).is_dir():
        parser.error(f"NETGAIN_DATA must name a folder, but is {folder}")
    for name, module in SLOW_PEERS.items():
        if options.slow and name in names and not has_module(options.peers_python, module):
            parser.error(
                f"{name} --slow needs {module}, but {options.peers_python} does not run or does not have it. "
                "Install the `slow-peers` extra, or name a Python that has it with --peers-python"
            )

    for name in names:
        say(f"\n{name}: {BENCHMARKS[name]}")
        try:
            run = importlib.import_module(f"benchmarks.{name}").main
            run() if name == "coverage" else run(options)
        except UserError as error:
            parser.exit(2, f"{error}\n")


def has_module(python: str, module: str) -> bool:
    check = f"import importlib.util, sys; sys.exit(importlib.util.find_spec({module!r}) is None)"
    return shutil.which(python) is not None and subprocess.run([python, "-c", check], check=False).returncode == 0


if __name__ == "__main__":
    main()
