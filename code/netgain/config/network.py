"""The `features`, `network`, `training` and `search` sections."""

from typing import Literal

from pydantic import Field

from netgain.config.section import Section


class FeaturesConfig(Section):
    transformer: str | None = None
    """`path.py:name` of a function that returns an unfitted scikit-learn transformer."""
    encodings: tuple[Literal["plain", "piecewise", "fine", "minmax"], ...] = ("plain", "piecewise", "fine")
    """The encodings that every model is offered. `plain` is always among them."""
    missing: Literal["flag", "fill"] = "flag"
    """`flag` gives a missing value an input of its own; `fill` only puts the mean or the commonest level in."""


class NetworkConfig(Section):
    activation: Literal["relu", "gelu", "tanh"] = "relu"
    """The hidden layers' activation."""
    loss: Literal["mse", "mae", "huber"] | None = None
    """A regression's loss; chosen from the metric and the target's outliers if absent."""
    log_target: bool | None = None
    """Whether to train on log1p of the target. If absent: when it is skewed, unless the metric is RMSE or R²."""
    class_weights: Literal["auto", "balanced", "none"] = "auto"
    """`balanced` gives every class the same total weight in the loss. Scores stay probabilities."""


class TrainingConfig(Section):
    optimizer: Literal["sgd", "adam", "adamw"] = "adamw"
    """`sgd` has momentum 0.9."""


class SearchConfig(Section):
    configurations: int = Field(16, ge=1)
    """How many configurations the search trains."""
