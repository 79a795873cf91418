"""What the report says of a module is what the module does, however it is written."""

import pytest

from netgain.models.network.checks import first_losses

LAYERS = "self.a, self.out = nn.Linear(inputs, 8), nn.Linear(8, outputs)"
CHAIN = "return self.out(F.relu(self.a(x)))"


@pytest.fixture
def seen(trainer_of, folds_of, settings):
    def describe(network=None, kind="binary", changes=(), **files):
        trainer = trainer_of(kind, network=network, **files)
        return first_losses(trainer, settings.changed(**dict(changes)), folds_of(kind), 0).architecture

    return describe


def steps(architecture):
    return " ".join(layer.kind for layer in architecture.layers)


def test_the_starter_is_described_layer_by_layer(seen):
    network = seen(kind="multiclass", changes={"hidden": (7,), "norm": "batch", "dropout": 0.25, "activation": "tanh"})
    assert [(layer.kind, layer.units, layer.parameters, layer.rate) for layer in network.layers] == [
        ("Gate", 5, 5, 0),
        ("Linear", 7, 42, 0),
        ("BatchNorm", 7, 14, 0),
        ("tanh", 7, 0, 0),
        ("Dropout", 7, 0, 0.25),
        ("Linear", 3, 24, 0),
    ]
    assert (network.parameters, network.is_perceptron, network.initialization) == (85, True, "pytorch")


@pytest.mark.parametrize(
    ("init", "forward", "expected", "is_chain"),
    [
        (LAYERS, "return self.out(self.a(x))", "Linear Linear", True),
        (LAYERS, "return self.out(F.leaky_relu(self.a(x))).squeeze(1)", "Linear Leaky ReLU Linear", True),
        (
            LAYERS,
            "return self.out(F.dropout(self.a(x).tanh(), 0.2, self.training))",
            "Linear tanh Dropout Linear",
            True,
        ),
        (
            f"{LAYERS}; self.p = nn.PReLU()",
            "h = self.a(x); h = h + self.p(h); return self.out(h)",
            "Linear PReLU Sum Linear",
            False,
        ),
        (
            f"{LAYERS}; self.e = nn.Embedding(2, 8)",
            "return self.out(self.a(x) * self.e(x[:, 4].long()))",
            "Linear Embedding Product Linear",
            False,
        ),
        ("self.a, self.out = nn.LazyLinear(8), nn.LazyLinear(outputs)", CHAIN, "Linear ReLU Linear", True),
        ("self.w = nn.Parameter(torch.randn(inputs, outputs))", "return x @ self.w", "Parameters", True),
    ],
)
def test_the_steps_are_those_of_the_forward_pass(seen, module_of, init, forward, expected, is_chain):
    network = seen(module_of(init, forward))
    assert (steps(network), network.is_chain) == (expected, is_chain)
    assert sum(layer.parameters for layer in network.layers) == network.parameters


@pytest.mark.parametrize("order", ["self.s(x) + deep()", "deep() + self.s(x)"])
def test_a_shortcut_to_the_output_is_no_hidden_layer(seen, module_of, order):
    forward = f"deep = lambda: self.out(F.relu(self.a(x))); return {order}"
    assert seen(module_of(f"{LAYERS}; self.s = nn.Linear(inputs, outputs)", forward)).widths == (8,)


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("", "pytorch"),
        ("nn.init.xavier_uniform_(self.a.weight)", "xavier"),
        ("nn.init.kaiming_uniform_(self.a.weight)", "he"),
        ("nn.init.kaiming_normal_(self.a.weight.data)", "he"),
        ("nn.init.xavier_normal_(self.a.weight, gain=3)", None),
        ("nn.init.normal_(self.a.weight, std=0.26)", None),
    ],
)
def test_the_initialization_is_told_apart_where_the_variances_agree(seen, module_of, drawn, expected):
    """With 5 inputs and 25 units, Xavier's variance is that of PyTorch's default."""
    assert seen(module_of(f"{LAYERS.replace('8', '25')}; {drawn}", CHAIN)).initialization == expected


@pytest.mark.parametrize(
    ("arguments", "width"),
    [
        ("hidden=32", "hidden"),
        ("hidden: int", "hidden"),
        ("hidden=[4, 2]", "([0] + hidden)[1]"),
        ("hidden", "hidden[0]"),
    ],
)
def test_hidden_comes_in_the_form_that_the_signature_shows(seen, module_of, arguments, width):
    assert seen(module_of(LAYERS.replace("8", width), CHAIN, arguments), changes={"hidden": (6,)}).widths == (6,)


def test_an_option_of_another_kind_and_a_siblings_code_are_left_to_the_team(seen):
    network = """
    from blocks import block
    def Network(inputs, outputs, activation=nn.SiLU):
        return nn.Sequential(block(inputs, activation), nn.Linear(4, outputs))
    """
    blocks = "def block(inputs, activation):\n    return nn.Sequential(nn.Linear(inputs, 4), activation())"
    assert steps(seen(network, blocks=blocks)) == "Linear SiLU Linear"


def test_a_skip_connection_shows_in_the_sources(seen, module_of):
    forward = "h = self.a(x * 2); out = h.relu(); out = out + h; return self.out(out.view(len(x), -1))"
    assert [layer.sources for layer in seen(module_of(LAYERS, forward)).layers] == [(0,), (1,), (1, 2), (3,)]


def test_no_norm_is_false_where_the_signature_has_none_for_it(seen, module_of):
    network = module_of(
        f"{LAYERS}; self.a = nn.Sequential(self.a, nn.BatchNorm1d(8)) if norm else self.a", CHAIN, "norm=None"
    )
    assert ["BatchNorm" in seen(network, changes={"norm": norm}).kinds for norm in ("none", "batch")] == [False, True]


def test_a_layer_that_only_some_batches_use_is_no_mistake(seen, module_of):
    forward = "return self.out(F.relu(self.a(x) if x[0, 0] > 0 else self.b(x)))"
    assert seen(module_of(f"{LAYERS}; self.b = nn.Linear(inputs, 8)", forward)).parameters == 48 + 48 + 9
