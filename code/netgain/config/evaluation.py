"""The `costs`, `evaluation` and `analysis` sections."""

from pydantic import Field

from netgain.config.section import Section


class CostsConfig(Section):
    false_positive: float = Field(default=1, gt=0)
    """What it costs to call a negative row positive. Only the ratio of the two costs moves the threshold."""
    false_negative: float = Field(default=1, gt=0)
    """What it costs to miss a positive row."""


class EvaluationConfig(Section):
    seeds: int = Field(default=5, ge=2)
    """How many final networks are trained."""
    resamples: int = Field(default=1000, ge=200)
    """Bootstrap resamples of the test rows. A large test set gets fewer, but at least 200."""


class AnalysisConfig(Section):
    repeats: int = Field(default=5, ge=2)
    """How often each column is permuted for its importance."""
