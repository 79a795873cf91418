"""The `features`, `network`, `training` and `search` sections."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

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
    module: str | None = None
    """`path.py:name` of an `nn.Module` to use in place of `Network` in `code/network.py`."""
    encoding: EncodingName | None = None
    """The starting network's encoding; if absent, `piecewise` where that keeps every column, and else `plain`."""
    hidden: tuple[Width, ...] = Field(default=(64, 64), min_length=1, max_length=16)
    """The widths of the starting network's hidden layers. For this and the next three keys, a default in the module's
    signature comes before the one shown here."""
    activation: Annotated[str, Field(pattern=r"^\w+$")] = "relu"
    """The hidden layers' activation. The starter network knows `relu`, `gelu` and `tanh`."""
    dropout: Dropout = 0
    """The share of the starting network's hidden units that each step leaves out."""
    norm: Norm = "none"
    """BatchNorm or LayerNorm in the starting network's hidden layers."""
    loss: str | None = None
    """`path.py:name` of a function that returns a loss module; or, for regression, `mse`, `mae` or `huber`. If absent:
    cross-entropy for classes, and for a number the loss that suits the metric."""
    log_target: bool | None = None
    """Whether to train on log1p of the target. If absent: when it is skewed, unless the metric is RMSE or R²."""
    class_weights: Literal["auto", "balanced", "none"] = "auto"
    """In the loss: 1 / rows for `balanced`; its root for `auto`, if a class has twice another's rows."""

    @field_validator("loss")
    @classmethod
    def _known_loss(cls, loss: str | None) -> str | None:
        if loss not in (None, "mse", "mae", "huber") and ":" not in str(loss):
            raise ValueError("must be mse, mae, huber, or path.py:name")
        return loss

    @property
    def own_loss(self) -> str | None:
        return self.loss if self.loss and ":" in self.loss else None


class TrainingConfig(Section):
    optimizer: Literal["sgd", "adam", "adamw"] = "adamw"
    """`sgd` has momentum 0.9."""
    learning_rate: Rate | None = None
    """The starting network's peak learning rate. If absent: 0.01, or 0.1 for `sgd`."""
    weight_decay: Decay = 0
    """The starting network's weight decay."""
    gate_penalty: Decay | None = None
    """The strength of the L1 penalty on the starting network's `input_gate`. If absent: 0.001, or 0.004 where there are
    under ten training rows a plain input."""
    schedule: Literal["one_cycle", "constant"] = "one_cycle"
    """`one_cycle` warms the learning rate up, then lowers it to zero by the last epoch."""
    averaging: float = Field(default=0, ge=0)
    """If above 1, what is scored and kept is a running average of the weights over about this many epochs."""
    batch_size: int | None = Field(default=None, ge=2)
    """Rows in a step, at most; it grows with the table if absent."""
    epochs: int | None = Field(default=None, ge=1)
    """The most epochs in stage 03, for the finalists and in the end. If absent, a smaller table gets more, and stage 04
    may double them."""
    patience: int | None = Field(default=None, ge=1)
    """Training stops after this many epochs without a lower validation loss; a quarter of the epochs if absent."""


class SearchConfig(Section):
    configurations: int = Field(default=16, ge=1, le=10_000)
    """How many configurations the search trains, if the lists below allow that many."""
    epochs: int | None = Field(default=None, ge=1)
    """The most epochs of a regularizer's or configuration's run; the starting network's if absent."""
    learning_rates: tuple[Rate, ...] | None = Field(default=None, min_length=1)
    """If absent: the starting network's, halved or doubled up to four times."""
    widths: tuple[Width, ...] | None = Field(default=None, min_length=1)
    """Of the hidden layers. If absent: that of the starting network's first layer, halved or doubled up to twice."""
    depths: tuple[Annotated[int, Field(ge=1, le=16)], ...] | None = Field(default=None, min_length=1)
    """Numbers of hidden layers. If absent: 1 to 4, and the starting network's."""
    norms: tuple[Norm, ...] | None = Field(default=None, min_length=1)
    """If absent: all three."""
    dropouts: tuple[Dropout, ...] | None = Field(default=None, min_length=1)
    """If absent: 0, 0.1, 0.25, 0.5 and the starting network's."""
    weight_decays: tuple[Decay, ...] | None = Field(default=None, min_length=1)
    """If absent: the starting network's, with 0, 0.3, 1 and 3 for `adamw`, or else with 0, 0.0001, 0.001 and 0.01,
    which are an L2 penalty."""
    gate_penalties: tuple[Decay, ...] | None = Field(default=None, min_length=1)
    """If absent: 0, 0.00025, 0.001, 0.004, 0.016 and the starting network's."""
    finalists: int = Field(default=3, ge=1)
    """How many of the best configurations are trained again before one is chosen."""
    seeds: int = Field(default=2, ge=1)
    """How many seeds each regularizer and each finalist is trained with."""
    members: int = Field(default=1, ge=1, le=64)
    """In each fold of each final seed, train this many networks and average their outputs."""
    rows: int = Field(default=50_000, ge=100)
    """The search uses a sample of this many training rows of a larger table. The final networks use them all."""
