"""Does a neural network beat simpler models on this table, and how far can its number be trusted?

import netgain
model = netgain.load("studies/glass")
predictions = model.predict("new.csv")
"""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from netgain.evaluation.predictor import Predictor


def load(study: str | Path = ".") -> "Predictor":
    """Open the trained models of a study, given its folder or its config.yaml."""
    from netgain.config.loading import load_study
    from netgain.evaluation.predictor import open_predictor

    predictor = open_predictor(load_study(Path(study)))
    for doubt in predictor.doubts:
        warnings.warn(doubt, stacklevel=2)
    return predictor
