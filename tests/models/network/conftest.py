"""A few rows, and a trainer whose module, loss and loop are given as text."""

import textwrap

import numpy as np
import pytest

from netgain.base.task import Task
from netgain.config.study import SCRIPTS
from netgain.data.features import Encoded
from netgain.data.team.code_copy import CodeCopy
from netgain.models.network.recipe import NetworkCode
from netgain.models.network.trainer import NetworkTrainer
from netgain.results.network import NetworkSettings, Objective

CLASSES = {"binary": ("no", "yes"), "multiclass": ("a", "b", "c"), "regression": ()}
LOSSES = {"binary": "bce", "multiclass": "cross_entropy", "regression": "mse"}
IMPORTS = "import torch; from torch import nn; import torch.nn.functional as F\n"  # line 1 of each file


@pytest.fixture
def settings():
    return NetworkSettings(
        **{"encoding": "plain", "hidden": (8, 8), "activation": "relu", "norm": "none", "dropout": 0},
        **{"optimizer": "adamw", "learning_rate": 0.01, "weight_decay": 0.1, "schedule": "one_cycle"},
        **{"batch_size": 16, "epochs": 3, "patience": 3},
    )


@pytest.fixture
def folds_of():
    def make(kind="binary", count=1, rows=48):
        folds = []
        for fold in range(count):
            x = np.random.default_rng(fold).normal(size=(rows + 24, 5)).astype(np.float32)
            x[:, 4] = x[:, 4] > 0
            signal = x[:, 0] + x[:, 1]
            y = {"binary": (signal > 0) * 1, "multiclass": np.digitize(signal, [-0.5, 0.5]), "regression": signal}[kind]
            folds.append(Encoded(x[:rows], y[:rows], x[rows:], y[rows:]))
        return folds

    return make


@pytest.fixture
def trainer_of(tmp_path):
    def make(kind="binary", *, network=None, loss=None, edits=(), class_weights=None, **siblings):
        """`edits` are pairs of old and new text in the starter's train.py."""
        loop = (SCRIPTS / "train.py").read_text()
        for old, new in edits:
            assert old in loop
            loop = loop.replace(old, new)
        files = {"network": (SCRIPTS / "network.py").read_text(), "train": loop}
        own = {"network": network, "loss": loss, **siblings}
        files |= {name: IMPORTS + textwrap.dedent(text).lstrip("\n") for name, text in own.items() if text}
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_text(text)
        references = ("network.py:Network", "loss.py:Loss" if loss else "train.py:make_loss", "train.py:train")
        code = NetworkCode(*(CodeCopy.of(tmp_path, each.partition(":")[0], each) for each in references))
        objective = Objective(loss="own" if loss else LOSSES[kind], loss_reason="task", class_weights=class_weights)
        task = Task(kind=kind, target="y", classes=CLASSES[kind])
        return NetworkTrainer(task, objective, code, loop_is_starter=not edits)

    return make


@pytest.fixture
def module_of():
    def text(init, forward, arguments=""):
        """`__init__` is line 3, `init` line 5, `def forward` line 6 and `forward` line 7."""
        return (
            f"class Network(nn.Module):\n    def __init__(self, inputs, outputs, {arguments}):\n"
            f"        super().__init__()\n        {init}\n    def forward(self, x):\n        {forward}\n"
        )

    return text
