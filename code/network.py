"""The network: a gate on each input, then a multilayer perceptron. Stages 02 to 05 run this file, which is yours.

netgain calls `Network` with `inputs` and `outputs`, and with those of `hidden`, `activation`, `dropout` and `norm` that
its signature names. The defaults below are the starting network, unless config.yaml gives others.
"""

import torch
from torch import nn

ACTIVATIONS = {"relu": nn.ReLU, "gelu": nn.GELU, "tanh": nn.Tanh}


class Network(nn.Module):
    def __init__(
        self,
        inputs: int,  # the columns of the encoded table
        outputs: int,  # one for each class; just one for two classes, or for a number
        hidden: tuple[int, ...] = (64, 64),  # the units of each hidden layer
        activation: str = "relu",
        dropout: float = 0.0,  # the share of the hidden units that each training step switches off
        norm: str = "none",
    ) -> None:
        super().__init__()
        # Each input is multiplied by its own gate, which starts fully open. The loop's L1 penalty pushes every gate
        # towards zero, so only the inputs that lower the loss keep theirs open: the network selects its columns.
        self.input_gate = nn.Parameter(torch.ones(inputs))

        layers: list[nn.Module] = []
        for units in hidden:
            # nn.Linear draws its first weights with variance 1 / (3 × inputs), a sixth of He's. With so few layers the
            # signal does not fade, and small first weights make the network slower to fit noise.
            layers.append(nn.Linear(inputs, units))
            if norm == "batch":  # standardizes each unit over the rows of the batch
                layers.append(nn.BatchNorm1d(units))
            elif norm == "layer":  # standardizes each row over its units
                layers.append(nn.LayerNorm(units))

            layers.append(ACTIVATIONS[activation]())  # without it, all the layers together would be one linear model
            if dropout > 0:
                layers.append(nn.Dropout(dropout))
            inputs = units

        self.hidden = nn.Sequential(*layers)
        self.output = nn.Linear(inputs, outputs)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        """x (rows, inputs) -> (rows, outputs). For classes these are logits: the loss applies sigmoid or softmax."""
        return self.output(self.hidden(x * self.input_gate))
