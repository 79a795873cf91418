"""Run: python -m benchmarks [NAME ...] [--slow]"""

import argparse
import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from benchmarks.options import NEURAL_PEERS, Options
from benchmarks.tables import TABLES
from netgain.console import say
from netgain.errors import UserError

BENCHMARKS = {
    "network": "one network, against the assignment's loop, skorch and scikit-learn's MLP",
    "search": "16 configurations, against the same loop and scikit-learn's MLP",
    "commands": "the whole Adult study, against mljar-supervised; then the quick commands",
    "adult": "ROC-AUC and fitting time on Adult, against LightGBM, RealMLP and TabM",
    "accuracy": "nine tables, against LightGBM and scikit-learn's MLP",
    "scaling": "time and memory on ten times Adult's rows",
    "coverage": "how often the gap's interval holds the true gap",
    "scratch": "the from-scratch models, against plain NumPy loops",
}
WITHOUT_OPTIONS = ("coverage", "scratch")
SLOW_PEERS = {"commands": "supervised", "adult": "pytabkit"}  # the module that each needs with --slow


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        epilog="benchmarks:\n" + "\n".join(f"  {name:10}{about}" for name, about in BENCHMARKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help="all of them if none is named")
    parser.add_argument("--slow", action="store_true", help="also run mljar-supervised, RealMLP and TabM")
    parser.add_argument("--peers-python", default=sys.executable, help="a Python that has the slow peers installed")
    parser.add_argument(
        "--neural-peers", nargs="+", choices=NEURAL_PEERS, default=NEURAL_PEERS, help="for adult --slow"
    )
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES), help="for accuracy")
    parser.add_argument("--seeds", nargs="+", type=int, default=[4, 5, 6], help="split seeds, for adult and accuracy")
    parser.add_argument("--repeats", type=int, default=3, help="timings are the median of this many")
    parser.add_argument("--draft", action="store_true", help="score on validation rows, and leave the test rows shut")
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
            run() if name in WITHOUT_OPTIONS else run(options)
        except ModuleNotFoundError as error:
            if error.name not in ("lightgbm", "skorch"):
                raise
            say(f"  Skipped: it needs {error.name}. Install the peers with: pip install '.[peers]'")
        except UserError as error:
            parser.exit(2, f"{error}\n")


def has_module(python: str, module: str) -> bool:
    check = f"import importlib.util, sys; sys.exit(importlib.util.find_spec({module!r}) is None)"
    return shutil.which(python) is not None and subprocess.run([python, "-c", check], check=False).returncode == 0


if __name__ == "__main__":
    main()
