"""The `baselines` section."""

import re
from typing import Literal, get_args

from pydantic import field_validator

from netgain.config.section import Section

# Spelled out so that a config is checked without importing any model; a test holds it against `FAMILIES`.
ExtraBaseline = Literal[
    "forest",
    "sklearn_mlp",
    "naive_bayes",
    "knn",
    "edited_knn",
    "kmeans",
    "backprop",
    "genetic",
    "differential_evolution",
    "particle_swarm",
]
TAKEN_NAMES = ("dummy", "linear", "boosting", "plain_linear", "network", "ensemble", "ship", "row", "actual")


class BaselinesConfig(Section):
    extra: tuple[ExtraBaseline, ...] = ()
    """Baselines beside the trivial, linear and boosting ones, which always run."""
    custom: dict[str, str] = {}
    """Your own baselines, as `label: path.py:name` of a function that returns an unfitted estimator."""

    @field_validator("custom")
    @classmethod
    def _free_labels(cls, custom: dict[str, str]) -> dict[str, str]:
        for label in custom:
            if label in (*TAKEN_NAMES, *get_args(ExtraBaseline)) or re.search(r"_\d+$", label):
                raise ValueError(f"cannot use the label {label}, which the results need for something else")
            if not re.fullmatch(r"\w[\w .+-]{0,39}", label):
                raise ValueError("must have labels of at most 40 letters, digits, spaces and the signs . + - _")
        return custom
