"""Each mistake in the team's module, loss or loop gives one message with its line."""

import pytest

from netgain.base.errors import UserError
from netgain.models.network.checks import first_losses

LAYERS = "self.a, self.out = nn.Linear(inputs, 8), nn.Linear(8, outputs)"
CHAIN = "return self.out(F.relu(self.a(x)))"


@pytest.fixture
def refusal(trainer_of, folds_of, settings):
    def message(kind="binary", **code):
        with pytest.raises(UserError) as stop:
            trainer = trainer_of(kind, **code)
            first_losses(trainer, settings, folds_of(kind), 0)
            trainer.fit(settings, folds_of(kind), 0)
        assert "site-packages" not in str(stop.value)
        return str(stop.value)

    return message


@pytest.mark.parametrize(
    ("init", "forward", "line", "words"),
    [
        (LAYERS, "return self.out(x)", 7, "cannot be multiplied"),
        (LAYERS, "return self.a(x)", 7, "must return shape (7, 1)"),
        (LAYERS, "return self.out(self.a(x)), x", 7, "returns a tuple"),
        (LAYERS, "return self.uot(self.a(x))", 7, "no attribute 'uot'"),
        (LAYERS, "return self.out(self.a(x)", 7, "SyntaxError"),
        (LAYERS, "return torch.sigmoid(self.out(self.a(x)).squeeze(1))", 7, "remove this last Sigmoid"),
        (LAYERS, "return self.out(F.dropout(self.a(x)))", 7, "random even after"),
        (LAYERS, "return self.out(self.a(x).log())", 6, "NaN"),
        (LAYERS, "return self.out(self.a(x).detach())", 5, "`a.weight` gets no gradient"),
        (LAYERS, "return self.out(nn.PReLU()(self.a(x)))", 7, "does not own"),
        ("self.all = [nn.Linear(inputs, outputs)]", "return self.all[0](x)", 7, "nn.ModuleList"),
        (f"{LAYERS}; self.spare = nn.PReLU()", CHAIN, 5, "`spare.weight` gets no gradient"),
        (f"{LAYERS}; self.mix = torch.randn(5, 5)", "return self.out(self.a(x @ self.mix))", 5, "register_buffer"),
        (f"{LAYERS}; self.e = nn.Embedding(2, 8)", "return self.out(self.e(x[:, 0]))", 7, "indices"),
        ("import a_package_that_is_absent", CHAIN, 5, "neither installed"),
        (LAYERS, "return F.log_softmax(self.out(self.a(x)), dim=1)", 7, "remove this last log_softmax"),
        (f"torch.manual_seed(42); {LAYERS}", CHAIN, 5, "fixed seed"),
        (LAYERS, "h = self.a(x).relu(); h += 1; return self.out(h)", 7, "`a = a + b`"),
        ("pass", "return x[:, :1]", 3, "no parameter"),
    ],
)
def test_in_a_module(refusal, module_of, init, forward, line, words):
    said = refusal(network=module_of(init, forward))
    assert f"network.py, line {line}" in said.splitlines()[0]
    assert words in said


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("forward", "foward", 3, "no method `forward"),
        ("(self, x)", "(self, numbers, categories)", 6, "one tensor"),
        ("inputs, outputs, ", "input_size, outputs", 3, "by those names"),
        ("inputs, outputs, ", "inputs, outputs, hidden=32", 3, "one width"),
        ("super().__init__()", "pass", 5, "Module.__init__()"),
    ],
)
def test_in_a_signature(refusal, module_of, old, new, line, words):
    said = refusal(network=module_of(LAYERS, CHAIN).replace(old, new))
    assert f"network.py, line {line}" in said.splitlines()[0]
    assert words in said


def test_a_list_of_widths_taken_for_one_shows_what_was_passed(refusal, module_of):
    assert "hidden=[8, 8]" in refusal(network=module_of(LAYERS.replace("8", "hidden"), CHAIN, "hidden"))


def test_a_failure_inside_pytorchs_own_container_names_the_function_that_made_it(refusal):
    network = "def Network(inputs, outputs):\n    return nn.Sequential(nn.Linear(3, outputs))"
    assert "failed in network.py, line 2: RuntimeError" in refusal(network=network)


def as_module(expression, init="pass"):
    return (
        f"class Loss(nn.Module):\n    def __init__(self):\n        super().__init__(); {init}\n"
        f"    def forward(self, o, y):\n        return {expression}"
    )


@pytest.mark.parametrize(
    ("loss", "line", "words"),
    [
        ("def Loss(outputs, targets):\n    return 0", 2, "called with no arguments"),
        ("def Loss():\n    return F.mse_loss", 2, "loss module"),
        ("def Loss():\n    return nn.BCELoss()", 2, "is given logits"),
        ("def Loss():\n    return nn.CrossEntropyLoss()", 2, "its own target"),
        (as_module("((o.squeeze() - y) ** 2).mean()"), 6, "its own target"),
        (as_module("(o - y) ** 2"), 6, "one finite number"),
        (as_module("((o - y) ** 2).mean().detach()"), 6, "no gradient"),
        (as_module("F.binary_cross_entropy_with_logits(o[:, 0], y)"), 6, "targets of shape (48, 1)"),
        (as_module("(self.s * o - y).abs().mean()", "self.s = nn.Parameter(torch.ones(1))"), 4, "never train"),
    ],
)
def test_in_a_loss(refusal, loss, line, words):
    said = refusal(loss=loss)
    assert f"loss.py, line {line}" in said.splitlines()[0]
    assert words in said


@pytest.mark.parametrize(
    ("old", "new", "marker", "words"),
    [
        ("    patience: int,\n", "    patience: int, clip: float,\n", "def train(", "'clip'"),
        ("def make_loss(name: str,", "def make_loss(task, name: str,", "def make_loss(", "class weights"),
        ("return train_losses, validation_losses", "return (train_losses,) * 4", "return (train", "two lists"),
        ("optimizer.step()", "pass", "def train(", "never calls `step()`"),
        ("make_optimizer(model, o", "make_optimizer(copy.deepcopy(model), o", "def train(", "never calls `step()`"),
        ("model.train()", "torch.manual_seed(1); model.train()", "torch.manual_seed", "fixed seed"),
        ("loss.backward()", "loss.backwards()", "loss.backwards()", "AttributeError"),
    ],
)
@pytest.mark.filterwarnings("ignore:Detected call of `lr_scheduler.step")
def test_in_the_loop(refusal, tmp_path, old, new, marker, words):
    said = refusal(edits=[(old, new)])
    line = (tmp_path / "train.py").read_text().partition(marker)[0].count("\n") + 1
    assert f"train.py, line {line}" in said.splitlines()[0]
    assert words in said
