import copy
import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn

from netgain.config.network import NetworkConfig
from netgain.data.features import Encoded
from netgain.errors import UserError
from netgain.models import sanity
from netgain.models.early_stopping import EarlyStopping
from netgain.models.loop import train_stack
from netgain.models.network import Dropout, Stack, initial_state
from netgain.models.objective import Head, choose_objective
from netgain.models.training import final_seeds, load_networks, plan_stacks, save_networks, search_seeds
from netgain.results.network import NetworkSettings, Objective
from netgain.task import Task

TASKS = {
    "bce": Task(kind="binary", target="y", classes=("a", "b")),
    "cross_entropy": Task(kind="multiclass", target="y", classes=("a", "b", "c")),
}
NUMBER = Task(kind="regression", target="y")
BASE = NetworkSettings(
    encoding="plain", hidden=(8, 6), activation="relu", norm="none", dropout=0, optimizer="adamw", learning_rate=0.01,
    weight_decay=0, schedule="constant", batch_size=20, epochs=4, patience=100,
)  # fmt: skip


def settings_with(**values):
    return BASE.model_copy(update=values)


def problem(loss="bce", rows=60, weights=None):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows + 40, 5)).astype(np.float32)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=len(x))
    y = {"bce": (signal > 0.5).astype(int), "cross_entropy": np.digitize(signal, [-1, 0.5])}.get(loss, signal)
    objective = Objective(loss=loss, loss_reason="config", class_weights=weights)
    return Encoded(x[:rows], y[:rows], x[rows:], y[rows:]), Head.fit(TASKS.get(loss, NUMBER), objective, y[:rows])


def textbook(settings, seed, data, head):
    """nn.Sequential and torch.optim, from the same first weights and row order. Returns the losses and best model."""
    rng = np.random.default_rng([seed, 0])
    start = Stack(settings, 5, head.outputs, initial_state(settings, 5, head.best_constant(data.y_train), rng)[None])
    modules = []
    for layer in start.layers:
        linear = nn.Linear(*layer.weight[0].shape)
        linear.load_state_dict({"weight": layer.weight[0].T, "bias": layer.bias[0, 0]})
        norm = {"none": nn.Identity, "batch": nn.BatchNorm1d, "layer": nn.LayerNorm}[settings.norm]
        modules += [
            linear,
            norm(linear.out_features),
            {"relu": nn.ReLU, "gelu": nn.GELU, "tanh": nn.Tanh}[settings.activation](),
        ]
    model = nn.Sequential(*modules[:-2])
    groups = [{"params": [p], "weight_decay": settings.weight_decay * (p.dim() == 2)} for p in model.parameters()]
    kind = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[settings.optimizer]
    optimizer = kind(groups, settings.learning_rate, **({"momentum": 0.9} if settings.optimizer == "sgd" else {}))

    def loss(x, y):
        outputs, targets = model(torch.tensor(x)), torch.tensor(head.targets(y))
        weights = torch.tensor(head.objective.class_weights or (1.0, 1.0, 1.0))
        if head.objective.loss == "cross_entropy":
            return nn.CrossEntropyLoss(weights, reduction="sum")(outputs, targets.long()) / len(y)
        losses = {"bce": nn.BCEWithLogitsLoss(pos_weight=weights[1]), "mse": nn.MSELoss(), "mae": nn.L1Loss()}
        return losses.get(head.objective.loss, nn.HuberLoss())(outputs[:, 0], targets)

    train, validation, models = [], [], []
    for _ in range(settings.epochs):
        model.train()
        for batch in rng.permutation(60).reshape(-1, settings.batch_size):
            optimizer.zero_grad()
            loss(data.x_train[batch], data.y_train[batch]).backward()
            optimizer.step()
        model.eval()
        train.append(loss(data.x_train, data.y_train).item())
        validation.append(loss(data.x_validation, data.y_validation).item())
        models.append(copy.deepcopy(model))
    return train, validation, models[np.argmin(validation)]


