"""The `baselines` section."""

from typing import Literal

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


class BaselinesConfig(Section):
    extra: tuple[ExtraBaseline, ...] = ()
    """Baselines beside the trivial, linear and boosting ones, which always run."""
