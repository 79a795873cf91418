"""A logistic regression, plus a small network that corrects it.

Speed, age and the belt each multiply the odds of dying, so their effects should mostly add up in the logit. The hidden
layers are left only what does not add up, such as a belt that helps less at the highest speeds.
"""

import torch
from torch import nn


class Network(nn.Module):
    def __init__(
        self, inputs: int, outputs: int, hidden: tuple[int, ...] = (16,), dropout: float = 0.1, norm: str = "none"
    ) -> None:
        super().__init__()
        self.linear = nn.Linear(inputs, outputs)

        layers: list[nn.Module] = []
        for units in hidden:
            layers.append(nn.Linear(inputs, units))
            if norm != "none":
                layers.append(nn.BatchNorm1d(units) if norm == "batch" else nn.LayerNorm(units))
            layers.append(nn.SiLU())  # smooth, as risk should be in speed and age
            if dropout > 0:
                layers.append(nn.Dropout(dropout))
            inputs = units
        self.correction = nn.Sequential(*layers, nn.Linear(inputs, outputs))

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """x (rows, inputs) -> (rows, 1), the logit of dying."""
        return self.linear(x) + self.correction(x)
