"""A residual network with PReLU and a focal loss, from the edit to a prediction."""

import numpy as np
import pandas as pd

import netgain
from netgain.base.files import write_text

NETWORK = """
from torch import nn
from blocks import Block

class Network(nn.Module):
    def __init__(self, inputs, outputs, hidden=(8,)):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(inputs, hidden[0]), Block(hidden[0]), nn.Linear(hidden[0], outputs))

    def forward(self, x):
        return self.layers(x)
"""
BLOCKS = """
from torch import nn

class Block(nn.Sequential):
    def __init__(self, width):
        super().__init__(nn.PReLU(), nn.Linear(width, width))

    def forward(self, x):
        return x + super().forward(x)
"""
FOCAL = """
from torch import nn

class Focal(nn.BCEWithLogitsLoss):
    def forward(self, logits, targets):
        entropy = super().forward(logits, targets)
        return ((1 - (-entropy).exp()) ** 2 * entropy).mean()

def make():
    return Focal(reduction="none")
"""


def test_the_report_describes_it_and_the_saved_model_outlives_a_later_edit(study_at, table_of, tmp_path):
    table = table_of(rows=120)
    study = study_at(tmp_path, table, network={"loss": "focal.py:make"}, split={"folds": 2})
    for name, text in {"code/network.py": NETWORK, "code/blocks.py": BLOCKS, "focal.py": FOCAL}.items():
        write_text(tmp_path / name, text)
    study.netgain("run")
    steps = study.report().partition("## 2.")[2].partition("## 5.")[0]
    assert all(words in steps for words in ("| PReLU |", "| Sum |", "`Focal`", "PyTorch's default variance"))
    assert not any(words in steps for words in ("| ReLU |", "He initialization", "binary cross-entropy", "Dropout"))
    assert study.results()["unchanged_starters"] == ["train.py"]

    write_text(tmp_path / "code/blocks.py", BLOCKS.replace("x + super()", "super()"))
    saved = pd.read_csv(tmp_path / "artifacts/05_evaluation/predictions.csv")
    predicted = netgain.load(tmp_path).predict(table.loc[saved.row], "network")
    np.testing.assert_allclose(predicted.probability_yes, saved.filter(like="network_").mean(axis=1), atol=1e-6)
    assert "network.py was edited again" in study.netgain("run", "05", status=2)
