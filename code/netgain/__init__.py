"""Does a neural network beat simpler models on this table, and how far can its number be trusted?

study = netgain.start(table, target="price", folder="listings")
study.draft()
study.run(yes=True)
study.save("listings.netgain")
predictions = netgain.load("listings.netgain").predict(new_rows)
"""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from netgain.base.errors import UserError
from netgain.base.failures import as_user_errors
from netgain.base.files import as_path

if TYPE_CHECKING:
    import pandas as pd

    from netgain.commands.python_study import PythonStudy
    from netgain.serving.predictor import Predictor

__all__ = ["UserError", "load", "start"]  # not `open`, which `import *` would put in place of Python's own


def start(
    table: "pd.DataFrame | str | Path",
    target: str,
    folder: str | Path = ".",
    settings: Mapping[str, Any] | None = None,
) -> "PythonStudy":
    """Start a study, as `netgain init` does. `settings` are config keys, as in `{"goal.margin": "2%"}`.

    A cell may be run again: a study of the same table, target and settings is opened as it is.
    """
    from netgain.commands.python_start import start_study

    with as_user_errors():
        return open(start_study(table, target, as_path(folder), settings or {}))


def open(folder: str | Path = ".") -> "PythonStudy":
    """Open a study, given its folder or its config.yaml."""
    from netgain.commands.python_study import PythonStudy
    from netgain.config.loading import config_file, load_study

    with as_user_errors():
        load_study(as_path(folder))  # so that a mistake shows at once
        return PythonStudy(config_file(as_path(folder)).absolute())


def load(path: str | Path = ".") -> "Predictor":
    """Open trained models: a file that `netgain save` wrote, or a study's folder or config.yaml."""
    from netgain.serving.portable import open_any

    with as_user_errors():
        predictor = open_any(as_path(path))
    for doubt in predictor.doubts:
        warnings.warn(doubt, stacklevel=2)
    return predictor
