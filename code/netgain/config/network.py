"""The `features`, `network`, `training` and `search` sections."""

from typing import Annotated, Literal

from pydantic import Field

from netgain.config.section import Section

EncodingName = Literal["plain", "piecewise", "fine", "minmax"]
Norm = Literal["none", "batch", "layer"]
Width = Annotated[int, Field(ge=1, le=4096)]
Rate = Annotated[float, Field(gt=0, le=1e6)]
Decay = Annotated[float, Field(ge=0, le=1e6)]
Dropout = Annotated[float, Field(ge=0, lt=1)]


class FeaturesConfig(Section):
    transformer: str | None = None
    """`path.py:name` of a function that returns an unfitted scikit-learn transformer."""
    encodings: tuple[EncodingName, ...] = ("plain", "piecewise", "fine")
    """The encodings that every model is offered. `plain` is always among them."""
    missing: Literal["flag", "fill"] = "flag"
    """`flag` gives a missing value an input of its own; `fill` only puts the mean or the commonest level in."""


class NetworkConfig(Section):
    encoding: EncodingName | None = None
    """The starting network's encoding; `piecewise` if absent and on offer, else `plain`."""
    hidden: tuple[Width, ...] = Field(default=(64, 64), min_length=1, max_length=16)
    """The widths of the starting network's hidden layers."""
    activation: Literal["relu", "gelu", "tanh"] = "relu"
    """The hidden layers' activation."""
    dropout: Dropout = 0
    """The share of the starting network's hidden units that each step leaves out."""
    norm: Norm = "none"
    """BatchNorm or LayerNorm in the starting network's hidden layers."""
    loss: Literal["mse", "mae", "huber"] | None = None
    """A regression's loss; chosen from the metric and the target's outliers if absent."""
    log_target: bool | None = None
    """Whether to train on log1p of the target. If absent: when it is skewed, unless the metric is RMSE or R²."""
    class_weights: Literal["auto", "balanced", "none"] = "auto"
    """In the loss: 1 / rows for `balanced`; its root for `auto`, if a class has twice another's rows."""


class TrainingConfig(Section):
    optimizer: Literal["sgd", "adam", "adamw"] = "adamw"
    """`sgd` has momentum 0.9."""
    learning_rate: Rate | None = None
    """The starting network's peak learning rate. If absent: 0.01, or 0.1 for `sgd`."""
    weight_decay: Decay = 0
    """The starting network's weight decay."""
    schedule: Literal["one_cycle", "constant"] = "one_cycle"
    """`one_cycle` warms the learning rate up, then lowers it to zero by the last epoch."""
    averaging: float | None = Field(default=None, ge=0)
    """The epochs that a running average of the weights spans; 0 for none, and a twentieth of them all if absent."""
    batch_size: int | None = Field(default=None, ge=2)
    """Rows in a step, at most; it grows with the table if absent."""
    epochs: int | None = Field(default=None, ge=1)
    """The most epochs in stage 03, for the finalists and in the end; a smaller table gets more if absent."""
    patience: int | None = Field(default=None, ge=1)
    """Training stops after this many epochs without a lower validation loss; a quarter of the epochs if absent."""


class SearchConfig(Section):
    configurations: int = Field(default=16, ge=1, le=10_000)
    """How many configurations the search trains, if the lists below allow that many."""
    epochs: int | None = Field(default=None, ge=1)
    """The most epochs of a regularizer's or configuration's run; 40% of `training.epochs` if absent."""
    learning_rates: tuple[Rate, ...] | None = Field(default=None, min_length=1)
    """If absent: the starting network's, half of it and twice it."""
    widths: tuple[Width, ...] | None = Field(default=None, min_length=1)
    """Of the hidden layers. If absent: that of the starting network's first layer, half of it and twice it."""
    depths: tuple[Annotated[int, Field(ge=1, le=16)], ...] | None = Field(default=None, min_length=1)
    """Numbers of hidden layers. If absent: 1, 2, 3 and the starting network's."""
    norms: tuple[Norm, ...] | None = Field(default=None, min_length=1)
    """If absent: the starting network's, the better normalization if it beat none, and `layer` for the deepest."""
    dropouts: tuple[Dropout, ...] | None = Field(default=None, min_length=1)
    """If absent: 0, 0.05, 0.2 and the starting network's."""
    weight_decays: tuple[Decay, ...] | None = Field(default=None, min_length=1)
    """If absent: 0.1, 0.3 and 1 for `adamw`, or else 0.00001, 0.0001 and 0.001, which are an L2 penalty; and the
    starting network's, unless that is 0."""
    finalists: int = Field(default=3, ge=1)
    """How many of the best configurations are trained again before one is chosen."""
    seeds: int = Field(default=2, ge=1)
    """How many new seeds each finalist is trained with."""
    members: int | None = Field(default=None, ge=1, le=64)
    """The chosen network averages this many networks of the winner's shape; a cheaper one gets more if absent."""
    rows: int = Field(default=50_000, ge=100)
    """The search uses a sample of this many training rows of a larger table. The final networks use them all."""
