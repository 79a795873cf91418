import numpy as np
import pytest
import torch
from torch.nn import functional

from netgain.models.scratch.feedforward import Design, Networks

OUTPUTS_AND_LOSSES = [
    ("sigmoid", "squared_error"),
    ("sigmoid", "cross_entropy"),
    ("softmax", "squared_error"),
    ("softmax", "cross_entropy"),
    ("linear", "squared_error"),
]


def torch_loss(design, vector, x, targets):
    """The same network from PyTorch's own layers, with rows as rows."""
    net, start = torch.tensor(x.T), 0
    for depth, (below, nodes) in enumerate(zip(design.sizes, design.sizes[1:], strict=False)):
        weights, biases = vector[start : start + (below + 1) * nodes].split([below * nodes, nodes])
        layer = getattr(torch, design.activation)(net) if depth else net
        net, start = functional.linear(layer, weights.view(below, nodes).T, biases), start + (below + 1) * nodes
    wanted = torch.tensor(targets.T)
    if design.loss == "squared_error":
        outputs = {"sigmoid": net.sigmoid(), "softmax": net.softmax(1), "linear": net}[design.output]
        return functional.mse_loss(outputs, wanted, reduction="sum") / 2 / len(net)
    if design.output == "softmax":
        return functional.cross_entropy(net, wanted)
    return functional.binary_cross_entropy_with_logits(net, wanted, reduction="sum") / len(net)


@pytest.mark.parametrize("hidden", [(), (5,), (6, 2, 4)])
@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
@pytest.mark.parametrize(("output", "loss"), OUTPUTS_AND_LOSSES)
def test_loss_and_gradient_match_autograd_for_each_network_of_a_stack(hidden, activation, output, loss):
    rng = np.random.default_rng(0)
    design = Design((4, *hidden, 3), activation, output, loss)
    vectors = rng.normal(scale=0.7, size=(3, design.n_parameters))
    x, targets = rng.normal(size=(4, 7)), np.eye(3)[rng.integers(3, size=7)].T
    stack = Networks.from_vectors(design, vectors)
    for vector, found_loss, gradient in zip(vectors, stack.loss(x, targets), stack.gradient(x, targets), strict=True):
        vector = torch.tensor(vector, requires_grad=True)
        expected = torch_loss(design, vector, x, targets)
        expected.backward()
        assert found_loss == pytest.approx(expected.item())
        np.testing.assert_allclose(gradient, vector.grad, atol=1e-12)


@pytest.mark.parametrize("activation", ["sigmoid", "relu"])
def test_padding_changes_no_output_and_never_learns(activation):
    rng = np.random.default_rng(1)
    design = Design((4, 2, 3, 2), activation, "softmax", "cross_entropy")
    narrow = Networks.from_vectors(design, rng.normal(size=(2, design.n_parameters)))
    wide = narrow.resized((4, 5, 6, 2))
    x, targets = rng.normal(size=(4, 9)), np.eye(2)[rng.integers(2, size=9)].T
    np.testing.assert_allclose(wide.forward(x)[-1], narrow.forward(x)[-1])
    assert np.abs(wide.gradient(x, targets)).sum() == pytest.approx(np.abs(narrow.gradient(x, targets)).sum())
    np.testing.assert_array_equal(wide.resized(design.sizes).to_vectors(), narrow.to_vectors())
