"""The team's module in their loop: several at once, one at a time, and what its outputs come to mean."""

from dataclasses import replace

import numpy as np
import pytest

from netgain.base.task import Task
from netgain.config.network import NetworkConfig
from netgain.data.features import Encoded
from netgain.models.network.objective import choose_objective

RESIDUAL = (
    "self.a, self.b, self.out = nn.Linear(inputs, 8), nn.Linear(8, 8), nn.Linear(8, outputs); "
    "self.norm, self.act = nn.BatchNorm1d(8), nn.PReLU()",
    "h = self.a(x); return self.out(h + self.b(self.norm(self.act(h))))",
)
TWO_LAYERS = "self.a, self.out = nn.Linear(inputs, 8), nn.Linear(8, outputs)"
FOCAL = """
class Loss(nn.Module):
    def forward(self, logits, targets):
        entropy = F.binary_cross_entropy_with_logits(logits, targets, reduction="none")
        return ((1 - torch.exp(-entropy)) ** 2 * entropy).mean()
"""


@pytest.mark.parametrize(
    ("kind", "changes", "is_residual", "loss"),
    [
        ("binary", {"gate_penalty": 0.001}, False, None),
        ("multiclass", {"members": 2, "norm": "layer"}, False, None),
        ("regression", {"optimizer": "sgd", "averaging": 2, "gate_penalty": 0.01}, False, None),
        ("binary", {"optimizer": "sgd"}, True, FOCAL),
    ],
    ids=["default", "members", "sgd", "residual"],
)
def test_side_by_side_each_network_ends_as_it_would_alone(
    trainer_of, module_of, folds_of, settings, kind, changes, is_residual, loss
):
    trainer = trainer_of(kind, network=module_of(*RESIDUAL) if is_residual else None, loss=loss)
    folds = folds_of(kind, 3)
    # One epoch, since together they keep the best epoch of their mean loss, and alone each keeps its own.
    settings = settings.changed(epochs=1, batch_size=6, **changes)
    together, alone = (each.fit(settings, folds, 0) for each in (trainer, replace(trainer, loop_is_starter=False)))
    assert (together.run.curves.folds, alone.run.curves.folds) == (3, 1)
    for first, second in zip(together.folds, alone.folds, strict=True):
        for ours, theirs in zip(first.members, second.members, strict=True):
            for name, values in theirs.items():
                np.testing.assert_allclose(ours[name], values, atol=1e-5, err_msg=name)
    if is_residual:
        assert together.folds[0].members[0]["act.weight"] != pytest.approx(0.25)


def test_a_module_that_branches_on_values_trains_one_at_a_time(trainer_of, module_of, folds_of, settings):
    network = module_of(TWO_LAYERS, "h = self.a(x); return self.out(h.relu() if h.abs().max() < 1e6 else h)")
    folds = folds_of(count=2)
    model = trainer_of(network=network).fit(settings.changed(epochs=10, learning_rate=0.05), folds, 0)
    assert model.run.curves.folds == 1
    assert np.mean((model.out_of_fold(folds) > 0.5) == np.concatenate([fold.y_validation for fold in folds])) > 0.8


def test_folds_of_unequal_size_and_width_train_together(trainer_of, folds_of, settings):
    wide, other = folds_of(count=2)
    narrow = Encoded(other.x_train[:-1, :4], other.y_train[:-1], other.x_validation[:, :4], other.y_validation)
    model = trainer_of().fit(settings, [wide, narrow], 0)
    assert (model.run.curves.folds, model.out_of_fold([wide, narrow]).shape) == (2, (48,))


def test_a_squeezed_output_predicts_a_single_row(trainer_of, module_of, folds_of, settings):
    network, folds = module_of(TWO_LAYERS, "return self.out(self.a(x).relu()).squeeze()"), folds_of(count=2)
    model, x = trainer_of(network=network).fit(settings, folds, 0), folds[0].x_validation
    np.testing.assert_allclose(model.predict({0: x[:1]}), model.predict({0: x})[:1], atol=1e-6)


def test_what_an_edited_loop_does_is_observed(trainer_of, folds_of, settings):
    edits = [
        (
            "make_optimizer(model, optimizer_name, learning_rate, weight_decay)",
            "optim.RMSprop(model.parameters(), 0.003)",
        ),
        ('if schedule == "one_cycle":', "if False:"),
        ("optimizer.step()", "nn.utils.clip_grad_norm_(model.parameters(), 1.0); optimizer.step()"),
    ]
    seen = trainer_of(edits=edits).fit(settings, folds_of(count=2), 0).run.optimization
    assert seen.model_dump() == {
        **{"optimizer": "RMSprop", "lowest_rate": 0.003, "highest_rate": 0.003, "weight_decay": 0, "updates": 3}
    }


def test_a_run_whose_loss_explodes_has_diverged(trainer_of, folds_of, settings):
    settings = settings.changed(optimizer="sgd", learning_rate=1e4, schedule="constant")
    assert trainer_of("regression").fit(settings, folds_of("regression"), 0).diverged


@pytest.mark.parametrize(("kind", "counts"), [("binary", (90, 10)), ("multiclass", (70, 20, 10))])
def test_class_weights_leave_the_scores_probabilities(trainer_of, module_of, settings, kind, counts):
    x, y = np.zeros((100, 1), np.float32), np.repeat(np.arange(len(counts)), counts)
    network = module_of("self.out = nn.Linear(inputs, outputs)", "return self.out(x)")
    objective = choose_objective(trainer_of(kind).task, "f1", y, NetworkConfig(class_weights="balanced"))
    np.testing.assert_allclose(np.multiply(objective.class_weights, counts), 100 / len(counts))

    trainer = trainer_of(kind, network=network, class_weights=objective.class_weights)
    settings = settings.changed(batch_size=100, epochs=60, patience=60, learning_rate=0.1, weight_decay=0)
    (scores,) = trainer.fit(settings, [Encoded(x, y, x, y)], 0).predict({0: x[:1]})
    np.testing.assert_allclose(scores, 0.1 if kind == "binary" else np.divide(counts, 100), atol=0.01)


@pytest.mark.parametrize(("metric", "loss", "log_target"), [("rmse", "mse", False), ("mae", "mae", True)])
def test_a_skewed_numbers_loss_aims_at_what_the_metric_rewards(metric, loss, log_target):
    y = np.random.default_rng(0).lognormal(5, 1, 500)
    objective = choose_objective(Task(kind="regression", target="y"), metric, y, NetworkConfig())
    assert (objective.loss, objective.log_target) == (loss, log_target)
