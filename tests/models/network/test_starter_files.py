"""network.py and train.py by themselves, as a student would call them."""

import ast
import runpy
import sys

import numpy as np
import pytest
import torch
from torch import nn

from netgain.config.study import SCRIPTS

FILES = [SCRIPTS / "network.py", SCRIPTS / "train.py"]
Network, train = runpy.run_path(str(FILES[0]))["Network"], runpy.run_path(str(FILES[1]))["train"]
PLAIN = {"optimizer_name": "sgd", "learning_rate": 0.05, "weight_decay": 0, "schedule": "constant", "averaging": 0}
PLAIN |= {"gate_penalty": 0}


def rows(count):
    x = torch.randn(count, 3, generator=torch.Generator().manual_seed(0))
    return x, x @ torch.tensor([[1.0], [-2.0], [0.5]])


def from_zero():
    model = nn.Linear(3, 1, bias=False)
    nn.init.zeros_(model.weight)
    return model


def test_they_are_short_and_import_only_torch_and_the_standard_library():
    texts = [path.read_text(encoding="utf-8") for path in FILES]
    nodes = [node for text in texts for node in ast.walk(ast.parse(text))]
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.partition(".")[0] for name in names} - sys.stdlib_module_names == {"torch"}
    assert sum(len(text.splitlines()) for text in texts) < 200


@pytest.mark.parametrize("optimizer", ["sgd", "adam", "adamw"])
def test_full_batches_take_the_textbooks_steps(optimizer):
    (x, y), model, rate, decay = rows(20), from_zero(), 0.02, 0.3
    options = PLAIN | {"optimizer_name": optimizer, "learning_rate": rate, "weight_decay": decay}
    losses, _ = train(model, nn.MSELoss(), x, y, x, y, batch_size=20, epochs=5, patience=5, **options)

    x, y, expected = x.numpy(), y.numpy()[:, 0], []
    w, mean, square = np.zeros((3, 3))
    for step in range(1, 6):
        gradient = 2 * x.T @ (x @ w - y) / len(x) + (0 if optimizer == "adamw" else decay * w)
        if optimizer == "sgd":
            mean = 0.9 * mean + gradient
            w = w - rate * mean
        else:
            mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
            w = w * (1 - rate * decay * (optimizer == "adamw"))
            w = w - rate * mean / (1 - 0.9**step) / np.sqrt(square / (1 - 0.999**step))
        expected.append(np.mean((x @ w - y) ** 2))
    np.testing.assert_allclose(model.weight.detach()[0], w, rtol=1e-4)
    np.testing.assert_allclose(losses, expected, rtol=1e-4)


@pytest.mark.parametrize("averaging", [0, 3])
def test_it_stops_after_its_patience_and_restores_the_best_epoch(averaging):
    (x, y), model = rows(20), from_zero()
    options = PLAIN | {"learning_rate": 0.005, "averaging": averaging}
    # The way to y leads past y / 2, so the validation loss falls and then rises.
    _, losses = train(model, nn.MSELoss(), x, y, x, y / 2, batch_size=20, epochs=99, patience=3, **options)
    assert 0 < np.argmin(losses) == len(losses) - 1 - 3
    assert nn.MSELoss()(model(x), y / 2).item() == pytest.approx(min(losses))


def test_every_row_is_used_once_an_epoch_and_batch_norm_never_gets_a_single_one():
    (x, y), model, batches = rows(33), Network(3, 1, hidden=(4,), norm="batch"), []
    model.register_forward_pre_hook(lambda module, given: batches.append(given[0]) if module.training else None)
    train(model, nn.MSELoss(), x, y, x[:1], y[:1], batch_size=16, epochs=1, patience=1, **PLAIN)
    assert all(1 < len(batch) <= 16 for batch in batches)
    assert sorted(torch.cat(batches).tolist()) == sorted(x.tolist())


def test_the_penalty_shuts_the_gates_of_inputs_that_tell_nothing():
    x = torch.randn(600, 30, generator=torch.Generator().manual_seed(0))
    y, gates = x[:, :1] - x[:, 1:2], {}
    for penalty in (0, 0.004):
        torch.manual_seed(0)
        model = Network(30, 1, hidden=(16,))
        options = PLAIN | {"optimizer_name": "adamw", "learning_rate": 0.01, "schedule": "one_cycle"}
        options |= {"gate_penalty": penalty, "batch_size": 50, "epochs": 15, "patience": 15}
        train(model, nn.MSELoss(), x[:500], y[:500], x[500:], y[500:], **options)
        gates[penalty] = model.input_gate.detach().abs()
    assert gates[0.004][2:].max() < 0.1 * gates[0.004][:2].min()
    assert gates[0.004][2:].sum() < 0.5 * gates[0][2:].sum()