@pytest.mark.parametrize(
    ("loss", "weights", "values"),
    [
        ("bce", None, {}),
        ("bce", (1.0, 3.0), {"optimizer": "adam", "activation": "tanh"}),
        ("cross_entropy", (2.0, 1.0, 0.5), {"norm": "layer"}),
        ("mse", None, {"optimizer": "sgd", "norm": "batch"}),
        ("mae", None, {"activation": "gelu", "hidden": (7,)}),
        ("huber", None, {"optimizer": "sgd"}),
    ],
)
def test_each_network_of_a_stack_matches_the_textbook_loop(loss, weights, values):
    data, head = problem(loss, weights=weights)
    runs = [(settings_with(**values), 1), (settings_with(**values, learning_rate=0.03, weight_decay=0.2), 2)]
    for (settings, seed), network in zip(runs, train_stack(runs, data, head, "cpu"), strict=True):
        train, validation, model = textbook(settings, seed, data, head)
        np.testing.assert_allclose(network.curves.train_loss, train, rtol=1e-4)
        np.testing.assert_allclose(network.curves.validation_loss, validation, rtol=1e-4)
        expected = head.scores(model(torch.tensor(data.x_validation)).detach().numpy())
        np.testing.assert_allclose(network.predict(data.x_validation), expected, atol=1e-4)
        assert network.parameters == sum(parameter.numel() for parameter in model.parameters())


@pytest.mark.parametrize("norm", ["none", "batch"])
def test_a_diverging_neighbour_changes_nothing(norm):
    data, head = problem("mse")
    steady = settings_with(optimizer="sgd", dropout=0.2, norm=norm)
    calm, _ = train_stack([(steady, 1), (steady, 2)], data, head, "cpu")
    same, wild = train_stack(
        [(steady, 1), (settings_with(optimizer="sgd", norm=norm, learning_rate=1e6), 2)], data, head, "cpu"
    )
    assert wild.diverged and not same.diverged
    np.testing.assert_array_equal(same.state, calm.state)


def test_early_stopping_restores_the_best_weights_whatever_the_neighbours_do():
    data, head = problem()
    quick, slow = (settings_with(hidden=(32,), epochs=60, patience=3, learning_rate=rate) for rate in (0.05, 0.001))
    network, neighbour = train_stack([(quick, 1), (slow, 1)], data, head, "cpu")
    curves, p = network.curves, network.predict(data.x_validation)
    assert curves.stop_epoch == curves.best_epoch + 3 < neighbour.curves.stop_epoch and curves.stopped_early
    assert -np.log(np.where(data.y_validation, p, 1 - p)).mean() == pytest.approx(min(curves.validation_loss), 1e-5)


def test_both_curves_are_the_same_loss_without_dropout():
    data, head = problem()
    data = replace(data, x_validation=data.x_train, y_validation=data.y_train)
    (network,) = train_stack([(settings_with(dropout=0.5, averaging=1), 1)], data, head, "cpu")
    np.testing.assert_allclose(network.curves.train_loss, network.curves.validation_loss, rtol=1e-6)


