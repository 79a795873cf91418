"""The tables, and throwaway studies of them with the default config."""

import contextlib
import io
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from netgain import runner
from netgain.config.loading import load_study
from netgain.study import Study

SHIPPED = Path(__file__).resolve().parent.parent / "data"
# The `data` section of each. A file that is not shipped is looked for in the folder that NETGAIN_DATA names.
TABLES: dict[str, dict[str, Any]] = {
    "adult": {"path": "adult.csv.gz", "target": "income", "drop": ["fnlwgt"]},
    "diamonds": {"path": "diamonds.csv.gz", "target": "price"},
    "abalone": {"path": "abalone.csv", "target": "rings", "task": "regression"},
    "bank": {"path": "bank.csv", "target": "y", "drop": ["duration"]},
    "bike": {"path": "bike.csv", "target": "cnt", "drop": ["casual", "registered"]},
    "california": {"path": "california.csv", "target": "median_house_value"},
    "credit": {"path": "credit default.csv", "target": "default payment next month"},
    "telco": {"path": "telco.csv", "target": "Churn"},
    "wine": {"path": "wine.csv", "target": "quality", "task": "regression"},
}


def find(table: str) -> Path | None:
    paths = (Path(folder, TABLES[table]["path"]) for folder in (SHIPPED, os.environ.get("NETGAIN_DATA")) if folder)
    return next((path.resolve() for path in paths if path.is_file()), None)


@contextlib.contextmanager
def new_study(table: str, seed: int = 42, path: Path | None = None) -> Iterator[Path]:
    """Yield a `config.yaml` in an empty folder. `path` names another file with the table's columns."""
    with TemporaryDirectory() as folder:
        config = Path(folder, "config.yaml")
        config.write_text(yaml.safe_dump({"seed": seed, "data": TABLES[table] | {"path": str(path or find(table))}}))
        yield config


def run_quietly(config: Path, last: str, *, draft: bool = False) -> Study:
    with contextlib.redirect_stdout(io.StringIO()):
        return runner.run(replace(load_study(config), draft=draft), last)
