import numpy as np
import pytest
import torch

from netgain.models.scratch import combinations
from netgain.models.scratch.backprop import Backprop
from netgain.task import Task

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
    start = model.network.from_vectors(design, model.random_parameters(design, 1, np.random.default_rng([3, 0])))
    weights = [torch.tensor(w[0], requires_grad=True) for w in start.weights]
    biases = [torch.tensor(b[0, :, 0], requires_grad=True) for b in start.biases]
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


def test_a_grid_trained_together_equals_its_settings_trained_alone():
    x, y = sparse_rows(classes=2)
    grid = {"hidden": ["0", "2", "7"], "learning_rate": [0.1, "1/t"], "epochs": [1, 5], "batch_size": [1, 8]}
    settings = combinations(grid | {"patience": [None, 1]})
    together = [Backprop(BINARY, 0, **options) for options in settings]
    Backprop.fit_together(together, x, y)
    for model, options in zip(together, settings, strict=True):
        alone = Backprop(BINARY, 0, **options).fit(x, y)
        np.testing.assert_allclose(model.predict(x), alone.predict(x), atol=1e-4)
        assert (model.epochs_run, model.network.design) == (alone.epochs_run, alone.network.design)


def test_weights_and_biases_start_uniformly_within_a_half():
    model = Backprop(BINARY, 0, hidden="100", learning_rate=1e-30, epochs=1).fit(*sparse_rows(classes=2))
    vector = model.network.to_vectors()
    np.testing.assert_allclose(np.quantile(vector, [0, 0.25, 0.5, 0.75, 1]), np.linspace(-0.5, 0.5, 5), atol=0.05)
    assert np.abs(vector).max() <= 0.5


def test_early_stopping_keeps_the_best_epoch():
    x, y = sparse_rows(60, classes=2)
    options = {"hidden": "30", "activation": "relu", "learning_rate": 0.05, "batch_size": 4}
    model = Backprop(BINARY, 0, epochs=200, patience=4, **options).fit(x[:30], y[:30], (x[30:], y[30:]))
    assert model.epochs_run == model.best_epoch + 4 < 200
    by_epoch = [Backprop(BINARY, 0, epochs=n + 1, **options).fit(x[:30], y[:30]) for n in range(model.epochs_run)]
    losses = [-np.log(np.abs(1 - y[30:] - one.predict(x[30:]))).mean() for one in by_epoch]
    np.testing.assert_array_equal(model.predict(x), by_epoch[np.argmin(losses)].predict(x))


def test_each_output_nodes_error_is_recorded_after_the_first_and_last_epoch():
    x, y = sparse_rows(classes=2)
    first, last = (Backprop(BINARY, 0, two_outputs=True, epochs=epochs).fit(x, y) for epochs in (1, 9))
    for errors, model in ((last.first_errors, first), (last.last_errors, last)):
        np.testing.assert_allclose(errors, ((model.outputs(x.T) - [1 - y, y]) ** 2).mean(axis=1), rtol=1e-5)


def test_a_hidden_layer_learns_exclusive_or_and_none_cannot():
    x, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], np.float32), np.array([0, 1, 1, 0])
    models = [Backprop(BINARY, 0, hidden=h, learning_rate=1, momentum=0.9, epochs=400).fit(x, y) for h in ("6", "0")]
    assert [((model.predict(x) > 0.5) == y).all() for model in models] == [True, False]


def test_without_a_hidden_layer_regression_finds_the_line_in_any_unit():
    x, _ = sparse_rows()
    y = 1e6 + 5e4 * x[:, 0].astype(float)
    np.testing.assert_allclose(Backprop(REGRESSION, 0, hidden=0, epochs=300).fit(x, y).predict(x), y, atol=10)


def test_a_diverging_network_harms_no_other_in_its_stack():
    x, y = sparse_rows()
    options = {"hidden": "8", "activation": "relu", "batch_size": 1, "epochs": 3}
    sound, wild = (Backprop(REGRESSION, 0, learning_rate=rate, **options) for rate in (0.01, 1e4))
    Backprop.fit_together([sound, wild], x, y * 1.0)
    assert np.isnan(wild.predict(x)).all()
    alone = Backprop(REGRESSION, 0, learning_rate=0.01, **options).fit(x, y * 1.0)
    np.testing.assert_allclose(sound.predict(x), alone.predict(x), atol=1e-5)
