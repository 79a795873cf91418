import numpy as np
import pytest
import torch

from netgain.base.task import Task
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.feedforward import Network

BINARY = Task(kind="binary", target="y", classes=("no", "yes"))
THREE = Task(kind="multiclass", target="y", classes=("a", "b", "c"))
REGRESSION = Task(kind="regression", target="y")


def sparse_rows(rows=40, classes=3):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, 5)) * (rng.random((rows, 5)) < 0.5)
    x[0] = 0
    return x.astype(np.float32), rng.integers(classes, size=rows)


@pytest.mark.parametrize(
    ("batch_size", "momentum", "rate"), [(1, 0, 0.05), (1, 0, "1/t"), (1, 0.5, 0.02), (16, 0.9, 0.1), (7, 0, "1/t")]
)
def test_training_follows_pytorchs_sgd_step_by_step(batch_size, momentum, rate):
    x, y = sparse_rows()
    activation = "sigmoid" if rate == "1/t" else "relu"
    options = {"batch_size": batch_size, "momentum": momentum, "learning_rate": rate, "activation": activation}
    model = Backprop(THREE, 3, hidden="6-4", epochs=3, **options).fit(x, y)

    design = model.design(5)
    start = Network(design, model.random_parameters(design, 1)[0])
    weights = [torch.tensor(w, requires_grad=True) for w in start.weights]
    biases = [torch.tensor(b[:, 0], requires_grad=True) for b in start.biases]
    buffers, rng = [None] * 6, np.random.default_rng([3, 1])
    for epoch in (1, 2, 3):
        for batch in torch.tensor(rng.permutation(len(x))).split(batch_size):
            net = torch.tensor(x)[batch] @ weights[0] + biases[0]
            for w, b in zip(weights[1:], biases[1:], strict=True):
                net = getattr(torch, activation)(net) @ w + b
            loss = torch.nn.functional.cross_entropy(net, torch.tensor(y)[batch])
            gradients = torch.autograd.grad(loss, weights + biases)
            with torch.no_grad():
                for index, (parameter, gradient) in enumerate(zip(weights + biases, gradients, strict=True)):
                    buffers[index] = gradient if buffers[index] is None else momentum * buffers[index] + gradient
                    parameter -= (1 / epoch if rate == "1/t" else rate) * buffers[index]
    for found, expected in zip(model.network.weights + model.network.biases, weights + biases, strict=True):
        np.testing.assert_allclose(found.ravel(), expected.detach().ravel(), atol=2e-4)


def test_weights_and_biases_start_uniformly_within_a_half():
    model = Backprop(BINARY, 0, hidden="100", learning_rate=1e-30, epochs=1).fit(*sparse_rows(classes=2))
    vector = np.concatenate(model.network.weights + model.network.biases, axis=None)
    np.testing.assert_allclose(np.quantile(vector, [0, 0.25, 0.5, 0.75, 1]), np.linspace(-0.5, 0.5, 5), atol=0.05)
    assert np.abs(vector).max() <= 0.5


def test_a_hidden_layer_learns_exclusive_or_and_none_cannot():
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32), np.array([0, 1, 1, 0])
    models = [Backprop(BINARY, 0, hidden=h, learning_rate=1, momentum=0.9, epochs=400).fit(x, y) for h in ("6", "0")]
    assert [((model.predict(x) > 0.5) == y).all() for model in models] == [True, False]


def test_without_a_hidden_layer_regression_finds_the_line_in_any_unit():
    x, _ = sparse_rows()
    y = 1e6 + 5e4 * x[:, 0].astype(float)
    np.testing.assert_allclose(
        Backprop(REGRESSION, 0, hidden=0, epochs=300, until_plateau=False).fit(x, y).predict(x), y, atol=10
    )
