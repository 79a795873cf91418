import numpy as np
import pytest
from sklearn.metrics import log_loss, root_mean_squared_error, zero_one_loss

from netgain.base.task import Task
from netgain.models.scratch import MODELS
from netgain.models.scratch.backprop import Backprop
from netgain.models.scratch.stopping import FEWEST_STEPS, StoppingOptions, StoppingRule

TASKS = {
    "binary": Task(kind="binary", target="y", classes=("no", "yes")),
    "multiclass": Task(kind="multiclass", target="y", classes=("a", "b", "c")),
    "regression": Task(kind="regression", target="y"),
}
NETWORKS = ["backprop", "genetic", "differential_evolution", "particle_swarm"]


def rows(kind, seed=0, noise=0.5):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(40, 4)).astype(np.float32)
    signal = x[:, 0] + rng.normal(scale=noise, size=40)
    return x, {"binary": (signal > 0) * 1, "multiclass": np.digitize(signal, [-0.5, 0.5]), "regression": 9 * signal}[
        kind
    ]


def build(name, kind, steps, **options):
    cap = {"epochs": steps, "batch_size": 4} if name == "backprop" else {"generations": steps, "population": 10}
    return MODELS[name](TASKS[kind], 0, **cap, **options)


def stop_on(losses, unit="epochs", **options):
    rule = StoppingRule(StoppingOptions(**options), unit, constant_loss=2)
    for loss in losses:
        rule.add(loss)
        if rule.reason:
            break
    return len(rule.lowest_losses) - 1, rule.reason, rule.still_improving


def test_the_plateau_is_where_the_second_half_gains_too_little():
    falling = 1 / np.arange(1, 1000)  # from step t / 2 to step t it gains about 1 / t
    step, reason, still_improving = stop_on(falling, tolerance=0.002)
    assert (step, reason, still_improving) == (pytest.approx(1 / (0.002 * 2), abs=4), "plateau", False)
    assert stop_on(falling[:100], tolerance=0.002) == (99, None, True)
    assert stop_on(falling, tolerance=0.002, until_plateau=False) == (998, None, False)


def test_a_flat_start_is_waited_out():
    assert stop_on([1] * FEWEST_STEPS + [0.5] * 10) == (FEWEST_STEPS + 9, None, True)
    assert stop_on([2] * 900 + [0.5] * 10) == (909, None, True)
    assert stop_on([2] * 900) == (899, None, True)


def test_a_few_flat_epochs_are_a_plateau_but_a_few_flat_generations_are_not():
    assert [stop_on([1] * 20, unit)[2] for unit in ("epochs", "evaluations")] == [False, True]


@pytest.mark.parametrize("name", NETWORKS)
def test_a_low_cap_leaves_it_still_improving_and_a_high_one_is_not_reached(name):
    short, long = (build(name, "regression", steps, hidden=0).fit(*rows("regression")).history for steps in (1, 5000))
    assert (short.stopped, short.still_improving) == ("cap", True)
    assert (long.stopped, long.still_improving) == ("plateau", False)


@pytest.mark.parametrize("name", NETWORKS)
@pytest.mark.parametrize("kind", TASKS)
def test_the_curve_holds_the_scores_of_fits_that_end_there_and_never_saw_the_validation_rows(name, kind):
    training, validation = rows(kind), rows(kind, seed=1)
    history = build(name, kind, 6).fit(*training, validation).history
    assert history.loss == ("squared_error" if kind == "regression" else "cross_entropy")
    for steps in (1, 6):
        point, model = history.points[steps], build(name, kind, steps).fit(*training)
        expected = []
        for x, y in (training, validation):
            scores = model.predict(x)
            if kind == "regression":
                rmse = root_mean_squared_error(y, scores)
                expected += [(rmse / training[1].std()) ** 2 / 2, rmse]
            else:
                labels = scores > 0.5 if kind == "binary" else scores.argmax(axis=1)
                expected += [log_loss(y, scores), zero_one_loss(y, labels)]
        found = point.training_loss, point.training_error, point.validation_loss, point.validation_error
        np.testing.assert_allclose(found, expected, rtol=1e-4)


def test_each_output_node_has_its_own_loss():
    x, y = rows("binary")
    model = build("backprop", "binary", 3, two_outputs=True, loss="squared_error").fit(x, y)
    expected = ((model.network.forward(x.T)[-1] - [1 - y, y]) ** 2).mean(axis=1) / 2
    np.testing.assert_allclose(model.history.points[-1].node_losses, expected, rtol=1e-5)


@pytest.mark.parametrize("name", NETWORKS)
def test_early_stopping_keeps_the_step_with_the_lowest_validation_loss(name):
    training, (x, y) = rows("binary", noise=2), rows("binary", seed=1, noise=2)
    model = build(name, "binary", 500, patience=8, activation="relu").fit(*training, (x, y))
    history, losses = model.history, [point.validation_loss for point in model.history.points[1:]]
    assert (history.stopped, history.still_improving, len(losses)) == ("early_stopping", False, history.kept + 8)
    assert log_loss(y, model.predict(x)) == pytest.approx(min(losses), rel=1e-5)


@pytest.mark.parametrize("patience", [None, 5])
def test_a_network_that_diverges_stops_and_predicts_nothing(patience):
    x, y = rows("regression")
    model = Backprop(TASKS["regression"], 0, activation="relu", learning_rate=1e9, batch_size=1, patience=patience)
    history = model.fit(x, y).history
    assert (history.stopped, history.spent, history.still_improving) == ("diverged", 1, False)
    assert np.isnan(model.predict(x)).all()
