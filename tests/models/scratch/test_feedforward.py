import numpy as np
import pytest
import torch
from torch.nn import functional

from netgain.models.scratch.backprop import backward, gradient
from netgain.models.scratch.feedforward import Design, Network
from netgain.models.scratch.population import training_loss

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
def test_loss_and_gradient_match_autograd(hidden, activation, output, loss):
    rng = np.random.default_rng(0)
    design = Design((4, *hidden, 3), activation, output, loss)
    members = rng.normal(scale=0.7, size=(3, design.n_parameters))
    x, targets = rng.normal(size=(4, 7)), np.eye(3)[rng.integers(3, size=7)].T
    for parameters, members_loss in zip(members, training_loss(design, x, targets)(members), strict=True):
        vector = torch.tensor(parameters, requires_grad=True)
        expected = torch_loss(design, vector, x, targets)
        expected.backward()
        network = Network(design, parameters)
        layers = network.forward(x)
        assert [design.node_losses(layers[-1], targets).sum(), members_loss] == pytest.approx([expected.item()] * 2)
        np.testing.assert_allclose(gradient(layers, backward(network, layers, targets)), vector.grad, atol=1e-12)