def test_dropout_keeps_the_mean_and_changes_with_every_step():
    dropout = Dropout(settings_with(hidden=(100,)), [0.3, 0], 5, [np.random.default_rng(seed) for seed in (0, 1)])
    dropout.draw(200, torch.device("cpu"))
    (first,), (second,) = dropout.masks(0, 200), dropout.masks(4, 200)
    assert (first[0] == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert first[0].mean() == pytest.approx(1, abs=0.02) and (first[1] == 1).all()
    assert ((first[0] == 0) & (second[0] == 0)).float().mean() == pytest.approx(0.09, abs=0.01)


def test_batch_norm_trains_with_a_batch_of_one_row():
    data, head = problem(rows=21)
    (network,) = train_stack([(settings_with(norm="batch", batch_size=2), 1)], data, head, "cpu")
    assert not network.diverged and np.isfinite(network.state).all()


def test_members_differ_and_a_saved_network_predicts_one_row_as_in_a_batch(tmp_path):
    data, head = problem("mse")
    settings = settings_with(members=3, norm="batch", averaging=1, schedule="one_cycle")
    save_networks(train_stack([(settings, 1), (settings, 2)], data, head, "cpu"), tmp_path)
    network = load_networks(tmp_path)[1]
    single = settings.model_copy(update={"members": 1})
    members = [replace(network, settings=single, state=row[None]).predict(data.x_validation) for row in network.state]
    assert not np.allclose(members[0], members[1])
    np.testing.assert_allclose(np.mean(members, axis=0), network.validation_scores, atol=1e-5)
    np.testing.assert_allclose(network.predict(data.x_validation[[5]]), network.validation_scores[[5]], atol=1e-5)


@pytest.mark.parametrize("loss", TASKS)
def test_scores_stay_probabilities_under_class_weights(loss):
    shares = {"bce": [0.9, 0.1], "cross_entropy": [0.7, 0.2, 0.1]}[loss]
    y = np.repeat(np.arange(len(shares)), (100 * np.array(shares)).astype(int))
    x = np.ones((100, 1), np.float32)
    objective = choose_objective(TASKS[loss], "log_loss", y, NetworkConfig(class_weights="balanced"))
    settings = settings_with(batch_size=100, epochs=60, schedule="one_cycle")
    (network,) = train_stack([(settings, 1)], Encoded(x, y, x, y), Head.fit(TASKS[loss], objective, y), "cpu")
    assert min(network.curves.train_loss) == pytest.approx(math.log(len(shares)), abs=1e-3)
    np.testing.assert_allclose(network.validation_scores[0], shares if len(shares) > 2 else 0.1, atol=0.01)


def test_the_sanity_checks_pass_and_can_fail():
    data, head = problem(rows=200)
    settings = settings_with(hidden=(32, 32))
    first = sanity.first_loss(settings, 0, data, head, "cpu")
    share = data.y_train.mean()
    assert first.trivial_loss == pytest.approx(-share * np.log(share) - (1 - share) * np.log(1 - share))
    assert first.loss == pytest.approx(first.trivial_loss, rel=sanity.FIRST_LOSS_TOLERANCE)
    unscaled = replace(data, x_train=data.x_train * 1000)
    assert sanity.first_loss(settings, 0, unscaled, head, "cpu").loss > 2 * first.trivial_loss
    for candidate, passes in ((settings, True), (settings_with(hidden=(1,)), False)):
        check = sanity.memorize(candidate, 0, data, head, "cpu")
        assert (check.loss <= sanity.MEMORIZED_SHARE * check.trivial_loss) == passes


@pytest.mark.parametrize(
    ("validation", "converged", "overfits_from"),
    [([9, 7, 5, 3, 1], False, None), ([5, 2, 1.001, 1, 1.001], True, None), ([5, 2, 3, 4, 5], True, 2)],
)
def test_curves_are_read(validation, converged, overfits_from):
    stopper = EarlyStopping(patience=10, outputs=1)
    for train, loss in zip([5, 4, 3, 2, 1], validation, strict=True):
        stopper.is_best(train, loss)
    curves = stopper.curves(epochs=5)
    assert (curves.converged, curves.overfits_from, curves.stopped_early) == (converged, overfits_from, False)


def test_stacks_hold_one_shape_and_no_job_holds_most_of_the_work():
    configurations = [settings_with(learning_rate=rate / 100) for rate in range(1, 7)] + [settings_with(hidden=(3,))]
    assert plan_stacks(configurations, [1] * 7) == [[0, 1, 2], [3, 4, 5], [6]]


def test_large_networks_get_a_job_each():
    assert len(plan_stacks([settings_with(batch_size=512)] * 6, [1_000] * 6)) == 2
    assert len(plan_stacks([settings_with(batch_size=512)] * 6, [100_000] * 6)) == 6


def test_final_seeds_are_fresh():
    assert len({*final_seeds(42, 50), *search_seeds(42, 50), *final_seeds(43, 50)}) == 150


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_cuda_without_a_gpu_is_a_clear_message():
    with pytest.raises(UserError, match="no CUDA GPU"):
        train_stack([(BASE, 1)], *problem(), "cuda")
