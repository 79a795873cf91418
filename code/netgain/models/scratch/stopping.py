"""When a network's training stops: one rule for backpropagation and the population methods.

A step is an epoch or a generation. Step 0 is the random start.
"""

import math

import numpy as np
from pydantic import Field

from netgain.config.section import Section
from netgain.models.scratch.history import Reason, Unit

STOPPING_SHARE = 0.15  # of the training rows, set aside for early stopping if no validation rows are given
FEWEST_STEPS = 200  # before a plateau may stop the training


class StoppingOptions(Section):
    tolerance: float = Field(0.01, gt=0, lt=1)
    """On a plateau, the second half of the training gained less than this share of a constant prediction's loss."""
    until_plateau: bool = True
    """Whether a plateau of the training loss stops the training before its cap."""
    patience: int | None = Field(None, ge=1)
    """Stop instead after this many epochs or generations with no lower validation loss, and keep the best of them."""


class StoppingRule:
    """Watches the training loss, or with `patience` the validation loss."""

    def __init__(self, options: StoppingOptions, unit: Unit, constant_loss: float) -> None:
        self.options = options
        # A population's best member can go unbeaten for many generations by chance.
        self.fewest_to_judge = FEWEST_STEPS if unit == "evaluations" else 0
        self.constant_loss = constant_loss  # of predicting the class shares, or the mean
        self.least_gain = options.tolerance * constant_loss
        self.lowest_losses: list[float] = []  # up to each step
        self.kept = 0  # the step whose parameters to keep
        self.reason: Reason | None = None  # to stop

    def add(self, loss: float) -> None:
        step, patience = len(self.lowest_losses), self.options.patience
        # Step 1 always replaces the random start, which would pass for a trained network.
        is_lowest = step <= 1 or loss < self.lowest_losses[-1]
        self.lowest_losses.append(loss if is_lowest else self.lowest_losses[-1])
        if is_lowest or not patience:
            self.kept = step

        if step > 0 and not math.isfinite(loss):
            self.reason = "diverged"
        elif patience:
            self.reason = "early_stopping" if step - self.kept == patience else None
        elif self.options.until_plateau and step >= FEWEST_STEPS and self.on_plateau:
            self.reason = "plateau"

    @property
    def on_plateau(self) -> bool:
        """Whether the first half of the training beat a constant prediction, and the second half gained very little.

        Halves suit epochs and generations alike, and give a method that improves slowly time in proportion. Sigmoid
        layers often rest at a constant prediction before they learn, which is why that is no plateau.
        """
        steps = len(self.lowest_losses) - 1
        halfway, latest = self.lowest_losses[steps // 2], self.lowest_losses[-1]
        has_learnt = self.constant_loss - halfway > self.least_gain
        return steps >= self.fewest_to_judge and has_learnt and halfway - latest <= self.least_gain

    @property
    def still_improving(self) -> bool:
        return self.reason is None and not self.on_plateau


def stopping_split(n_rows: int, rng: np.random.Generator) -> list[np.ndarray]:
    """The rows to learn from, and those that decide when to stop."""
    return np.split(rng.permutation(n_rows), [-max(1, round(STOPPING_SHARE * n_rows))])
